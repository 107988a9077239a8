package prefilter

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOnlyTextWithoutThePatternsWordsIsRuledOut(t *testing.T) {
	pattern := regexp.MustCompile(`(?i)syntax error (at|near)|ORA-\d+|unkn(own)? café`)
	for text, want := range map[string]bool{
		"A SYNTAX Error near": true, "ora-1": true, "ſyntax error at": true, "un\u212an CAFÉ": true, "an orange tax": false, "": false,
	} {
		if MayMatch(pattern, text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestNoMatchIsRuledOut(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "sk", "S", "é", "ſ", "İ", "b+", "c?", "x{0,2}", `\d`, "[Kk]",
		"|", "|", "(ab|s)", "(k|)", "(?:ab)*", "(?i)", "."})
	rapid.Check(t, func(t *rapid.T) {
		source := ""
		for _, p := range rapid.SliceOfN(piece, 1, 8).Draw(t, "pieces") {
			source += p
		}
		pattern := regexp.MustCompile(source)
		text := rapid.String().Draw(t, "before") + rapid.StringMatching(source).Draw(t, "match")
		if pattern.MatchString(text) && !WordsOf(pattern).AnyIn(Fold(text)) {
			t.Fatalf("%q matches %q, but has none of %q", source, text, WordsOf(pattern))
		}
	})
}

func TestAPhraseIsMatchedAsInTheWholeText(t *testing.T) {
	pattern := regexp.MustCompile(`(?i)\b(?:log[- ]?out|sign off)\b`)
	piece := rapid.SampledFrom([]string{"log", "LOG", "out", "sign", " off", " ", "-", "s", "é",
		strings.Repeat(".", 97), strings.Repeat("x", 99)})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 60).Draw(t, "pieces"), "")
		if want := pattern.MatchString(text); MatchesPhrase(pattern, text) != want {
			t.Fatalf("%q: want %t", text, want)
		}
	})
}
