package apidesc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

type kind int

const (
	null kind = iota
	// literal is a number or a boolean.
	literal
	text
	list
	object
)

// node is a JSON or YAML value, read from a document or made up for a request.
// A nil node is an absent value, and its methods give zero values. YAML aliases
// share nodes, so whatever walks one must bound its work.
type node struct {
	kind    kind
	text    string
	items   []*node
	members []member
	// index finds the members of a large object by name, and by name in lower case.
	index map[string]*node
	// file is where the node was read, or nil for the main document.
	file *file

	// isFile and xml say how a made-up value is to be encoded.
	isFile bool
	xml    *node
}

type member struct {
	name  string
	value *node
}

func textNode(s string) *node    { return &node{kind: text, text: s} }
func literalNode(s string) *node { return &node{kind: literal, text: s} }
func listOf(items []*node) *node { return &node{kind: list, items: items} }

// objectOf leaves out the members that are absent.
func objectOf(members ...member) *node {
	return &node{kind: object, members: slices.DeleteFunc(members, func(m member) bool { return m.value == nil })}
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

// get gives a member. A name in other letter case will do if there is no exact one.
func (n *node) get(name string) *node {
	const indexFrom = 16
	if len(n.entries()) >= indexFrom {
		return n.indexed(name)
	}
	var similar *node
	for _, m := range n.entries() {
		if m.name == name {
			return m.value
		} else if similar == nil && strings.EqualFold(m.name, name) {
			similar = m.value
		}
	}
	return similar
}

func (n *node) indexed(name string) *node {
	const folded = "\x00"
	if n.index == nil {
		n.index = map[string]*node{}
		for _, m := range n.members {
			n.index[m.name], n.index[folded+strings.ToLower(m.name)] = m.value, m.value
		}
	}
	if value := n.index[name]; value != nil {
		return value
	}
	return n.index[folded+strings.ToLower(name)]
}

func (n *node) entries() []member {
	if n == nil {
		return nil
	}
	return n.members
}

func (n *node) elements() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

func (n *node) first() *node {
	if len(n.elements()) == 0 {
		return nil
	}
	return n.items[0]
}

// String gives a scalar as written, and "" for anything else.
func (n *node) String() string {
	if n == nil {
		return ""
	}
	return n.text
}

// keyword gives a scalar in lower case. It is cut short, since references may repeat it without end.
func (n *node) keyword() string {
	return strings.ToLower(strings.TrimSpace(n.String()[:min(len(n.String()), maxShown)]))
}

func (n *node) isTrue() bool { return n.keyword() == "true" || n.keyword() == "yes" }

func (n *node) number() (float64, bool) {
	f, err := strconv.ParseFloat(n.keyword(), 64)
	return f, err == nil && f > -1e300 && f < 1e300
}

// json encodes a made-up value, which unlike a document's is known to be small.
func (n *node) json() string {
	var parts []string
	switch {
	case n.is(literal):
		return n.text
	case n.is(text):
		return quote(n.text)
	case n.is(list):
		for _, item := range n.items {
			parts = append(parts, item.json())
		}
		return "[" + strings.Join(parts, ",") + "]"
	case n.is(object):
		for _, m := range n.members {
			parts = append(parts, quote(m.name)+":"+m.value.json())
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "null"
}

// plain gives a made-up value as the text of a field.
func (n *node) plain() string {
	if n.is(list) || n.is(object) {
		return n.json()
	}
	return n.String()
}

func quote(s string) string {
	quoted, _ := jsontext.AppendQuote(nil, s) // The error says only that invalid UTF-8 was replaced.
	return string(quoted)
}
