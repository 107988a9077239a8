package access_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner"
)

// bench serves one request at a time, from a site that a test may replace.
type bench struct {
	t   *testing.T
	cfg spec.Scan
	env scanner.Env

	mu   sync.Mutex
	site http.Handler
}

func newBench(t *testing.T, checks ...string) *bench {
	t.Helper()
	slow.Test(t)
	b := &bench{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.site.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	b.cfg = spec.Scan{
		ID: "scan_access", Target: server.URL + "/", Mode: spec.Quick, Type: spec.Web, Writes: spec.WritesCareful,
		Limits: spec.Limits{RequestsPerSecond: 10_000},
	}
	b.cfg.Checks.Include = checks
	b.env.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != server.Listener.Addr().String() {
			return nil, errors.New("not the site under test")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	return b
}

func (b *bench) serve(site http.Handler) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.site = site
}

// scan expects exactly these findings, each as its check, method, route and any member that was sent.
func (b *bench) scan(want ...string) []outcome.Finding {
	b.t.Helper()
	s, err := scanner.Open(b.cfg, b.env, nil, scanner.Spent{})
	if err != nil {
		b.t.Fatal(err)
	}
	defer s.Close()
	for _, phase := range spec.Phases {
		if _, err := s.Run(b.t.Context(), phase, time.Now().Add(time.Hour)); err != nil {
			b.t.Fatal(err)
		}
	}
	var got []string
	for _, f := range s.Findings() {
		got = append(got, nameOf(f))
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		b.t.Errorf("findings:\n%s\n\nwant:\n%s\n\nleads: %+v", strings.Join(got, "\n"), strings.Join(want, "\n"), s.Coverage().Leads)
	}
	return s.Findings()
}

func nameOf(f outcome.Finding) string {
	name := f.Check + " " + f.Method + " " + f.Route
	if f.Input.In == "json" || f.Input.In == "form" && f.Check == "mass-assignment" {
		name += " " + f.Input.Name
	}
	return name
}

// replay tries each proof alone, as a retest does.
func (b *bench) replay(findings []outcome.Finding, want outcome.Result) {
	b.t.Helper()
	for _, f := range findings {
		results, err := scanner.Replay(b.t.Context(), b.cfg, b.env, []outcome.Earlier{{Replayable: f.Replayable()}}, 1)
		if err != nil || results[0].Result != want {
			b.t.Errorf("%s replays as %+v (error %v), want %s", nameOf(f), results, err, want)
		}
	}
}

// verify scans a flawed site and its sound twin, and replays the first's proofs on both.
func (b *bench) verify(site func(flawed bool) http.Handler, want ...string) []outcome.Finding {
	b.t.Helper()
	b.serve(site(true))
	findings := b.scan(want...)
	b.replay(findings, outcome.Vulnerable)
	b.serve(site(false))
	b.replay(findings, outcome.Fixed)
	b.scan()
	return findings
}
