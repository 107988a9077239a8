// Package formtoken recognises the anti-forgery tokens of forms. A token may be
// valid only once, so templates and proofs hold a placeholder, and the gate
// puts a fresh token in its place for each request. State that the server hands
// out, such as view state, is renewed in the same way.
package formtoken

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/page/markup"
)

const (
	// MaxFields is how many tokens of one form are kept fresh.
	MaxFields = 8
	// maxHidden bounds the passes over a page that Hide makes.
	maxHidden = 100
)

// Placeholders matches every placeholder.
var Placeholders = regexp.MustCompile(`ASSAY_FORM_TOKEN_\d`)

// Source says where the tokens of a request come from.
type Source struct {
	// Page is the address of a page that holds the form.
	Page string `json:"page"`
	// Fields names the fields or meta elements. Placeholder(i) stands for the value of Fields[i].
	Fields []string `json:"fields"`
}

// Placeholder stands for a form's i-th token. No encoding alters it, and it is
// valid as the name of a shell variable.
func Placeholder(i int) string { return "ASSAY_FORM_TOKEN_" + strconv.Itoa(i+1) }

// Read gives the value of each of s.Fields in page, or false if one is missing.
// Each form may have its own token, so one that is sent to path is preferred.
func (s Source) Read(page, path string) ([]string, bool) {
	base, err := url.Parse(s.Page)
	if err != nil {
		return nil, false
	}
	fields := slices.DeleteFunc(fieldsIn(page), func(f field) bool { return f.value == "" })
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

// IsBlankIn reports whether page has each of s.Fields, with no value.
func (s Source) IsBlankIn(page string) bool {
	fields := fieldsIn(page)
	return !slices.ContainsFunc(s.Fields, func(name string) bool {
		return !slices.ContainsFunc(fields, func(f field) bool { return f.name == name && f.value == "" })
	})
}

// Hide removes from text the tokens that the forms of page hold.
func Hide(text, page string) string {
	fields := slices.DeleteFunc(fieldsIn(page), func(f field) bool { return !Is(f.name, f.value) })
	for _, f := range fields[:min(len(fields), maxHidden)] {
		text = strings.NewReplacer(f.value, outcome.Redacted, html.EscapeString(f.value), outcome.Redacted).Replace(text)
	}
	return text
}

// field is an input, or a token in a meta element, with the action of its form.
type field struct{ name, value, action string }

func (f field) goesTo(base *url.URL, path string) bool {
	u, err := base.Parse(f.action)
	return err == nil && u.Path == path
}

func fieldsIn(page string) []field {
	var fields []field
	action := ""
	tokens := html.NewTokenizer(strings.NewReader(page))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		tag := tokens.Token()
		switch attributes := markup.Attributes(tag.Attr); tag.Data {
		case "noscript":
			tokens.NextIsNotRawText()
		case "form":
			action = strings.TrimSpace(attributes.Get("action"))
		case "meta":
			if f := (field{name: attributes.Get("name"), value: attributes.Get("content")}); IsMeta(f.name, f.value) {
				fields = append(fields, f)
			}
		case "input":
			fields = append(fields, field{attributes.Get("name"), attributes.Get("value"), action})
		}
	}
	return fields
}
