//go:build !race

package selfscan

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api"
	"assay/internal/transport/dashboard"
)

// frontHost is known only to the scanner's pretend resolver. On a loopback name, a scan
// would take the tracker and the webhook, which the API lists, for parts of the application.
const frontHost = "assay.example.com"

// front serves a target over HTTPS, and records how far each route was reached.
type front struct {
	*httptest.Server
	target

	mu       sync.Mutex
	requests int
	reached  reaches
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusWriter) reach() reach {
	switch {
	case w.status >= http.StatusBadRequest:
		return asked
	case strings.HasPrefix(w.Header().Get("Location"), "/sign-in") && w.Header().Get("Set-Cookie") == "":
		return asked
	}
	return served
}

// open starts a front. Plant, which may be nil, puts a flaw in it.
func (g target) open(t *testing.T, plant func(http.Handler) http.Handler) *front {
	handler := dashboard.Handler(g.Operator, api.Handler(g.Operator))
	if plant != nil {
		handler = plant(handler)
	}
	f := &front{target: g, reached: reaches{}}
	f.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if before, isRetest := strings.CutSuffix(r.URL.Path, "/retest"); isRetest {
			go g.withdrawRetest(r.Context(), path.Base(before))
		}
		answer := &statusWriter{w, http.StatusOK}
		handler.ServeHTTP(answer, r)
		f.mu.Lock()
		defer f.mu.Unlock()
		f.reached.note(r.Pattern, answer.reach())
		// By the target's clock, the scan keeps under the rates allowed to a stranger and to the sign-in form.
		if f.requests++; f.requests%100 == 0 || r.Pattern == "POST /sign-in" {
			g.Clock.Advance(time.Minute)
		}
	}))
	f.Config.ErrorLog = log.New(io.Discard, "", 0) // The scan offers old versions of TLS, and is refused.
	f.StartTLS()
	t.Cleanup(f.Close)
	f.URL = strings.Replace(f.URL, "127.0.0.1", frontHost, 1)
	return f
}

func (f *front) scanAs(first, second spec.Authentication) scan.Request {
	return scan.Request{
		Target: f.URL, Mode: spec.Standard, Writes: spec.WritesCareful, Limits: spec.Limits{RequestsPerSecond: 10_000},
		Authentication: &first, Identities: []spec.Identity{{Name: "second", Authentication: second}},
		TLS: spec.TLS{CAPEM: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.Certificate().Raw}))},
	}
}

// ofDashboard signs in by the form. The links that people are sent are given as a recording.
// Like ofAPI, it allows the writes that leave its users and their records in place.
func (f *front) ofDashboard() scan.Request {
	var entries []string
	for _, sent := range f.ann.sent {
		entries = append(entries, fmt.Sprintf(`{"request": {"method": "GET", "url": %q}}`, f.URL+sent))
	}
	request := f.scanAs(f.ann.byForm(), f.bob.byForm())
	request.AllowWrites = []string{
		"POST /scans/{id}/rescan", "POST /scans/{id}/writes", "POST /findings/{id}/triage", "POST /findings/{id}/retest",
		"POST /findings/{id}/ticket",
		"POST /reports/new", "POST /reports/{id}/shares", "POST /reports/schedules/new", "POST /reports/schedules/one/{id}/pause",
		"POST /reports/schedules/one/{id}/resume",
	}
	request.APIDescription = &spec.APIDescription{Content: fmt.Appendf(nil, `{"log": {"version": "1.2", "entries": [%s]}}`,
		strings.Join(entries, ","))}
	return request
}

func (f *front) ofAPI() scan.Request {
	request := f.scanAs(f.ann.byKey(), f.bob.byKey())
	request.Type, request.APIDescription = spec.API, &spec.APIDescription{URL: api.Prefix + "/openapi.json"}
	request.AllowWrites = []string{
		"POST /v1/targets", "POST /v1/targets/{id}/verify", "POST /v1/findings/{id}/retest", "POST /v1/findings/{id}/ticket", "POST /v1/reports",
		"GET /v1/reports/{id}/share", "POST /v1/reports/{id}/share", "POST /v1/scans/{id}/webhooks", "POST /v1/integrations/trackers",
	}
	return request
}
