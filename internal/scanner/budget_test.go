package scanner

import (
	"fmt"
	"html"
	"net/http"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
)

func TestDiscoveryGetsWhatValidationWillNotNeed(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	cfg := standard(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			writePage(w, `<a href="/search?q=one">Search</a>`)
			for i := range 40 {
				writePage(w, fmt.Sprintf(`<a href="/shelf%d?a=one&b=one&c=one&d=one&e=one&f=one&g=one&h=one&i=one&j=one">Shelf</a>`, i))
			}
		case strings.HasPrefix(r.URL.Path, "/shelf"):
			writePage(w, "<p>"+html.EscapeString(r.URL.RawQuery))
		default:
			echoSite(w, r)
		}
	}))
	// The time is so ample that only the requests can run out.
	cfg.Limits.MaxRequests, cfg.Limits.MaxDurationSeconds = 6000, 100_000
	s := scan(t, cfg)
	wantWarning(t, s, "budget_spent", true, "Raise")
	if used := s.target.Gate.Requests(); used < 5000 || used > 6000 || !found(s, "reflected-xss") || len(s.Coverage().Leads) > 0 {
		t.Errorf("%d requests, findings %v, leads %v", used, identities(s.Findings()), s.Coverage().Leads)
	}
	// Every route has had its first input tested, although most have had no last.
	for _, row := range s.Inputs() {
		if (row.Input.Name == "a" && row.Status == outcome.InputNotReached) || (row.Input.Name == "j" && row.Status == outcome.InputTested) {
			t.Errorf("%s %s is %s", row.Path, row.Input.Name, row.Status)
		}
	}
}
