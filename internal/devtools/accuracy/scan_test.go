//go:build !race

package accuracy

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner"
	"assay/internal/scanner/browser/browsertest"
)

// bench serves either twin of a lab at one address.
type bench struct {
	t    *testing.T
	lab  lab.Lab
	site atomic.Pointer[http.Handler]
	tls  atomic.Pointer[tls.Config]
	cfg  spec.Scan
	env  scanner.Env
}

func newBench(t *testing.T, l lab.Lab) *bench {
	t.Helper()
	b := &bench{t: t, lab: l}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*b.site.Load()).ServeHTTP(w, r) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if l.TLS != nil {
		server.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return b.tls.Load(), nil }}
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	b.cfg = standardScan(server.URL)
	b.cfg.TLS.Insecure = l.TLS != nil
	if l.Configure != nil {
		l.Configure(&b.cfg)
	}
	callback := lab.NewCallback()
	t.Cleanup(callback.Close)
	b.env = scanner.Env{Callback: callback, Dial: lab.DialOnly(server.Listener.Addr().String())}
	if l.Browser {
		b.env.Browser = browsertest.Chromium(t)
	}
	return b
}

func (b *bench) serve(flawed bool) {
	options := lab.Options{Flawed: flawed, Damage: func(what string) { b.t.Errorf("damage: %s", what) }}
	b.site.Store(new(b.lab.New(options)))
	if b.lab.TLS != nil {
		config, err := b.lab.TLS(options)
		if err != nil {
			b.t.Fatal(err)
		}
		b.tls.Store(config)
	}
}

func standardScan(origin string) spec.Scan {
	return spec.Scan{
		ID: "scan_accuracy", Target: origin + "/", Mode: spec.Standard, Type: spec.Web, Writes: spec.WritesCareful,
		Limits: spec.Limits{RequestsPerSecond: 10_000},
	}
}

func scan(t *testing.T, cfg spec.Scan, env scanner.Env) []outcome.Finding {
	t.Helper()
	s, err := scanner.Open(cfg, env, nil, scanner.Spent{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for _, phase := range spec.Phases {
		if _, err := s.Run(t.Context(), phase, time.Now().Add(time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	coverage := s.Coverage()
	for _, w := range coverage.Warnings {
		if w.Incomplete {
			t.Errorf("the scan is incomplete: %s", w)
		}
	}
	t.Logf("%d requests; leads: %+v", coverage.Requests, coverage.Leads)
	return s.Findings()
}

func (b *bench) replay(findings []outcome.Finding) []outcome.Retest {
	b.t.Helper()
	earlier := make([]outcome.Earlier, len(findings))
	for i, f := range findings {
		earlier[i].Replayable = f.Replayable()
	}
	results, err := scanner.Replay(b.t.Context(), b.cfg, b.env, earlier, 1)
	if err != nil {
		b.t.Fatal(err)
	}
	return results
}
