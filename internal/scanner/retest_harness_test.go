package scanner

import (
	"encoding/json"
	"html"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// earlierOf keys findings by identity, and passes them through JSON as a file would.
func earlierOf(t *testing.T, s *Scan, checkID string) []outcome.Earlier {
	t.Helper()
	var earlier, read []outcome.Earlier
	for _, f := range s.Findings() {
		if checkID == "" || f.Check == checkID {
			earlier = append(earlier, outcome.Earlier{Key: identities([]outcome.Finding{f})[0], Replayable: f.Replayable()})
		}
	}
	data, err := json.Marshal(earlier)
	if err != nil || json.Unmarshal(data, &read) != nil || len(read) == 0 {
		t.Fatalf("no %q finding to recall (%v) among %v", checkID, err, identities(s.Findings()))
	}
	return read
}

func replayed(t *testing.T, cfg spec.Scan, earlier []outcome.Earlier) []outcome.Retest {
	t.Helper()
	results, err := Replay(t.Context(), cfg, loopbackEnv(), earlier, 1)
	if err != nil || len(results) != len(earlier) {
		t.Fatalf("%d results for %d findings: %v", len(results), len(earlier), err)
	}
	return results
}

// beforeValidation runs a scan up to its last phase.
func beforeValidation(t *testing.T, cfg spec.Scan) *Scan {
	t.Helper()
	s := open(t, cfg, nil)
	if err := runPhases(t, s, spec.Reconnaissance, spec.Discovery); err != nil {
		t.Fatal(err)
	}
	return s
}

func rescan(t *testing.T, cfg spec.Scan, earlier []outcome.Earlier) *Scan {
	t.Helper()
	s := beforeValidation(t, cfg)
	s.Recall(earlier)
	if got := len(finish(t, s).Retests()); got != len(earlier) {
		t.Fatalf("%d results for %d findings", got, len(earlier))
	}
	return s
}

func wantResults(t *testing.T, results []outcome.Retest, want outcome.Result, reason string) {
	t.Helper()
	if len(results) == 0 {
		t.Error("no results")
	}
	for _, r := range results {
		if r.Result != want || r.Reason == "" || !strings.Contains(r.Reason, reason) {
			t.Errorf("%s is %s (%s), want %s (%s)", r.Key, r.Result, r.Reason, want, reason)
		}
	}
}

// changing serves first, until the function that it returns names another handler.
func changing(t *testing.T, first http.HandlerFunc) (string, func(http.HandlerFunc)) {
	t.Helper()
	var current atomic.Value
	current.Store(first)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) { current.Load().(http.HandlerFunc)(w, r) })
	return address, func(next http.HandlerFunc) { current.Store(next) }
}

const memberToken = "the-member-token"

func withToken(target, token string) spec.Scan {
	cfg := config(target)
	cfg.Authentication = &spec.Authentication{Type: spec.AuthBearer, Token: token}
	return cfg
}

// shop has a reflected XSS at /search.
type shop struct {
	mended, unlinked, withdrawn bool
	// strangers, if set, answers visitors without memberToken at /search and /account.
	strangers http.HandlerFunc
}

func shopPage(w http.ResponseWriter, body string) {
	writePage(w,
		`<title>Seeds and bulbs</title><nav><a href="/">Front</a><a href="/about">About us</a><a href="/account">Yours</a></nav>`+body)
}

func (s shop) serve(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case s.strangers != nil && (path == "/search" || path == "/account") && r.Header.Get("Authorization") != "Bearer "+memberToken:
		s.strangers(w, r)
	case path == "/" && s.unlinked:
		shopPage(w, `<h1>Welcome in</h1>`)
	case path == "/":
		shopPage(w, `<h1>Welcome in</h1><a href="/search?q=tulip">Find a plant</a>`)
	case path == "/about":
		shopPage(w, `<h1>Our nursery</h1>`)
	case path == "/account":
		shopPage(w, `<h1>Your orders</h1>`)
	case path != "/search" || s.withdrawn || (s.unlinked && r.URL.RawQuery == ""):
		http.NotFound(w, r)
	case s.mended:
		shopPage(w, "<h1>Plants found</h1><p>"+html.EscapeString(r.FormValue("q"))+"</p>")
	default:
		shopPage(w, "<h1>Plants found</h1><p>"+r.FormValue("q")+"</p>")
	}
}

// except serves one path with a handler of its own.
func except(path string, there, elsewhere http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == path {
			there(w, r)
		} else {
			elsewhere(w, r)
		}
	}
}

func answering(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func showing(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { writePage(w, body) }
}
