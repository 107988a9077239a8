package crawl

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/technology"
)

var transportNoise = lexicon.MustPattern("surface", "transport_noise")

func (f Fetcher) jobFor(visit Visit) browser.Job {
	controls, requests, timeout := 60, 400, 45*time.Second
	switch f.Mode {
	case spec.Quick:
		controls, requests, timeout = 25, 200, 20*time.Second
	case spec.Deep:
		controls, requests, timeout = 150, 1000, 90*time.Second
	default:
	}
	return browser.Job{Marker: f.Marker, MaxRequests: requests, Timeout: timeout, Actions: []browser.Action{
		{Open: &browser.Open{URL: strings.TrimSuffix(visit.URL+"#"+visit.Job.Fragment, "#")}},
		{Explore: &browser.Explore{MaxControls: controls, Skip: visit.Job.Skip}},
	}}
}

// browse has the browser open a page and work its controls.
func (f Fetcher) browse(ctx context.Context, visit Visit) (Page, error) {
	here, err := url.Parse(visit.URL)
	if err != nil || f.Browser == nil {
		return Page{Notes: unbrowsed(visit, "")}, nil
	}
	result, err := f.Browser.Run(ctx, f.Gate, f.jobFor(visit))
	if stop := gate.Interruption(ctx, err); stop != nil {
		return Page{}, stop
	}
	if err != nil {
		return Page{Notes: unbrowsed(visit, browser.ErrUnavailable.Error())}, nil
	}
	page := Page{controls: result.Controls}
	if len(result.Pages) == 0 {
		page.Notes = unbrowsed(visit, result.Failure)
	} else if result.Failure != "" {
		page.Notes.BrowserTrouble = []string{result.Failure}
	}
	if len(result.Pages) > 0 {
		page.Notes.ClientRoutes = visit.clientRoute()
	}
	page.Notes.Technologies = technology.Loaded(result.Libraries)

	shown := newShownTokens()
	sent := document{tokens: shown.names}
	routes := router{here: here, visited: result.Routes}
	if !visit.Job.Shell {
		routes.scrolls = map[string]bool{}
	}
	for _, rendered := range result.Pages {
		from, ok := link{ref: rendered.URL}.visit(here, f.Marker)
		if !ok || f.Gate.Outside(from.URL) {
			continue
		}
		doc := readWhole(rendered.HTML, utf8Name, f.Marker, f.Scripts)
		doc.links = slices.DeleteFunc(doc.links, isLeftToScripts)
		routes.observe(resolve(here, from.URL), doc)
		from = f.withoutSecrets(from)
		f.follow(&page, from, doc)
		sent.metaToken = cmp.Or(sent.metaToken, doc.metaToken)
		shown.add(from.URL, doc)
		page.Notes.Technologies = technology.Merge(page.Notes.Technologies, technology.In(doc.evidence))
	}
	setsCookies := slices.ContainsFunc(result.Cookies, func(c browser.ScriptCookie) bool { return !c.Held })
	for _, request := range result.Requests {
		if !transportNoise.MatchString(request.URL) {
			l := f.linkOf(request, here, shown, result.Storage)
			l.withCookies = setsCookies && l.call && request.Method == http.MethodGet && request.Status/100 == 2
			sent.add(l)
		}
	}
	for _, socket := range result.Sockets {
		sent.sockets = append(sent.sockets, socket.URL)
	}
	for _, address := range routes.all(visit.Job.Facts.Routes) {
		f.planRouteJob(&page, &sent, here, address)
	}
	f.follow(&page, visit, sent)
	f.noteBrowserState(&page, here, result)
	return page, nil
}

// clientRoute gives the address of a job's screen, if scripts build it.
func (v Visit) clientRoute() []string {
	if !v.Job.Shell {
		return nil
	}
	return []string{strings.TrimSuffix(v.URL+"#"+v.Job.Fragment, "#")}
}

// isLeftToScripts recognises a form that says neither where nor how it is sent.
// What it does shows among the page's requests.
func isLeftToScripts(l link) bool { return l.form != nil && l.ref == "" && !l.form.Has("method") }
