package crawl

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/scanner/page/constraint"
)

// control is a field or a button of a form.
type control struct {
	element
	// kind is an input's type, or select, textarea or submit.
	kind    string
	name    string
	text    []byte
	options []*control
	place   *node
	// filled is the value made up for it, which all the submissions of its form share.
	filled string
}

// formReader gathers forms and their controls from a stream of tokens.
type formReader struct {
	all  []*form
	open *form
	// remote controls name their form by its id.
	remote []*control
	// fields are the first named controls of the page, in a form or not.
	fields []*control
	// list is the open <select>, and reading the control that text belongs to.
	list, reading *control
	inSearch      bool
}

// openControl gives nil for an element that is no field or button.
func (r *formReader) openControl(n *node) *control {
	e := n.element
	c := &control{element: e, kind: e.tag, name: e.Get("name"), place: n}
	switch e.tag {
	case "search":
		r.inSearch = true
		return nil
	case "form":
		r.open = &form{element: e, inSearch: r.inSearch}
		r.all = append(r.all, r.open)
		return nil
	case "option":
		if r.list != nil {
			r.list.options, r.reading = append(r.list.options, c), c
		}
		return nil
	case "input":
		c.kind = strings.ToLower(cmp.Or(e.Get("type"), "text"))
	case "button":
		c.kind, r.reading = strings.ToLower(cmp.Or(e.Get("type"), "submit")), c
	case "select":
		r.list = c
	case "textarea":
		r.reading = c
	default:
		return nil
	}
	if c.name != "" && len(r.fields) < maxPageFields {
		r.fields = append(r.fields, c)
	}
	if e.Has("form") {
		r.remote = append(r.remote, c)
	} else if r.open != nil {
		r.open.controls = append(r.open.controls, c)
	}
	return c
}

func (r *formReader) closeControl(name string) {
	switch name {
	case "form":
		r.open, r.list, r.reading = nil, nil, nil
	case "search":
		r.inSearch = false
	case "select":
		r.list, r.reading = nil, nil
	case "option", "button", "textarea":
		r.reading = nil
	}
}

func (r *formReader) readControlText(text string) {
	if r.reading != nil && len(r.reading.text) < maxBodyLength {
		r.reading.text = append(r.reading.text, text...)
	}
}

func (r *formReader) finishForms() []*form {
	for _, c := range r.remote {
		if i := slices.IndexFunc(r.all, func(f *form) bool { return f.Get("id") == c.Get("form") }); i >= 0 {
			r.all[i].controls = append(r.all[i].controls, c)
		}
	}
	return r.all
}

// label is what a button shows.
func (c *control) label() string {
	return cmp.Or(strings.TrimSpace(string(c.text)), c.caption(), c.Get("value"))
}

// value is what a person would submit: the page's own value, or a plausible one.
func (c *control) value(marker string) string {
	switch c.kind {
	case "hidden", "submit":
		return c.Get("value")
	case "checkbox", "radio":
		return cmp.Or(c.Get("value"), "on")
	case "select":
		return c.chosenOption()
	case "textarea":
		return c.orFilled(strings.TrimSpace(string(c.text)), marker, marker)
	case "password":
		return marker
	default:
		return c.orFilled(c.Get("value"), fill(c.kind, c.name, marker), marker)
	}
}

// orFilled gives the page's own value, or else one that meets the field's constraints.
func (c *control) orFilled(own, usual, marker string) string {
	if own == "" && c.filled == "" {
		c.filled = constraint.Value(c.kind, c.Attributes, usual, marker)
	}
	return cmp.Or(own, c.filled)
}

func (c *control) chosenOption() string {
	chosen := ""
	for _, option := range c.options {
		value := option.Get("value")
		if !option.Has("value") {
			value = strings.TrimSpace(string(option.text))
		}
		if value != "" && !option.Has("disabled") && (chosen == "" || option.Has("selected")) {
			chosen = value
		}
	}
	return chosen
}
