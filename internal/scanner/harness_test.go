package scanner

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// loopbackEnv dials nothing but loopback, whatever a page links to.
func loopbackEnv() Env {
	return Env{Version: "test", Patience: 300 * time.Millisecond, Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		if !strings.HasPrefix(address, "127.0.0.1:") {
			return nil, fmt.Errorf("test dialer: %s is not loopback", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
}

func config(target string) spec.Scan {
	return spec.Scan{
		ID: "scan_test", Target: target, Mode: spec.Quick, Type: spec.Web, Writes: spec.WritesCareful,
		Limits: spec.Limits{RequestsPerSecond: 10_000, MaxRequests: 20_000, MaxDurationSeconds: 300},
	}
}

func open(t *testing.T, cfg spec.Scan, checkpoint []byte) *Scan {
	t.Helper()
	s, err := Open(cfg, loopbackEnv(), checkpoint, Spent{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func runPhases(t *testing.T, s *Scan, phases ...spec.Phase) error {
	t.Helper()
	for _, phase := range phases {
		done, err := s.Run(t.Context(), phase, time.Now().Add(time.Hour))
		if err != nil {
			return err
		}
		if !done {
			t.Fatalf("%s yielded before its time", phase)
		}
	}
	return nil
}

func finish(t *testing.T, s *Scan) *Scan {
	t.Helper()
	if err := runPhases(t, s, spec.Phases...); err != nil {
		t.Fatal(err)
	}
	return s
}

func scan(t *testing.T, cfg spec.Scan) *Scan {
	t.Helper()
	return finish(t, open(t, cfg, nil))
}

func startPractice(t *testing.T, options bookshop.Options) *bookshop.Site {
	t.Helper()
	site, err := bookshop.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return site
}

func asMember(site *bookshop.Site) spec.Scan {
	cfg := config(site.URL)
	cfg.AllowWrites = bookshop.AllowWrites()
	cfg.Authentication = &spec.Authentication{Type: spec.AuthCookie, Value: site.Cookie}
	return cfg
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func writePage(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "text/html")
	_, _ = io.WriteString(w, body)
}

// echoSite has one reflected XSS, at /search.
func echoSite(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/":
		writePage(w, `<a href="/search?q=one">search</a>`)
	case "/search":
		writePage(w, "<p>"+r.FormValue("q")+"</p>")
	default:
		http.NotFound(w, r)
	}
}

func identities(findings []outcome.Finding) []string {
	var ids []string
	for _, f := range findings {
		ids = append(ids, strings.Join([]string{f.Check, f.Method, f.Route, f.Input.In, f.Input.Name}, " "))
	}
	slices.Sort(ids)
	return ids
}

func expected(keep func(bookshop.Flaw) bool) []string {
	var ids []string
	for _, f := range bookshop.Expected() {
		if keep(f) {
			ids = append(ids, strings.Join([]string{f.Check, f.Method, f.Route, f.In, f.Parameter}, " "))
		}
	}
	slices.Sort(ids)
	return ids
}

func everyFlaw(bookshop.Flaw) bool { return true }

func wantFindings(t *testing.T, s *Scan, want []string) {
	t.Helper()
	if got := identities(s.Findings()); !slices.Equal(got, want) {
		t.Errorf("findings:\n%s\n\nwant:\n%s\n\nleads: %+v", strings.Join(got, "\n"), strings.Join(want, "\n"), s.Coverage().Leads)
	}
}

func found(s *Scan, checkID string) bool {
	return slices.ContainsFunc(s.Findings(), func(f outcome.Finding) bool { return f.Check == checkID })
}

func wantComplete(t *testing.T, s *Scan) {
	t.Helper()
	for _, w := range s.Coverage().Warnings {
		if w.Incomplete {
			t.Errorf("the scan is incomplete: %s", w)
		}
	}
}

func wantWarning(t *testing.T, s *Scan, code string, incomplete bool, remedy string) {
	t.Helper()
	warnings := s.Coverage().Warnings
	if !slices.ContainsFunc(warnings, func(w outcome.Warning) bool {
		return w.Code == code && w.Incomplete == incomplete && strings.Contains(w.Remedy, remedy)
	}) {
		t.Errorf("no warning %s (incomplete: %t) with remedy %q in %#v", code, incomplete, remedy, warnings)
	}
}

func wantClass(t *testing.T, s *Scan, name string, status outcome.ClassStatus) {
	t.Helper()
	classes := s.Coverage().Classes
	i := slices.IndexFunc(classes, func(class outcome.Class) bool { return class.Name == name })
	if i < 0 || classes[i].Status != status || (classes[i].Reason == "") != (status == outcome.Tested) {
		t.Errorf("class %s is not %s with a fitting reason: %+v", name, status, classes)
	}
}
