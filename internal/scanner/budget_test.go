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
	"assay/internal/scanmodel/outcome"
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

func TestHeadersThatAPageDoesNotReadShareOneScreening(t *testing.T) {
	t.Parallel()
	var unread atomic.Int64
	s := scan(t, standard(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			writePage(w, `<a href="/plain">Plain</a><a href="/visitor">Visitor</a>`)
		case "/plain":
			if strings.Contains(r.UserAgent()+r.Referer()+r.Header.Get("X-Forwarded-For"), `'"assay`) {
				unread.Add(1)
			}
			writePage(w, "<p>Plain")
		case "/visitor":
			writePage(w, "<p>You are "+r.Header.Get("X-Forwarded-For"))
		default:
			http.NotFound(w, r)
		}
	})))
	if got := xssIn(s); !slices.Equal(got, []string{"/visitor X-Forwarded-For"}) || unread.Load() != 1 {
		t.Errorf("found %q, with %d screenings of the plain page", got, unread.Load())
	}
	for _, row := range s.Inputs() {
		if row.Path == "/plain" && row.Status != outcome.InputTested {
			t.Errorf("%s is %s: %s", row.Input.Name, row.Status, row.Reason)
		}
	}
}

func TestAFailingGuessIsRefusedAndAFailingLinkAlsoMakesTheScanIncomplete(t *testing.T) {
	t.Parallel()
	for markup, incomplete := range map[string]bool{`<script>path = "/report?kind=un"</script>`: false,
		`<a href="/report?kind=un">Go</a>`: true} {
		s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/":
				writePage(w, markup+`<a href="/search?q=one">Search</a>`)
			case "/report":
				http.Error(w, "No", http.StatusBadRequest)
			default:
				echoSite(w, r)
			}
		})))
		isRefused := func(row outcome.InputCoverage) bool {
			return row.Input.Name == "kind" && row.Status == outcome.InputRefused
		}
		got := slices.ContainsFunc(s.Coverage().Warnings, func(w outcome.Warning) bool { return w.Incomplete })
		if got != incomplete || !slices.ContainsFunc(s.Inputs(), isRefused) {
			t.Errorf("%s: warnings %v, ledger %+v", markup, s.Coverage().Warnings, s.Inputs())
		}
	}
}
