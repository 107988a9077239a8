package crawl

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/errorpage"
)

var cacheBuster = lexicon.MustPattern("surface", "cache_buster")

// Route is the best request found so far for one template.
type Route struct {
	endpoint.Template
	// Operation names a GraphQL operation, as in "query pets".
	Operation string `json:"operation,omitempty"`
	// NotTested gives the reason when the route must get no probe.
	NotTested string `json:"not_tested,omitempty"`
	Depth     int    `json:"depth"`
	Skeleton  uint64 `json:"skeleton,omitempty"`
	// Structure is shared by replies that differ only in their data.
	Structure uint64 `json:"structure,omitempty"`
	// Heading is shared by pages with one title and main heading.
	Heading uint64 `json:"heading,omitempty"`
	// ContentHash is shared by copies of one page.
	ContentHash uint64 `json:"likeness,omitempty"`
	// Look is kept for a page with parameters, to tell whether it is still the same when those are probed.
	Look diff.Look `json:"look,omitzero"`
	// Scripts is shared by pages that run the same code, and is 0 for a page with none. Of such pages, Frame is
	// shared by those with the same kinds of element, and Selectors by those with the same ids and classes.
	Scripts   uint64 `json:"scripts,omitempty"`
	Frame     uint64 `json:"frame,omitempty"`
	Selectors uint64 `json:"selectors,omitempty"`
	// OwnCode is set for a page that stays apart from its folded family, whose code it does not share.
	OwnCode bool `json:"own_code,omitempty"`
	// Reads are the parameters that the page's inline scripts read from its address.
	Reads []string `json:"reads,omitempty"`
	// Guessed is set when only some text suggested the request, so that it may be none which the application expects.
	Guessed bool `json:"guessed,omitempty"`
	// Start marks the route of the start URL.
	Start bool `json:"start,omitempty"`
	// Denied is set when a linked address asked for a login.
	Denied    bool `json:"denied,omitempty"`
	LoginForm bool `json:"login_form,omitempty"`
	// Notice is set when the page only says that the site is down.
	Notice bool `json:"notice,omitempty"`
	// Shell is set when scripts build the page.
	Shell bool `json:"shell,omitempty"`
}

func (r Route) visit() Visit { return Visit{Template: r.Template, Operation: r.Operation} }

func (v Visit) untested(reason string) Route {
	return Route{Template: v.Template, Operation: v.Operation, NotTested: reason}
}

// routeOf gives nil for an address that is no part of the surface.
func routeOf(visit Visit, resp *endpoint.Response, doc document) *Route {
	missing := errorpage.IsNotFound(resp.Status) || resp.Status == http.StatusMethodNotAllowed
	if visit.Source == Resource || visit.Source == APIDescription || (missing && visit.Source == Guessed) ||
		(visit.Source == Asset && !isDynamic(visit, resp)) {
		return nil
	}
	route := &Route{
		Template: visit.Template, Operation: visit.Operation, Skeleton: hash(resp.MediaType()) + doc.skeleton(),
		Denied:    visit.Source == Linked && visit.Method == http.MethodGet && monitor.DemandsLogin(visit.URL, resp),
		LoginForm: monitor.HasLoginForm(resp), Notice: errorpage.IsNotice(resp), Shell: doc.isShell(), Heading: doc.heading,
		Guessed:   visit.Source == Guessed,
		Structure: structureOf(resp, doc), ContentHash: doc.contentHash(), Reads: addNotes(nil, doc.parameters...),
	}
	if route.Scripts = doc.codeAt(visit.URL); route.Scripts != 0 {
		route.Frame, route.Selectors = sum(doc.frame), sum(doc.selectors)
	}
	route.Baseline = endpoint.Baseline{
		Status: resp.Status, ContentType: resp.MediaType(), HTML: resp.IsHTML(), HasForm: len(doc.forms) > 0,
		SetsCookie: resp.Header.Get("Set-Cookie") != "",
	}
	if visit.Method == http.MethodGet && visit.varies() {
		route.Look = diff.LookOf(visit.Request(), resp).Brief()
	}
	switch {
	case resp.Truncated && len(resp.Body) < gate.MaxBodyBytes:
		route.NotTested = "its reply did not end in time, or could not be decompressed"
	case resp.Status == http.StatusServiceUnavailable:
		route.NotTested = "it answered 503 Service Unavailable"
	case refusedForToken(visit, resp):
		route.NotTested = tokenRefused
	case missing && !visit.varies():
		route.NotTested = "it answered " + http.StatusText(resp.Status)
	}
	return route
}

// varies reports whether the request has a value that another might replace.
func (v Visit) varies() bool {
	return len(v.Inputs) > 0 || len(v.Dependencies.IDInputs) > 0 || strings.Contains(pathshape.Of(v.Path()), pathshape.Variable)
}

// isDynamic reports whether an asset takes parameters or proves to be a page. A
// page that comes in place of an image is the site's way of saying not found.
func isDynamic(visit Visit, resp *endpoint.Response) bool {
	if resp.Status >= http.StatusBadRequest {
		return false
	}
	if resp.IsHTML() && resp.Status == http.StatusOK {
		return !staticFile.MatchString(visit.Path())
	}
	valueOf := visit.Values()
	isParameter := func(in endpoint.Input) bool { return !cacheBuster.MatchString(in.Name) && valueOf(in) != "" }
	return slices.ContainsFunc(visit.Inputs, isParameter)
}

// compareRoutes puts first the request that makes the better template: one
// that works, has values to vary, and was found early.
func compareRoutes(a, b Route) int {
	return cmp.Or(
		cmp.Compare(a.unfitness(), b.unfitness()), cmp.Compare(a.emptyValues(), b.emptyValues()), cmp.Compare(len(b.Inputs), len(a.Inputs)),
		cmp.Compare(len(filledHeaders(b.Header)), len(filledHeaders(a.Header))),
		cmp.Compare(len(ownHeaders(b.Header)), len(ownHeaders(a.Header))),
		cmp.Compare(a.Depth, b.Depth), compareVisits(Visit{Template: a.Template}, Visit{Template: b.Template}),
	)
}

// isPlainGet reports whether the route may be probed, and is neither a login nor a form with a token.
func (r Route) isPlainGet() bool {
	return r.NotTested == "" && r.Method == http.MethodGet && r.Token == nil && !r.SignIn
}

func (r Route) unfitness() int {
	if r.NotTested != "" {
		return 9
	}
	return r.Baseline.Status / 100
}

func (r Route) emptyValues() int {
	count := 0
	valueOf := r.Values()
	for _, in := range r.Inputs {
		if valueOf(in) == "" {
			count++
		}
	}
	return count
}
