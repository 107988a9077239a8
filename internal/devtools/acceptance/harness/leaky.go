package harness

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/domain/scan"
	"assay/internal/scanmodel/spec"
)

// Leaks says which of a leaky site's pages, a and b, are flawed or have no link.
type Leaks struct{ Echo, Framed, Unlinked []string }

// LeakySite is a site of three pages whose flaws can come back, and can move.
type LeakySite struct {
	URL   string
	leaks atomic.Pointer[Leaks]
}

// NewLeakySite starts one for a test.
func NewLeakySite(t testing.TB, leaks Leaks) *LeakySite {
	site := &LeakySite{}
	site.Set(leaks)
	server := httptest.NewServer(http.HandlerFunc(site.serve))
	t.Cleanup(server.Close)
	site.URL = server.URL
	return site
}

// Set replaces the site's flaws.
func (s *LeakySite) Set(leaks Leaks) { s.leaks.Store(&leaks) }

// Scan asks for a quick scan of the site as part of an application.
func (s *LeakySite) Scan(application string) scan.Request {
	return scan.Request{Target: s.URL, Application: application, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 5000}}
}

func (s *LeakySite) serve(w http.ResponseWriter, r *http.Request) {
	leaks, page, pages := s.leaks.Load(), strings.TrimPrefix(r.URL.Path, "/"), []string{"a", "b"}
	if page != "" && !slices.Contains(pages, page) {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'")
	if !slices.Contains(leaks.Framed, page) {
		w.Header().Set("X-Frame-Options", "DENY")
	}
	query := r.URL.Query().Get("q")
	if !slices.Contains(leaks.Echo, page) {
		query = html.EscapeString(query)
	}
	fmt.Fprintf(w, `<h1>The shelf %s</h1><p>Open every day.</p><p>Books of all kinds.</p><p>You asked for %s</p><a href="/">Home</a>`,
		page, query)
	for _, other := range pages {
		if page == "" && !slices.Contains(leaks.Unlinked, other) {
			fmt.Fprintf(w, `<a href="/%s?q=poems">Shelf</a>`, other)
		}
	}
}
