// Package crawl finds a site's request templates. It works in levels: a
// Fetcher reads the visits of one level, in any order, and State decides from
// all their links what the next level holds. So the result does not depend on
// the order of links or replies, and a crawl can stop after any visit.
//
// Some visits gain from what the others find, and wait until the links run out:
// operations that need ids, jobs of the browser, guesses, and last of all deletions.
package crawl

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"net/http"
	"path"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
)

// Source says how sure the crawl is that an address is part of the application.
type Source int

// The sources, surest first.
const (
	// Linked addresses come from a link, a form, a redirect, a script's call or a description.
	Linked Source = iota
	// Guessed addresses come from text that only looks like a path.
	Guessed
	// Resource addresses are read for links and never tested: scripts, styles, robots.txt, sitemaps.
	Resource
	// Asset addresses are images and the like, tested only if they take parameters or prove to be pages.
	Asset
	// APIDescription addresses may hold a description of an API, and are never tested.
	APIDescription
)

// Visit is one request that the crawl wants to make.
type Visit struct {
	endpoint.Template
	Source Source `json:"source,omitempty"`
	// InScript is set for a call that was read in a script, whose base address may be another than it seems.
	InScript bool `json:"in_script,omitempty"`
	// Start marks the visit of the start URL.
	Start bool `json:"start,omitempty"`
	// Browse marks a visit that the browser makes, as Job says.
	Browse bool `json:"browse,omitempty"`
	Job    Job  `json:"tour,omitzero"`
	// Refusal is why the request must not be sent. It is then only listed.
	Refusal string `json:"refusal,omitempty"`
	// Unproven is set when it was refused only for lack of evidence, which another way to the same request may have.
	Unproven bool `json:"unproven,omitempty"`
	// Again marks the second try of a page that did not answer in time, perhaps because the rest of its level kept the target busy.
	Again bool `json:"again,omitempty"`
	// WithCookies is set when the browser made the call after a script had set a cookie, without which it may have failed.
	WithCookies bool `json:"with_cookies,omitempty"`
	// Adds is set when it creates a record that counts against the scan's caps.
	Adds bool `json:"adds,omitempty"`
	// Page is the address against which a script's relative URLs resolve, or the base of a description that is looked for.
	Page string `json:"page,omitempty"`
	// Parent is the signature of the linking page, if the link led deeper into its folder.
	Parent uint64 `json:"parent,omitempty"`
	// ContentHash is that of the linking page, if a relative link led to another folder.
	ContentHash uint64 `json:"likeness,omitempty"`
	// Depth is set while the visit waits. For a description that is looked for, it counts the steps to it.
	Depth int `json:"depth,omitempty"`
	// Family is set when the page is of a folded one, and is read only for its code.
	Family uint64 `json:"family,omitempty"`
	// Kind is the attribute that named an asset.
	Kind string `json:"kind,omitempty"`
	// Entry identifies the script that a page named, and that led to this script.
	Entry uint64 `json:"entry,omitempty"`
	// Operation tells GraphQL requests to one address apart, as in "query pets".
	Operation    string       `json:"operation,omitempty"`
	Dependencies Dependencies `json:"feed,omitzero"`
	// Paths are usual paths to look for below URL, and Names hidden parameters to try on it.
	Paths []string `json:"paths,omitempty"`
	Names []string `json:"names,omitempty"`
}

// purpose says what a visit is for. Each has its own allowance.
type purpose string

const (
	toRead            purpose = ""
	toFetchAsset      purpose = "asset"
	toFindDescription purpose = "description"
	toBrowse          purpose = "browser"
	toCompareCode     purpose = "code"
	toReadAgain       purpose = "again"
	toTryPaths        purpose = "paths"
	toTryNames        purpose = "names"
)

func (v Visit) purpose() purpose {
	switch {
	case v.Browse:
		return toBrowse
	case v.Again:
		return toReadAgain
	case v.Family != 0:
		return toCompareCode
	case len(v.Paths) > 0:
		return toTryPaths
	case len(v.Names) > 0:
		return toTryNames
	case v.Source == Asset:
		return toFetchAsset
	case v.Source == APIDescription:
		return toFindDescription
	default:
		return toRead
	}
}

