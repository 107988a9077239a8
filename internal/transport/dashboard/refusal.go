package dashboard

import (
	"regexp"
	"slices"
	"strings"
)

// labelled is a field that a page draws.
type labelled struct{ name, label string }

// Refusal is why a form was not accepted, in the form's own words.
type Refusal struct {
	// Field and Label are empty unless one of the page's fields is to blame.
	Field, Label string
	Reason       string
}

// Refusal is nil unless the page is that of a refused form.
func (v view) Refusal() *Refusal {
	refusal := v.call.refusal
	if refusal == nil {
		return nil
	}
	name := refusal.Details.Field
	reason, isClause := strings.CutPrefix(refusal.Message, name+": ")
	blamed, found := v.call.fieldFor(name)
	switch reason = v.call.withLabels(reason); {
	case found:
		// One field may hold several named values, as that of the headers does.
		if part, isPart := strings.CutPrefix(name, blamed.name+"."); isPart && isClause {
			reason = part + " " + reason
		}
		return &Refusal{Field: blamed.name, Label: blamed.label, Reason: sentence(reason)}
	case isClause:
		reason = inWords(name) + ": " + reason
	}
	return &Refusal{Reason: sentence(reason)}
}

// fieldFor finds the page's field for one of the service's: itself, else the nearest that holds it, else the first that it holds.
func (c *call) fieldFor(name string) (nearest labelled, found bool) {
	holds := func(outer, inner string) bool {
		return outer == inner || strings.HasPrefix(inner, outer+".") || strings.HasPrefix(inner, outer+"[")
	}
	for _, field := range c.fields {
		if holds(field.name, name) && len(field.name) > len(nearest.name) {
			nearest, found = field, true
		}
	}
	if at := slices.IndexFunc(c.fields, func(field labelled) bool { return holds(name, field.name) }); !found && at >= 0 {
		return c.fields[at], true
	}
	return nearest, found
}

// fieldMention also matches what is quoted, which is the user's own text and stays as it is.
var fieldMention = regexp.MustCompile(`"[^"]*"|[\w./:@-]*[_.]\w+`)

// withLabels puts their labels in place of the fields that a reason names.
func (c *call) withLabels(reason string) string {
	return fieldMention.ReplaceAllStringFunc(reason, func(mention string) string {
		if at := slices.IndexFunc(c.fields, func(f labelled) bool { return strings.HasSuffix("."+f.name, "."+mention) }); at >= 0 {
			return "“" + c.fields[at].label + "”"
		}
		return mention
	})
}

var fieldPunctuation = regexp.MustCompile(`(\[\d+\]|[_.])+`)

// inWords is for a field of the service that the page does not have.
func inWords(name string) string {
	return strings.TrimSpace(fieldPunctuation.ReplaceAllString(name, " "))
}
