// Package formtoken recognises the anti-forgery tokens of forms. A token may be
// valid only once, so templates and proofs hold a placeholder, and the gate
// puts a fresh token in its place for each request.
package formtoken

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	markup "golang.org/x/net/html"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/lexicon"
)

const (
	// MaxFields is how many tokens of one form are kept fresh.
	MaxFields = 4
	// A shorter value is a flag or a word.
	shortestToken = 8
	// maxHidden bounds the passes over a page that Hide makes.
	maxHidden = 100
)

var (
	// namesToken matches a meta element that only says what a token is called.
	namesToken = regexp.MustCompile(`(?i)param|header`)
	// Placeholders matches every placeholder.
	Placeholders = regexp.MustCompile(`ASSAY_FORM_TOKEN_\d`)
)

// Source says where the tokens of a request come from.
type Source struct {
	// Page is the address of a page that holds the form.
	Page string `json:"page"`
	// Fields names the hidden fields or meta elements. Placeholder(i) stands for the value of Fields[i].
	Fields []string `json:"fields"`
}

// Placeholder stands for a form's i-th token. No encoding alters it, and it is
// valid as the name of a shell variable.
func Placeholder(i int) string { return "ASSAY_FORM_TOKEN_" + strconv.Itoa(i+1) }

// Is reports whether a hidden field looks like a token.
func Is(name, value string) bool {
	return len(value) >= shortestToken && lexicon.ReadName(name).Has(lexicon.Token)
}

// Read gives the value of each of s.Fields in page, or false if one is missing.
// Each form may have its own token, so one that is sent to path is preferred.
func (s Source) Read(page, path string) ([]string, bool) {
	base, err := url.Parse(s.Page)
	if err != nil {
		return nil, false
	}
	fields := tokensIn(page)
	values := make([]string, len(s.Fields))
	for i, name := range s.Fields {
		at := slices.IndexFunc(fields, func(f field) bool { return f.name == name && f.goesTo(base, path) })
		if at < 0 {
			at = slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		}
		if at < 0 {
			return nil, false
		}
		values[i] = fields[at].value
	}
	return values, true
}

// Hide removes from text the tokens that the forms of page hold.
func Hide(text, page string) string {
	fields := tokensIn(page)
	for _, f := range fields[:min(len(fields), maxHidden)] {
		text = strings.NewReplacer(f.value, outcome.Redacted, html.EscapeString(f.value), outcome.Redacted).Replace(text)
	}
	return text
}

// field is a token, with the action of its form.
type field struct{ name, value, action string }

func (f field) goesTo(base *url.URL, path string) bool {
	u, err := base.Parse(f.action)
	return err == nil && u.Path == path
}

func tokensIn(page string) []field {
	var fields []field
	action := ""
	tokens := markup.NewTokenizer(strings.NewReader(page))
	for kind := tokens.Next(); kind != markup.ErrorToken; kind = tokens.Next() {
		if kind != markup.StartTagToken && kind != markup.SelfClosingTagToken {
			continue
		}
		switch tag := tokens.Token(); tag.Data {
		case "noscript":
			tokens.NextIsNotRawText()
		case "form":
			action = strings.TrimSpace(attribute(tag, "action"))
		case "meta":
			if f := (field{name: attribute(tag, "name"), value: attribute(tag, "content")}); Is(f.name, f.value) && !namesToken.MatchString(f.name) {
				fields = append(fields, f)
			}
		case "input":
			f := field{attribute(tag, "name"), attribute(tag, "value"), action}
			if strings.EqualFold(attribute(tag, "type"), "hidden") && Is(f.name, f.value) {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

func attribute(tag markup.Token, name string) string {
	if i := slices.IndexFunc(tag.Attr, func(a markup.Attribute) bool { return a.Key == name }); i >= 0 {
		return tag.Attr[i].Val
	}
	return ""
}