// request identifies what is sent, for whatever purpose.
func (v Visit) request() uint64 { return hash(v.Method, v.URL, v.Body) }

// refused is the entry in State.Seen of a request that the write policy refused under some label.
func (v Visit) refused() uint64 { return ^v.request() }

// identity tells visits apart.
func (v Visit) identity() uint64 {
	if v.Method == http.MethodOptions && v.Source == APIDescription {
		// One record's answer serves for all.
		return hash(v.RouteKey())
	}
	if p := v.purpose(); p != toRead {
		return v.request() + hash(string(p), v.Job.Fragment) + hash(v.Paths...)
	}
	// A call that failed without a header may work as the browser made it.
	identity := v.request()
	if v.Unproven {
		identity++
	}
	if v.WithCookies {
		identity += hash("cookies")
	}
	for name := range v.Header {
		if name != "Content-Type" {
			identity += hash(name)
		}
	}
	for _, name := range filledHeaders(v.Header) {
		identity += hash(name)
	}
	return identity
}

// key is shared by the requests that one template stands for.
func (v Visit) key() string {
	names := make([]string, len(v.Inputs))
	for i, in := range v.Inputs {
		names[i] = string(in.In) + ":" + pathshape.OfValue(in.Field())
	}
	slices.Sort(names)
	key := v.Origin() + v.Route + " " + v.Method + " " + strings.Join(slices.Compact(names), ",")
	if v.Operation != "" {
		key += " " + v.Operation
	}
	return key + Event(v.Template)
}

// bodyKey is shared by the requests to a route that have the same fields in their bodies, and is "" if there is none.
func (v Visit) bodyKey() string {
	if v.Body == "" {
		return ""
	}
	v.Inputs = slices.DeleteFunc(slices.Clone(v.Inputs), func(in endpoint.Input) bool { return in.In == endpoint.Query })
	return v.key()
}

// variant is shared by the requests of a template that differ only in ids.
// A body's other values than commands are left out: a form's token is new on every page.
func (v Visit) variant() uint64 {
	switch v.purpose() {
	case toRead:
	case toFetchAsset:
		return hash(v.Origin(), path.Dir(v.Route), path.Ext(v.Route), v.Kind)
	default:
		return v.identity()
	}
	if v.Adds {
		return hash("adds", gate.FormKey(v.Request()))
	}
	return hash(append(filledHeaders(v.Header), v.key(), settingsOf(v.Template).String())...)
}

// compareVisits orders plain, short addresses first. Of two ways to one
// address, the one that the write policy refuses comes first, and so prevails.
func compareVisits(a, b Visit) int {
	order := cmp.Or(
		cmp.Compare(len(a.URL), len(b.URL)), cmp.Compare(a.URL, b.URL),
		cmp.Compare(a.Method, b.Method), cmp.Compare(a.Body, b.Body),
		cmp.Compare(b.Refusal, a.Refusal), cmp.Compare(a.Source, b.Source),
		cmp.Compare(a.Label, b.Label), cmp.Compare(a.Control.Page, b.Control.Page), cmp.Compare(a.Page, b.Page), cmp.Compare(a.Parent, b.Parent),
		cmp.Compare(a.ContentHash, b.ContentHash), cmp.Compare(a.tokenPage(), b.tokenPage()),
		cmp.Compare(a.Job.Fragment, b.Job.Fragment), cmp.Compare(a.Job.Signature, b.Job.Signature),
		cmp.Compare(a.Route, b.Route), cmp.Compare(a.Entry, b.Entry), slices.Compare(a.Paths, b.Paths),
		cmp.Compare(len(b.Dependencies.IDInputs), len(a.Dependencies.IDInputs)), cmp.Compare(len(b.Header), len(a.Header)),
	)
	if order != 0 || len(a.Header) == 0 {
		return order
	}
	return cmp.Compare(fmt.Sprint(a.Header), fmt.Sprint(b.Header))
}

func hash(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		_, _ = h.Write(append([]byte(part), 0)) // Writing to a hash cannot fail.
	}
	return h.Sum64()
}
