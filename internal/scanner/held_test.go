package scanner

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// formsSite echoes what each of its forms is given, and notes every request.
type formsSite struct {
	mu       sync.Mutex
	requests []string
}

func (s *formsSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r.Method+" "+r.URL.String())
	switch r.URL.Path {
	case "/":
		writePage(w, `<meta charset=utf-8><a href="/page?v=1">.</a>
			<form method=post action=/a><input name=v><button>Search</button></form>
			<form method=post action=/b><input name=v><input type=hidden name=csrf value=0a1b2c3d4e5f><button>Produkte suchen</button></form>
			<form method=post action=/orders/7/step><input name=v><button>Zorch</button></form>`)
	case "/a", "/b", "/orders/7/step":
		writePage(w, "<p>"+r.FormValue("v"))
	case "/page":
		writePage(w, "<p>"+html.EscapeString(r.FormValue("v")))
	default:
		http.NotFound(w, r)
	}
}

func echoed(s *Scan) []outcome.Finding {
	return slices.DeleteFunc(s.Findings(), func(f outcome.Finding) bool { return f.Check != "reflected-xss" })
}

func TestAHeldRouteIsListedWithWhatLiftsItAndItsProofWaitsForThat(t *testing.T) {
	const allowance = "POST /orders/{id}/step"
	cfg := config(serve(t, new(formsSite).ServeHTTP))
	s := scan(t, cfg)
	if got := identities(echoed(s)); !slices.Equal(got, []string{"reflected-xss POST /a form v", "reflected-xss POST /b form v"}) {
		t.Errorf("by default found %q", got)
	}
	isListed := slices.ContainsFunc(s.Endpoints(), func(e outcome.Endpoint) bool {
		return e.AllowWrite == allowance && e.Effect == outcome.Change
	})
	if blocked := s.Coverage().Blocked; len(blocked) != 1 || blocked[0].AllowWrite != allowance || !isListed {
		t.Fatalf("held %+v of %+v", blocked, s.Endpoints())
	}
	wantClass(t, s, "reflected_xss", outcome.Partial)
	wantComplete(t, s)

	allowed := cfg
	allowed.AllowWrites = []string{allowance}
	s = scan(t, allowed)
	flaws := slices.DeleteFunc(echoed(s), func(f outcome.Finding) bool { return f.Route != "/orders/{id}/step" })
	if left := s.Coverage().Records.Left; len(flaws) != 1 || len(left) != 1 || !strings.HasSuffix(left[0].URL, "/orders/7/step") {
		t.Fatalf("once allowed, found %q and left %+v", identities(s.Findings()), left)
	}
	wantClass(t, s, "reflected_xss", outcome.Tested)

	results, err := Replay(t.Context(), cfg, loopbackEnv(), []outcome.Earlier{{Replayable: flaws[0].Replayable()}}, 1)
	if err != nil || results[0].Result != outcome.Inconclusive || !strings.Contains(results[0].Reason, allowance) {
		t.Errorf("the held proof gave %+v, %v", results, err)
	}
}

func TestADryRunOnlyReadsAndSaysWhatAScanWouldDo(t *testing.T) {
	site := new(formsSite)
	cfg := config(serve(t, site.ServeHTTP))
	cfg.DryRun = true
	s := scan(t, cfg)
	if slices.Sort(site.requests); !slices.Equal(slices.Compact(site.requests),
		[]string{"GET /", "GET /page?v=1", "GET /robots.txt", "GET /sitemap.xml"}) {
		t.Errorf("sent %q", site.requests)
	}
	coverage := s.Coverage()
	var would []string
	for _, w := range coverage.WouldSend {
		would = append(would, fmt.Sprint(w.Effect, " ", strings.TrimPrefix(w.URL, cfg.Target)))
	}
	tested := slices.ContainsFunc(coverage.Classes, func(c outcome.Class) bool { return c.Status != outcome.Skipped })
	if !slices.Equal(would, []string{"query /a", "query /b"}) || len(coverage.Blocked) != 1 ||
		len(s.Findings())+len(coverage.Writes) > 0 || tested {
		t.Errorf("it would send %q; coverage %+v", would, coverage)
	}
}

func TestTheLogHasEveryRequestAcrossStepsAndNoSecret(t *testing.T) {
	site := new(formsSite)
	cfg := config(serve(t, site.ServeHTTP) + "/?key=secret-value-1234")
	cfg.Authentication = &spec.Authentication{Type: spec.AuthBearer, Token: "secret-value-1234"}
	first := open(t, cfg, nil)
	if err := runPhases(t, first, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	checkpoint, _ := first.Checkpoint()
	log := finish(t, open(t, cfg, checkpoint)).RequestLog()
	if len(log.Entries) != len(site.requests) || log.OmittedReads != 0 {
		t.Errorf("%d entries for %d requests", len(log.Entries), len(site.requests))
	}
	shown, _ := json.Marshal(log)
	if strings.Contains(string(shown), "secret-value-1234") || strings.Contains(string(shown), "0a1b2c3d4e5f") ||
		!strings.Contains(string(shown), "csrf=[REDACTED]") {
		t.Errorf("the log is %.2000s", shown)
	}
}
