package acceptance_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// changesIn lists a scan's changes, but for classes and for flaws other than reflected ones.
func changesIn(user harness.User, scanID string) (_ wire.ScanChanges, lines []string) {
	c := harness.Data[wire.ScanChanges](user.Get("/scans/" + scanID + "/changes"))
	for kind, flaws := range map[string][]wire.Finding{"new": c.NewFlaws, "fixed": c.FixedFlaws, "back": c.BackFlaws} {
		for _, f := range flaws {
			if f.Check == "reflected-xss" {
				lines = append(lines, kind+" "+f.Endpoint.Path)
			}
		}
	}
	for kind, routes := range map[string][]scan.ChangedRoute{"appeared": c.AppearedRoutes, "gone": c.GoneRoutes, "lost": c.LostRoutes} {
		for _, route := range routes {
			lines = append(lines, kind+" "+route.Path)
		}
	}
	for _, cell := range c.OpenedAccess {
		lines = append(lines, "opened "+cell.Path+" to "+cell.User)
	}
	slices.Sort(lines)
	return c, lines
}

func expectChanges(user harness.User, request scan.Request, want ...string) wire.ScanChanges {
	user.T.Helper()
	changes, got := changesIn(user, user.Scan(request))
	if !slices.Equal(got, want) {
		user.T.Errorf("the changes are %q, want %q", got, want)
	}
	return changes
}

func TestAScanShowsTheFlawsAndRoutesThatChanged(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user := harness.Start(t).NewUser()
	site := harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}, Unlinked: []string{"b"}})
	whole, narrow := site.Scan("shop"), site.Scan("shop")
	narrow.Scope.Exclude = []string{"/a"}

	first := expectChanges(user, whole, "new /a")
	site.Set(harness.Leaks{Echo: []string{"b"}})
	if second := expectChanges(user, whole, "appeared /b", "fixed /a", "new /b"); second.PreviousScanID != first.ScanID {
		t.Errorf("it is compared with %q", second.PreviousScanID)
	}
	site.Set(harness.Leaks{Echo: []string{"a", "b"}})
	expectChanges(user, whole, "back /a")
	expectChanges(user, narrow, "lost /a")
	expectChanges(user, whole)
	expectChanges(user, narrow, "lost /a")
	site.Set(harness.Leaks{Echo: []string{"b"}})
	expectChanges(user, whole, "fixed /a")

	fewer := site.Scan("shop")
	fewer.Checks.Exclude = []string{"sql_injection"}
	if lost := expectChanges(user, fewer).LostClasses; len(lost) != 1 || lost[0].Name != "sql_injection" {
		t.Errorf("the lost classes are %+v", lost)
	}
	dry := site.Scan("shop")
	dry.DryRun = true
	user.Get("/scans/"+user.Scan(dry)+"/changes").Refused(400, problem.InvalidState, "dry run")
	preview := harness.NewLeakySite(t, harness.Leaks{Echo: []string{"b"}, Unlinked: []string{"a"}})
	expectChanges(user, preview.Scan("shop"), "gone /a")
}

func TestAScanShowsTheAccessThatOpenedAndWhatALostLoginHides(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var open atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch member := strings.HasSuffix(r.Header.Get("Authorization"), "ann-0123456789"); {
		case r.URL.Path == "/" && member:
			fmt.Fprint(w, `<h1>Welcome back, Ann</h1><p>Your desk is as you left it.</p><a href="/payroll">Payroll</a>`)
		case r.URL.Path == "/":
			fmt.Fprint(w, `<h1>The office</h1><p>Visitors report to the front desk.</p>`)
		case r.URL.Path != "/payroll":
			http.NotFound(w, r)
		case member || open.Load():
			fmt.Fprint(w, `<h1>Payroll</h1><p>Wages are paid on the last Friday.</p><p>The bonus pool is closed this year.</p>`)
		default:
			http.Error(w, "Sign in", http.StatusUnauthorized)
		}
	}))
	defer site.Close()
	service := harness.Start(t)
	user := service.NewUser()
	onPage := func(c wire.ScanChanges, words string) {
		t.Helper()
		if page := signedIn(t, service, user).Get("/scans/" + c.ScanID + "/changes"); !strings.Contains(page.Body, words) {
			t.Errorf("the page lacks %q: %s", words, page.Body)
		}
	}
	stranger := scan.Request{Target: site.URL, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 5000}}
	member := stranger
	member.Authentication = &spec.Authentication{Type: spec.AuthBearer, Token: "ann-0123456789"}

	expectChanges(user, member)
	open.Store(true)
	onPage(expectChanges(user, member, "opened /payroll to anonymous"), "Same content")
	open.Store(false)
	expectChanges(user, member)
	onPage(expectChanges(user, stranger, "lost /payroll"), "had no such login")
}

func TestAScanShowsTheInputsThatItNoLongerTested(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var refuses atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch {
		case r.URL.Path == "/":
			fmt.Fprint(w, `<h1>The library</h1><form method="post" action="/find" role="search"><input type="search" name="q"></form>`)
		case r.URL.Path != "/find":
			http.NotFound(w, r)
		case refuses.Load():
			http.Error(w, "Invalid request", http.StatusBadRequest)
		default:
			fmt.Fprintf(w, "<h1>Results</h1><p>No book matches %s</p>", html.EscapeString(r.FormValue("q")))
		}
	}))
	defer site.Close()
	service := harness.Start(t)
	user, request := service.NewUser(), scan.Request{Target: site.URL, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 5000}}
	user.Scan(request)
	refuses.Store(true)
	c := expectChanges(user, request)
	isSearch := func(lost scan.LostInput) bool {
		return lost.Path == "/find" && lost.Input.Name == "q" && lost.Reason != ""
	}
	page := signedIn(t, service, user).Get("/scans/" + c.ScanID + "/changes")
	if !slices.ContainsFunc(c.LostInputs, isSearch) || !strings.Contains(page.Body, "Coverage lost: inputs") {
		t.Errorf("the lost inputs are %+v, and the page answers %d", c.LostInputs, page.Status)
	}
}
