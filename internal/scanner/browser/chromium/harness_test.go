package chromium_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/platform/netguard/nettest"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/gate"
)

const marker = "assay0a1b2c"

func TestMain(m *testing.M) {
	defer browsertest.Keep()()
	m.Run()
}

// hit is a request as a site saw it.
type hit struct {
	line, body string
	header     http.Header
}

// site is a loopback server that logs what it is asked. Unknown paths answer "{}".
type site struct {
	*httptest.Server
	*http.ServeMux
	mu   sync.Mutex
	hits []hit
}

func newSite(t testing.TB, pages map[string]string) *site {
	s := unstartedSite(t, pages)
	s.Start()
	return s
}

func unstartedSite(t testing.TB, pages map[string]string) *site {
	s := &site{ServeMux: http.NewServeMux()}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		s.mu.Lock()
		s.hits = append(s.hits, hit{r.Method + " " + r.RequestURI, string(body), r.Header})
		s.mu.Unlock()
		if _, pattern := s.Handler(r); pattern != "" {
			s.ServeHTTP(w, r)
			return
		}
		page, known := pages[r.URL.Path]
		switch {
		case strings.HasSuffix(r.URL.Path, ".js"):
			w.Header().Set("Content-Type", "text/javascript")
		case known:
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
		}
		fmt.Fprint(w, cmp.Or(page, "{}"))
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) seen(prefix string) []hit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.hits), func(h hit) bool { return !strings.HasPrefix(h.line, prefix) })
}

func (s *site) lines() []string {
	var lines []string
	for _, h := range s.seen("") {
		lines = append(lines, h.line)
	}
	return lines
}

func (s *site) wantSeen(t *testing.T, prefixes ...string) {
	t.Helper()
	for _, prefix := range prefixes {
		if len(s.seen(prefix)) == 0 {
			t.Errorf("the site did not see %s; it saw %q", prefix, s.lines())
		}
	}
}

func (s *site) wantUnseen(t *testing.T, prefixes ...string) {
	t.Helper()
	for _, prefix := range prefixes {
		for _, h := range s.seen(prefix) {
			t.Errorf("the site saw %s", h.line)
		}
	}
}

func scanOf(target string) spec.Scan {
	return spec.Scan{ID: "scan_1", Target: target, Writes: spec.WritesCareful, Limits: spec.Limits{RequestsPerSecond: 1000, MaxRequests: 1000}}
}

// newGate gives a gate whose dialers connect to nothing but loopback.
func newGate(t testing.TB, cfg spec.Scan) *gate.Gate {
	return gateWith(t, cfg, new(nettest.World), new(nettest.World))
}

func gateWith(t testing.TB, cfg spec.Scan, own, assets *nettest.World) *gate.Gate {
	t.Helper()
	g, err := gate.New(cfg, gate.Options{Dial: own.DialContext, DialAssets: assets.DialContext})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func opening(address string, then ...browser.Action) browser.Job {
	return browser.Job{Marker: marker, Actions: append([]browser.Action{{Open: &browser.Open{URL: address}}}, then...)}
}

func exploring(address string, skip ...uint64) browser.Job {
	return opening(address, browser.Action{Explore: &browser.Explore{MaxControls: 60, Skip: skip}})
}

// attempt runs a job that may fall short.
func attempt(t testing.TB, g *gate.Gate, job browser.Job) browser.Result {
	t.Helper()
	result, err := browsertest.Chromium(t).Run(t.Context(), g, job)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func run(t testing.TB, g *gate.Gate, job browser.Job) browser.Result {
	t.Helper()
	result := attempt(t, g, job)
	if result.Failure != "" {
		t.Fatalf("the job fell short: %s", result.Failure)
	}
	return result
}

func wantRequest(t *testing.T, result browser.Result, method, address string) browser.Request {
	t.Helper()
	i := slices.IndexFunc(result.Requests, func(r browser.Request) bool { return r.Method == method && r.URL == address })
	if i < 0 {
		t.Fatalf("the result lacks %s %s: %+v", method, address, result.Requests)
	}
	return result.Requests[i]
}

func wantText(t *testing.T, result browser.Result, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !slices.ContainsFunc(result.Pages, func(p browser.Page) bool { return strings.Contains(p.HTML, text) }) {
			t.Errorf("no page holds %q: %+v", text, result.Pages)
		}
	}
}
