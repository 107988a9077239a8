package crawl

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/engine/browser"
	"assay/internal/engine/gate"
	"assay/internal/engine/login"
	"assay/internal/engine/outage"
	"assay/internal/engine/spec"
	"assay/internal/engine/surface"
)

// Page is what one visit gave.
type Page struct {
	// Route is nil when the address is no part of the surface.
	Route *Route
	Links []Visit
	Notes Notes
}

// Fetcher reads pages. It is safe for concurrent use.
type Fetcher struct {
	// Gate judges links, and Sender, which leads to the same gate, requests them.
	Gate   *gate.Gate
	Sender gate.Sender
	// Marker goes into the values that forms are filled with.
	Marker string
	// Browser runs the pages that need it. It is nil when there is none.
	Browser browser.Port
	Mode    spec.Mode
	// Type api works only from descriptions and JSON replies. Every other type
	// follows pages too, and full also looks for descriptions.
	Type spec.Type
	// Shallow follows links only: no browser, and no guessing of paths or parameters.
	Shallow bool
}

// Seeds gives the first visits: the start URL, the root and index files of
// each origin, and the fixed beginning of each include pattern.
func (f Fetcher) Seeds(start string, include []string) []Visit {
	base, err := url.Parse(start)
	if err != nil {
		return nil
	}
	first, _ := link{ref: start}.visit(base) // The limits on links do not apply to the user's own URL.
	first.Source, first.Start = Linked, true
	var links []link
	for i, origin := range f.Gate.Scope().Origins() {
		links = append(links, link{ref: origin + "/robots.txt", source: Resource}, link{ref: origin + "/sitemap.xml", source: Resource})
		if i > 0 {
			links = append(links, link{ref: origin + "/", source: Guessed})
		}
	}
	for _, pattern := range include {
		if prefix, _, _ := strings.Cut(pattern, "*"); prefix != "" {
			links = append(links, link{ref: prefix, source: Guessed})
		}
	}
	seeds := []Visit{first}
	for _, l := range links {
		if visit, ok := l.visit(base); ok && f.Gate.Refusal(visit.Request()) == nil {
			seeds = append(seeds, visit)
		}
	}
	return seeds
}

// Fetch makes one visit. It fails only when the scan was stopped or its budget
// is spent; any other trouble is part of the page.
func (f Fetcher) Fetch(ctx context.Context, visit Visit) (Page, error) {
	resp, err := f.Sender.Send(ctx, visit.Request())
	if stop := stopped(ctx, err); stop != nil {
		return Page{}, stop
	}
	if err != nil {
		return failed(visit, err), nil
	}
	doc := f.read(visit, resp)
	page := Page{Route: routeOf(visit, resp, doc), Notes: Notes{Technologies: technologies(resp.Header, doc)}}
	if doc, err = f.foldCopy(ctx, &page, visit, resp, doc); err != nil {
		return Page{}, err
	}
	if page.Route != nil && page.Route.NotTested == tokenRefused {
		page.Notes.TokenRefused = []string{visit.Path()}
	}
	if page.Route != nil && resp.Truncated {
		page.Notes.CutOff = []string{visit.Path()}
	}
	if doc.isShell() && resp.Status == http.StatusOK && visit.Source == Linked {
		page.Notes.Shells = []string{visit.Path()}
	}
	f.follow(&page, visit, doc)
	return page, nil
}

// stopped gives the reason if the crawl cannot go on for now, and otherwise nil.
func stopped(ctx context.Context, err error) error {
	if errors.Is(err, gate.ErrBudgetSpent) && ctx.Err() == nil {
		return err
	}
	return context.Cause(ctx)
}

// Unanswered is the page of a visit that got no reply.
func Unanswered(visit Visit, reason string) Page {
	if visit.Source != Linked {
		return Page{}
	}
	return Page{Route: &Route{Template: visit.Template, NotTested: reason}, Notes: Notes{Unanswered: []string{visit.Path()}}}
}

func failed(visit Visit, err error) Page {
	if refusal, refused := errors.AsType[*gate.RefusedError](err); refused && refusal.Rule != gate.RuleAddress {
		return Page{Route: Unanswered(visit, refusal.Reason).Route}
	}
	page := Unanswered(visit, gate.Explain(err).Error())
	if errors.Is(err, gate.ErrNoToken) {
		page.Notes = Notes{TokenRefused: page.Notes.Unanswered}
	}
	page.Notes.UntrustedCertificate = gate.IsUntrustedCertificate(err)
	return page
}

// read finds the links in a reply, by its type.
func (f Fetcher) read(visit Visit, resp *gate.Response) document {
	var doc document
	kind := resp.MediaType()
	switch {
	case resp.IsRedirect():
		doc.links = []link{{ref: resp.Header.Get("Location"), source: visit.Source, redirect: true}}
	case visit.Source == Resource && resp.Status != http.StatusOK:
	case resp.IsHTML():
		if visit.Source != Resource {
			doc = readHTML(resp.Text(), f.Marker)
		}
	case strings.Contains(kind, "json"):
		doc.links = jsonLinks(resp.Body)
	case strings.HasSuffix(visit.Path(), "/robots.txt"):
		doc.links = robotsLinks(resp.Text())
	case strings.Contains(kind, "xml") || strings.HasSuffix(visit.Path(), ".xml"):
		doc.links = sitemapLinks(resp.Text())
	case visit.Page != "" || strings.Contains(kind, "script"):
		doc.links, doc.base = scriptLinks(resp.Text(), f.Marker), visit.Page
	}
	if target := refreshTarget(resp.Header.Get("Refresh")); target != "" {
		doc.links = append(doc.links, link{ref: target})
	}
	return doc
}

func routeOf(visit Visit, resp *gate.Response, doc document) *Route {
	missing := slices.Contains([]int{http.StatusNotFound, http.StatusGone, http.StatusMethodNotAllowed}, resp.Status)
	if visit.Source == Resource || (missing && visit.Source == Guessed) {
		return nil
	}
	route := &Route{
		Template: visit.Template, Skeleton: hash(resp.MediaType()) + doc.skeleton(), LoginForm: login.HasForm(resp),
		Denied: visit.Source == Linked && visit.Method == http.MethodGet && login.Demanded(visit.URL, resp),
		Notice: outage.IsNotice(resp),
	}
	route.Baseline = surface.Baseline{
		Status: resp.Status, ContentType: resp.MediaType(), HTML: resp.IsHTML(), HasForm: len(doc.forms) > 0,
		SetsCookie: resp.Header.Get("Set-Cookie") != "",
	}
	switch {
	case resp.Truncated && len(resp.Body) < gate.MaxBodyBytes:
		route.NotTested = "its reply did not end in time"
	case resp.Status == http.StatusServiceUnavailable:
		route.NotTested = "it answered 503 Service Unavailable"
	case refusedForToken(visit, resp):
		route.NotTested = tokenRefused
	case missing && len(visit.Inputs) == 0 && !strings.Contains(surface.Shape(visit.Path()), surface.Variable):
		route.NotTested = "it answered " + http.StatusText(resp.Status)
	}
	return route
}
