package scanner

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
)

func TestDiscoveryGetsWhatValidationWillNotNeed(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	cfg := standard(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			for i := range 40 {
				writePage(w, fmt.Sprintf(`<a href="/shelf%d?a=one&b=one&c=one&d=one&e=one&f=one&g=one&h=one&i=one&j=one">Shelf</a>`, i))
			}
		case strings.HasPrefix(r.URL.Path, "/shelf"):
			writePage(w, "<p>"+html.EscapeString(r.URL.RawQuery))
		default:
			http.NotFound(w, r)
		}
	}))
	// The time is so ample that only the requests can run out.
	cfg.Limits.MaxRequests, cfg.Limits.MaxDurationSeconds = 6000, 100_000
	s := scan(t, cfg)
	wantWarning(t, s, "budget_spent", true, "Raise")
	if used := s.target.Gate.Requests(); used < 5000 || used > 6000 || !found(s, "csp") || len(s.Coverage().Leads) > 0 {
		t.Errorf("%d requests, findings %v, leads %v", used, identities(s.Findings()), s.Coverage().Leads)
	}
}

func TestEveryScreenHasAnInputTestedBeforeAnyHasASecond(t *testing.T) {
	t.Parallel()
	var last atomic.Value
	s := open(t, standard(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			// The first screen has a template for each of its inputs, and is found before the second.
			for _, address := range []string{"/list?colour=one", "/list?shelf=one", "/list?size=one", "/more"} {
				writePage(w, `<a href="`+address+`">Open</a>`)
			}
		case "/more":
			writePage(w, `<a href="/report?year=one&owner=one">Report</a>`)
		case "/list", "/report":
			writePage(w, "<p>Nothing")
			if probed, _, quoted := strings.Cut(r.URL.String(), "=one%27%22"); quoted {
				last.Store(probed)
			}
		default:
			http.NotFound(w, r)
		}
	})), nil)
	if err := runPhases(t, s, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	var order []string
	for _, unit := range s.discovery.Pending() {
		last.Store("")
		if _, err := unit.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
		if path, _ := last.Load().(string); path != "" {
			order = append(order, path)
		}
	}
	if !slices.Equal(order, []string{"/list?colour", "/report?year", "/list?shelf", "/report?year=one&owner", "/list?size"}) {
		t.Errorf("tested in the order %q", order)
	}
}
