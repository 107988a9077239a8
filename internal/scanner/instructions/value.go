package instructions

import (
	"regexp"
	"strings"
	"unicode"

	"assay/internal/scanmodel/spec"
)

// found is a datum and its place in a text: from start, with the value from valueStart.
type found struct {
	spec.Datum
	start, valueStart, end int
}

func wholeSpan(f found) (start, end int) { return f.start, f.end }

func valueSpan(f found) (start, end int) { return f.valueStart, f.end }

func blankSpans(text string, all []found, span func(found) (int, int)) string {
	out := []byte(text)
	for _, f := range all {
		start, end := span(f)
		copy(out[start:], blank(text[start:end]))
	}
	return string(out)
}

// valueAt reads the value that text begins with, and gives the length of its spelling.
func valueAt(text string) (value string, length int, isQuoted bool) {
	const longestValue = 8 << 10
	text = text[:min(len(text), longestValue)]
	if spelled := quotedValue.FindString(text); spelled != "" {
		return unquote(spelled), len(spelled), true
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		text = text[:end]
	}
	text = strings.TrimRight(text, ".,;`\"")
	if !strings.Contains(text, "(") {
		text = strings.TrimRight(text, ").,;")
	}
	if !strings.ContainsFunc(text, isLetterOrDigit) {
		return "", 0, false
	}
	return unquote(text), len(text), false
}

func unquote(value string) string {
	for _, marks := range [][2]string{{"**", "**"}, {"`", "`"}, {`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		if inner, opened := strings.CutPrefix(value, marks[0]); opened {
			if inner, closed := strings.CutSuffix(inner, marks[1]); closed {
				return inner
			}
		}
	}
	return value
}

var unlikeAWord = regexp.MustCompile(`\d|[a-z][A-Z]|\w[_@#$%^&+=~!]+\w|[@#$%^&+=~]|\w-\w+-\w|\w{20}`)

func looksRandom(value string) bool { return unlikeAWord.MatchString(value) }
