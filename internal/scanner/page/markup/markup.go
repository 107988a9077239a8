// Package markup parses HTML at a bounded cost, and reads the attributes and the text of its elements.
package markup

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Attributes are those of a token or a node.
type Attributes []html.Attribute

// Get gives an attribute's value, or "".
func (all Attributes) Get(name string) string {
	for _, a := range all {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// Has reports whether an attribute is present, with or without a value.
func (all Attributes) Has(name string) bool {
	return slices.ContainsFunc(all, func(a html.Attribute) bool { return a.Key == name })
}

// Is reports whether an attribute has a keyword as its value, in any letter case.
func (all Attributes) Is(name, keyword string) bool { return strings.EqualFold(all.Get(name), keyword) }

// Text gives what a reader sees of an element, with single spaces.
func Text(element *html.Node) string {
	var words []string
	for n := range element.Descendants() {
		if n.Type == html.TextNode && n.Parent.Data != "script" && n.Parent.Data != "style" {
			words = append(words, strings.Fields(n.Data)...)
		}
	}
	return strings.Join(words, " ")
}
