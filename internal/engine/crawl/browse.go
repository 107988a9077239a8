package crawl

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/browser"
	"assay/internal/engine/crawl/technology"
	"assay/internal/engine/spec"
)

const longestListener = 2000

// transportNoise matches the requests that only keep a connection or a development server going.
var transportNoise = regexp.MustCompile(`[?&]EIO=\d|/sockjs(?:-node)?/|/__webpack_hmr|\.hot-update\.|/@vite/|/browser-sync/|/cdn-cgi/|[?&]negotiateVersion=`)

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
		{Open: &browser.Open{URL: strings.TrimSuffix(visit.URL+"#"+visit.Tour.Fragment, "#")}},
		{Explore: &browser.Explore{MaxControls: controls, Skip: visit.Tour.Skip}},
	}}
}

// browse has the browser open a page and work its controls.
func (f Fetcher) browse(ctx context.Context, visit Visit) (Page, error) {
	here, err := url.Parse(visit.URL)
	if err != nil || f.Browser == nil {
		return Page{Notes: unbrowsed(visit, "")}, nil
	}
	result, err := f.Browser.Run(ctx, f.Gate, f.jobFor(visit))
	if stop := stopped(ctx, err); stop != nil {
		return Page{}, stop
	}
	if err != nil {
		return Page{Notes: unbrowsed(visit, browser.ErrUnavailable.Error())}, nil
	}
	page := Page{controls: result.Controls}
	if len(result.Pages) == 0 {
		page.Notes = unbrowsed(visit, result.Trouble)
	} else if result.Trouble != "" {
		page.Notes.BrowserTrouble = []string{result.Trouble}
	}
	page.Notes.Technologies = technology.Loaded(result.Libraries)

	sent := document{tokens: map[string]string{}}
	routes := router{here: here, visited: result.Routes}
	for _, rendered := range result.Pages {
		at := resolve(here, rendered.URL)
		if at == nil || f.Gate.Outside(at.String()) {
			continue
		}
		doc := readHTML(rendered.HTML, f.Marker)
		from := visit
		from.URL = at.String()
		f.follow(&page, from, doc)
		routes.observe(at, doc)
		sent.metaToken = cmp.Or(sent.metaToken, doc.metaToken)
		maps.Copy(sent.tokens, doc.tokens)
		page.Notes.Technologies = technology.Merge(page.Notes.Technologies, technology.In(doc.evidence))
	}
	for _, request := range result.Requests {
		if !transportNoise.MatchString(request.URL) {
			sent.add(f.linkOf(request, here, sent.tokens, result.Storage))
		}
	}
	for _, socket := range result.Sockets {
		sent.sockets = append(sent.sockets, socket.URL)
	}
	for _, address := range routes.all(visit.Tour.Facts.Routes) {
		f.tourRoute(&page, &sent, here, address)
	}
	f.follow(&page, visit, sent)
	f.noteBrowserState(&page, here, result)
	return page, nil
}

// linkOf turns a request that a page made into a link that holds no credential.
func (f Fetcher) linkOf(request browser.Request, here *url.URL, tokens map[string]string, stored []browser.Stored) link {
	l := link{ref: request.URL, method: request.Method, body: request.Body, label: request.Label}
	if request.Purpose == browser.Asset {
		return link{ref: request.URL, source: Asset, kind: "loaded"}
	}
	if l.call = request.Purpose == browser.Call || request.Method != http.MethodGet; l.call {
		l.header = withoutCredentials(request.Header)
	}
	v, ok := l.visit(here, f.Marker)
	if !ok {
		return link{}
	}
	for _, in := range v.Inputs[:min(len(v.Inputs), maxInputs)] {
		value := v.Value(in)
		isStored := slices.ContainsFunc(stored, func(s browser.Stored) bool { return s.Value == value && credentialName.MatchString(s.Key) })
		switch {
		case len(value) < shortestSecretValue:
		case tokens[value] == in.Name && len(l.tokens) == 0:
			l.tokens = []string{in.Name}
		case tokens[value] != "" || isStored || credentialName.MatchString(in.Name):
			v.Template = v.Set(in, f.Marker)
		}
	}
	l.ref, l.body = v.URL, v.Body
	return l
}

func (f Fetcher) noteBrowserState(page *Page, here *url.URL, result browser.Result) {
	redactor := f.Gate.Redactor()
	for _, listener := range result.Listeners {
		if at := resolve(here, listener.Page); at != nil && !f.Gate.Outside(at.String()) {
			at.RawQuery = ""
			source := redactor.Text(listener.Source)
			source = strings.ToValidUTF8(source[:min(len(source), longestListener)], "")
			page.Notes.Listeners = append(page.Notes.Listeners, Listener{redactor.Text(at.String()), source})
		}
	}
	for _, stored := range result.Storage {
		if len(stored.Key) <= longestHeaderValue && !f.Gate.Outside(stored.Origin+"/") {
			page.Notes.Storage = append(page.Notes.Storage, StorageKey{stored.Origin, redactor.Text(stored.Key)})
		}
	}
}
