package records

import (
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/formtoken"
)

// Verb is what an Act does to a record.
type Verb string

// The verbs. Stored proofs name them.
const (
	Read   Verb = "read"
	Edit   Verb = "edit"
	Delete Verb = "delete"
)

// Act is a request that names one Record.
type Act struct {
	endpoint.Template
	Verb Verb
	// ID is the input that names the record.
	ID endpoint.Input
	// Text is the field of an edit that takes a new text.
	Text endpoint.Input
}

// Request gives the act's request, marked for the write policy. For an edit, text is the new one.
func (a Act) Request(text string) endpoint.Request {
	if a.Verb != Edit {
		request := ownRequest(a.Template)
		request.Probe = true
		return request
	}
	request := a.Set(a.Text, text).Request()
	request.Probe, request.EditsOwn = true, a.Value(a.ID)
	return request
}

// FreshText gives a text for an edit, which keeps the record's mark.
func (r *Record) FreshText() string { return r.Mark + "e" + randomHex(2) }

// Portable gives the act with the anti-forgery tokens of whoever sends it, which the gate takes from the form that created the record.
func (r *Record) Portable(a Act) Act {
	if r.Creation.Token == nil || r.form.IsCall {
		return a
	}
	source := formtoken.Source{Page: r.Creation.Token.Page}
	for _, in := range a.Parameters() {
		for _, field := range r.Creation.Token.Fields {
			if in.Field() == field {
				a.Template = a.Set(in, formtoken.Placeholder(len(source.Fields)))
				source.Fields = append(source.Fields, field)
			}
		}
	}
	if len(source.Fields) > 0 {
		a.Token = &source
	}
	return a
}

// Pattern gives the act as a proof may keep it: with no token, and with the scan's marker for the id, so that it names no record.
func (r *Record) Pattern(a Act) endpoint.Template {
	t := a.Template
	for _, in := range t.Parameters() {
		switch value := t.Value(in); {
		case strings.Contains(value, r.Mark), value == a.Value(a.ID):
			t = t.Set(in, r.tracker.marker)
		case formtoken.Is(in.Name, value) && !formtoken.Placeholders.MatchString(value):
			t = t.Set(in, "")
		}
	}
	return t.Set(a.ID, r.tracker.marker)
}
