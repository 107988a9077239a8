package crawl

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Each trigger of a page may repeat a whole form, so these bound their number, and the bytes that are handled for them all.
const (
	maxTriggers     = 500
	maxTriggerBytes = 16 << 20
	// fieldBytes is what it counts for to look at one field.
	fieldBytes = 256
)

// trigger is an element that has a well-known script send a form's fields: htmx, or WebForms' own.
type trigger struct {
	*node
	// form is the form that it stands in, and control is set if it is a field or a button.
	form    *form
	control *control
	text    string
}

func (r *htmlReader) openTrigger(n *node, c *control) {
	_, _, isCall := n.htmxCall()
	if _, postsBack := n.postback(); (isCall || postsBack) && len(r.triggers) < maxTriggers {
		n.trigger = &trigger{node: n, form: r.open, control: c}
		r.triggers = append(r.triggers, n.trigger)
	} else if isCall {
		r.add(n.bareCall())
	}
}

func (t *trigger) readText(text string) {
	if t != nil && len(t.text) < maxLabelLength {
		t.text += " " + strings.TrimSpace(text)
	}
}

// isField reports whether a person types in the element, or chooses with it.
func (t *trigger) isField() bool {
	return t.control != nil && !slices.Contains(idleKinds, t.control.kind)
}

// label is what the element shows of its purpose. A field's content is no part of that.
func (t *trigger) label() string {
	switch {
	case t.isField():
		return t.caption()
	case t.control != nil:
		return t.control.label()
	default:
		return cmp.Or(strings.TrimSpace(t.text), t.caption())
	}
}

// triggered gives the requests of the page's triggers.
func (r *htmlReader) triggered() []link {
	var links []link
	spent := 0
	for _, t := range r.triggers {
		before := len(links)
		switch event, postsBack := t.postback(); {
		case spent > maxTriggerBytes && !postsBack:
			r.add(t.bareCall())
		case !postsBack:
			links = append(links, t.htmxRequests(r.fields, r.marker)...)
		case spent <= maxTriggerBytes && t.form != nil:
			links = append(links, t.postBack(event, r.marker))
		}
		if t.htmx.include != "" {
			spent += fieldBytes * len(r.fields)
		}
		for _, l := range links[before:] {
			spent += len(l.ref) + len(l.query) + len(l.body) + fieldBytes*len(l.form.controls)
		}
	}
	return links
}

// hiddenField gives a field that a script adds to a submission.
func hiddenField(name, value string) *control {
	return &control{element: element{"input", []html.Attribute{{Key: "value", Val: value}}}, kind: "hidden", name: name}
}

// with gives a copy of the form in which fields replace those of their names.
func (f *form) with(fields ...*control) *form {
	changed := *f
	changed.controls = slices.Clone(f.controls)
	for _, field := range fields {
		if i := slices.IndexFunc(changed.controls, func(c *control) bool { return c.name == field.name }); i >= 0 {
			changed.controls[i] = field
		} else {
			changed.controls = append(changed.controls, field)
		}
	}
	return &changed
}
