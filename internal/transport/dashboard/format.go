package dashboard

import (
	"fmt"
	"html/template"
	"reflect"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"assay/internal/domain/report"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
)

// formats are the template functions that put values in words.
var formats = template.FuncMap{
	"words": func(id any) string { return names.Of(fmt.Sprint(id)) }, "sentence": sentence, "plain": document.Plain, "short": short,
	"join": func(list any, separator string) string { return strings.Join(textsOf(list), separator) },
	"when": when, "span": span, "count": count, "size": report.Size, "allowWriteFlag": scan.AllowWriteFlag,
	"advice": scan.Advice, "inputShare": scan.InputShare,
	"list": func(items ...string) []string { return items },
}

// sentence makes one of a message that was written as a clause.
func sentence(clause string) string {
	initial, size := utf8.DecodeRuneInString(clause)
	// A field's name keeps its case.
	if word, _, _ := strings.Cut(clause, " "); !strings.ContainsAny(word, "_.[") && size > 0 {
		clause = string(unicode.ToUpper(initial)) + clause[size:]
	}
	return document.Plain(strings.TrimSuffix(clause, ".")) + "."
}

// short is for a text that stands in full on another page.
func short(text string) string { return english.Clip(document.Plain(text), 120) }

// when gives a time in UTC, which the script turns into the reader's own.
func when(t time.Time) template.HTML {
	return template.HTML(`<time datetime="` + t.UTC().Format(time.RFC3339) + `">` + t.UTC().Format("2 Jan 2006, 15:04") + ` UTC</time>`)
}

func span(d time.Duration) string {
	switch {
	case d >= 48*time.Hour:
		return count(int(d.Hours()/24), "day")
	case d >= 2*time.Hour:
		return count(int(d.Hours()), "hour")
	case d >= 2*time.Minute:
		return count(int(d.Minutes()), "minute")
	default:
		return count(max(1, int(d.Seconds())), "second")
	}
}

// count groups a number's digits, and adds the noun if there is one.
func count(n int, noun ...string) string {
	digits := fmt.Sprint(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if len(noun) == 0 {
		return digits
	} else if n == 1 {
		return digits + " " + noun[0]
	}
	return digits + " " + noun[0] + "s"
}

// textsOf gives a list's items, or a single value, as text. Zero values give nothing, and true a ticked box's value.
func textsOf(value any) []string {
	v := reflect.Indirect(reflect.ValueOf(value))
	switch {
	case !v.IsValid() || v.IsZero():
		return nil
	case v.Kind() == reflect.Bool:
		return []string{"on"}
	case v.Kind() != reflect.Slice:
		return []string{fmt.Sprint(v)}
	}
	texts := make([]string, v.Len())
	for i := range texts {
		texts[i] = fmt.Sprint(v.Index(i))
	}
	return texts
}
