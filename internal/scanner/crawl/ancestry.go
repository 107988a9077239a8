package crawl

import (
	"regexp"
	"slices"
	"strings"
)

// maxAncestors bounds each walk towards the root, so that deep markup costs no more than flat.
const maxAncestors = 64

var voidTags = []string{"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}

// endedBy gives, for a start tag, the open elements whose end tags it implies.
var endedBy = map[string][]string{
	"p": {"p"}, "li": {"p", "li"}, "dt": {"p", "dt", "dd"}, "dd": {"p", "dt", "dd"}, "td": {"p", "td", "th"}, "th": {"p", "td", "th"},
	"tr": {"p", "td", "th", "tr"}, "option": {"option"}, "optgroup": {"option", "optgroup"},
}

// node is an element in its place on the page.
type node struct {
	element
	parent *node
	// htmx holds the inherited htmx attributes that are in force, and trigger the nearest element that sends a request.
	htmx    htmxSettings
	trigger *trigger
	// disabled is set within a disabled fieldset, other than in its first legend.
	disabled, hasLegend bool
}

// closest gives the nearest of n and its ancestors that is wanted, or nil.
func (n *node) closest(wanted func(*node) bool) *node {
	for steps := 0; n != nil && steps < maxAncestors; n, steps = n.parent, steps+1 {
		if wanted(n) {
			return n
		}
	}
	return nil
}

func (n *node) isWithin(other *node) bool {
	return n.closest(func(ancestor *node) bool { return ancestor == other }) != nil
}

// enter gives the node of a start tag.
func (r *htmlReader) enter(e element) *node {
	for slices.Contains(endedBy[e.tag], r.current.tag) {
		r.current = r.current.parent
	}
	n := &node{element: e, parent: r.current, htmx: r.current.htmx.within(e), trigger: r.current.trigger}
	n.disabled = n.parent.disabled || n.parent.tag == "fieldset" && n.parent.Has("disabled")
	if e.tag == "legend" && !n.parent.hasLegend {
		n.disabled, n.parent.hasLegend = n.parent.disabled, true
	}
	if !slices.Contains(voidTags, e.tag) {
		r.current = n
	}
	return n
}

func (r *htmlReader) leave(tag string) {
	if n := r.current.closest(func(n *node) bool { return n.tag == tag }); n != nil && n.parent != nil {
		r.current = n.parent
	}
}

// selector is a compound CSS selector, such as input.wide[name=q].
type selector [][]string

var selectorPart = regexp.MustCompile(`([#.]?)([\w-]+)|\[\s*([\w-]+)\s*(?:=\s*["']?([^"']*?)["']?\s*)?\]`)

func parseSelector(text string) selector {
	const mostParts = 8
	return selectorPart.FindAllStringSubmatch(text, mostParts)
}

func (s selector) matches(n *node) bool {
	return len(s) > 0 && !slices.ContainsFunc(s, func(part []string) bool {
		switch sign, name, attribute, value := part[1], part[2], part[3], part[4]; {
		case attribute != "":
			return !n.Has(attribute) || value != "" && n.Get(attribute) != value
		case sign == "#":
			return n.Get("id") != name
		case sign == ".":
			return !slices.Contains(strings.Fields(n.Get("class")), name)
		default:
			return !strings.EqualFold(n.tag, name)
		}
	})
}
