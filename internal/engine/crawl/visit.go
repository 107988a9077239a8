// Package crawl finds a site's request templates. It works in levels: a
// Fetcher reads the visits of one level, in any order, and State decides from
// all their links what the next level holds. So the result does not depend on
// the order of links or replies, and a crawl can stop after any visit.
package crawl

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"assay/internal/engine/spec"
	"assay/internal/engine/surface"
)

// Limits bound a crawl.
type Limits struct {
	Depth int
	Pages int
	// Samples is how many addresses of one shape are read for their links.
	Samples int
	// Variants is how many different words in a template's parameters are read,
	// as in ?page=about and ?page=news.
	Variants int
	// AmbientRoutes is how many routes get header and cookie inputs.
	AmbientRoutes int
	// Browsed is how many jobs the browser gets.
	Browsed int
}

// LimitsFor gives the limits of a mode.
func LimitsFor(mode spec.Mode) Limits {
	switch mode {
	case spec.Quick:
		return Limits{Depth: 8, Pages: 500, Samples: 3, Variants: 25, AmbientRoutes: 40, Browsed: 25}
	case spec.Deep:
		return Limits{Depth: 60, Pages: 50_000, Samples: 25, Variants: 500, AmbientRoutes: 5000, Browsed: 2000}
	default:
		return Limits{Depth: 25, Pages: 12_000, Samples: 8, Variants: 100, AmbientRoutes: 400, Browsed: 300}
	}
}

// Source says how sure the crawl is that an address is part of the application.
type Source int

// The sources, surest first.
const (
	// Linked addresses come from a link, a form, a redirect or a script's call.
	Linked Source = iota
	// Guessed addresses come from text that only looks like a path.
	Guessed
	// Resource addresses are read for links and never tested: scripts, robots.txt, sitemaps.
	Resource
)

// Visit is one request that the crawl wants to make.
type Visit struct {
	surface.Template
	Source Source `json:"source,omitempty"`
	// Start marks the visit of the start URL.
	Start bool `json:"start,omitempty"`
	// Browse marks a visit that the browser makes.
	Browse bool `json:"browse,omitempty"`
	// Refusal is why the request must not be sent. It is then only listed.
	Refusal string `json:"refusal,omitempty"`
	// Page is the address against which a script's relative URLs resolve.
	Page string `json:"page,omitempty"`
	// Parent is the signature of the linking page, if the link led deeper into its folder.
	Parent uint64 `json:"parent,omitempty"`
	// Likeness is that of the linking page, if a relative link led to another folder.
	Likeness uint64 `json:"likeness,omitempty"`
}

// identity tells requests apart.
func (v Visit) identity() uint64 { return hash(v.Method, v.URL, v.Body) }

// key is shared by the requests that one template stands for.
func (v Visit) key() string {
	names := make([]string, len(v.Inputs))
	for i, in := range v.Inputs {
		names[i] = string(in.In) + ":" + surface.ValueShape(in.Name)
	}
	slices.Sort(names)
	return v.Origin() + v.Route + " " + v.Method + " " + strings.Join(slices.Compact(names), ",")
}

// variant is shared by the requests of a template that differ only in ids.
// A body's values are left out: a form's token is new on every page.
func (v Visit) variant() uint64 {
	parts := []string{v.key()}
	for _, in := range v.Inputs {
		if in.In == surface.Query {
			parts = append(parts, in.Name+"="+surface.Shape(v.Value(in)))
		}
	}
	slices.Sort(parts[1:])
	return hash(parts...)
}

// compareVisits orders plain, short addresses first. Of two ways to one
// address, the one that the write policy refuses comes first, and so prevails.
func compareVisits(a, b Visit) int {
	return cmp.Or(
		cmp.Compare(len(a.URL), len(b.URL)), cmp.Compare(a.URL, b.URL),
		cmp.Compare(a.Method, b.Method), cmp.Compare(a.Body, b.Body),
		cmp.Compare(b.Refusal, a.Refusal), cmp.Compare(a.Source, b.Source),
		cmp.Compare(a.Label, b.Label), cmp.Compare(a.Page, b.Page), cmp.Compare(a.Parent, b.Parent),
		cmp.Compare(a.Likeness, b.Likeness), cmp.Compare(a.tokenPage(), b.tokenPage()),
	)
}

func hash(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		_, _ = h.Write(append([]byte(part), 0)) // Writing to a hash cannot fail.
	}
	return h.Sum64()
}
