//go:build !race

package scanner

import (
	"bytes"
	"compress/gzip"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/scanmodel/outcome"
)

// traps are the hostile pages of a site, by path. A path that ends in a slash takes all below it.
type traps map[string]http.HandlerFunc

// trapSite links to each trap, and to an ordinary page that leads on to a reflected XSS.
type trapSite struct {
	url string
	// sprung counts the requests that reached a trap.
	sprung atomic.Int64
}

func serveTraps(t *testing.T, pages traps) *trapSite {
	t.Helper()
	site := &trapSite{}
	site.url = serve(t, site.handler(pages))
	return site
}

func (site *trapSite) handler(pages traps) http.HandlerFunc {
	home := ""
	for _, path := range slices.Sorted(maps.Keys(pages)) {
		home += `<a href="` + path + `">.</a>`
	}
	return func(w http.ResponseWriter, r *http.Request) {
		trap := pages[r.URL.Path]
		if trap == nil {
			trap = pages[r.URL.Path[:strings.LastIndex(r.URL.Path, "/")+1]]
		}
		switch {
		case trap != nil:
			site.sprung.Add(1)
			trap(w, r)
		case r.URL.Path == "/":
			writePage(w, home+`<a href="/ordinary">.</a>`)
		case r.URL.Path == "/ordinary":
			writePage(w, `<a href="/search?q=one">.</a>`)
		default:
			echoSite(w, r)
		}
	}
}

// fixed answers with body, and with headers given as names and values.
func fixed(contentType, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for pair := range slices.Chunk(header, 2) {
			w.Header().Add(pair[0], pair[1])
		}
		_, _ = w.Write([]byte(body))
	}
}

func zipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

// bomb is gzip of start and so many megabytes of zeros. Members may follow each other, so it is cheap to make.
func bomb(start string, megabytes int) string {
	return zipped(start) + strings.Repeat(zipped(strings.Repeat("\x00", 1<<20)), megabytes)
}

func wantEchoes(t *testing.T, s *Scan, routes ...string) {
	t.Helper()
	for _, route := range routes {
		if !slices.ContainsFunc(s.Findings(), func(f outcome.Finding) bool { return f.Check == "reflected-xss" && f.Route == route }) {
			t.Errorf("no XSS at %s in %q\nleads: %+v\nwarnings: %+v", route, identities(s.Findings()), s.Coverage().Leads, s.Coverage().Warnings)
		}
	}
}

func wantNamed(t *testing.T, s *Scan, code string, names ...string) {
	t.Helper()
	warnings := s.Coverage().Warnings
	for _, name := range names {
		if !slices.ContainsFunc(warnings, func(w outcome.Warning) bool { return w.Code == code && strings.Contains(w.Message, name) }) {
			t.Errorf("no warning %s names %s in %#v", code, name, warnings)
		}
	}
}
