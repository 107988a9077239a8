package crawl

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/scanner/page/constraint"
)

// spaces are HTML's white space.
const spaces = " \t\n\f\r"

var (
	inputTypes = []string{
		"hidden", "search", "tel", "url", "email", "password", "date", "month", "week", "time", "datetime-local", "number", "range", "color",
		"checkbox", "radio", "file", "submit", "image", "reset", "button",
	}
	noNewlines = strings.NewReplacer("\r", "", "\n", "")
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
	// placed are the page's controls in order, each with the form that it stands in.
	placed []placedControl
	// fields are the first named controls of the page, in a form or not.
	fields []*control
	// list is the open <select>, and reading the control that text belongs to.
	list, reading *control
	inSearch      bool
}

type placedControl struct {
	*control
	within *form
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
		// A browser ignores a form within another.
		if r.open == nil {
			r.open = &form{element: e, inSearch: r.inSearch, inLayout: n.inLayout()}
			r.all = append(r.all, r.open)
		}
		return nil
	case "option":
		if r.list != nil {
			r.list.options, r.reading = append(r.list.options, c), c
		}
		return nil
	case "input":
		if c.kind = strings.ToLower(e.Get("type")); !slices.Contains(inputTypes, c.kind) {
			c.kind = "text"
		}
	case "button":
		if c.kind, r.reading = strings.ToLower(e.Get("type")), c; c.kind != "reset" && c.kind != "button" {
			c.kind = "submit"
		}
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
	r.placed = append(r.placed, placedControl{c, r.open})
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

// finishForms gives each control to its owner: the form that it names, or else the one that it stands in.
func (r *formReader) finishForms(charset string) []*form {
	byID := map[string]*form{}
	for _, f := range slices.Backward(r.all) {
		byID[f.Get("id")] = f
		f.chooseCharset(charset)
	}
	delete(byID, "")
	for _, c := range r.placed {
		owner := c.within
		if c.Has("form") {
			owner = byID[c.Get("form")]
		}
		if owner != nil {
			owner.controls = append(owner.controls, c.control)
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
		if !c.Has("value") {
			return "on"
		}
		return c.Get("value")
	case "textarea":
		if strings.TrimSpace(string(c.text)) == "" {
			return c.orFilled("", marker, marker)
		}
		return strings.TrimPrefix(string(c.text), "\n")
	case "password":
		return marker
	default:
		own := noNewlines.Replace(c.Get("value"))
		if c.kind == "url" || c.kind == "email" {
			own = strings.Trim(own, spaces)
		}
		return c.orFilled(own, fill(c.kind, c.name, marker), marker)
	}
}

// orFilled gives the page's own value, or else one that meets the field's constraints.
func (c *control) orFilled(own, usual, marker string) string {
	if own == "" && c.filled == "" {
		c.filled = constraint.Value(c.kind, c.Attributes, usual, marker)
	}
	return cmp.Or(own, c.filled)
}

// chosenOptions gives the values that a list has selected, or else its first real choice.
func (c *control) chosenOptions() []string {
	var selected, offered []string
	for _, option := range c.options {
		value := option.Get("value")
		if !option.Has("value") {
			value = strings.Join(strings.FieldsFunc(string(option.text), func(r rune) bool { return strings.ContainsRune(spaces, r) }), " ")
		}
		if group := option.place.parent; option.Has("disabled") || group.tag == "optgroup" && group.Has("disabled") {
			continue
		}
		if offered = append(offered, value); value != "" && option.Has("selected") {
			selected = append(selected, value)
		}
	}
	switch {
	case len(selected) > 0 && c.Has("multiple"):
		return selected
	case len(selected) > 0:
		return selected[len(selected)-1:]
	default:
		// A script may fill a list that the page leaves empty.
		return []string{cmp.Or(offered...)}
	}
}

func (c *control) submits() bool { return c.kind == "submit" || c.kind == "image" }

func (c *control) isDisabled() bool { return c.Has("disabled") || c.place != nil && c.place.disabled }
