//go:build !race

package selfscan

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

// neverSent matches the reasons of the writes that no allow_writes lifts.
var neverSent = regexp.MustCompile(`^it looks like |^it asks for a password`)

// run is a scan of a front, by an account of another instance that may scan nothing else.
type run struct {
	*front
	scanner *harness.Local
	tester  harness.User
	id      string
}

func (f *front) start(scanner *harness.Local, request scan.Request) run {
	scanner.World.SetHost(frontHost, "127.0.0.1")
	tester := scanner.NewUserOn(account.Enterprise, account.Limits{RequestsPerMinute: 1_000_000}, strings.TrimPrefix(f.URL, "https://"))
	return run{f, scanner, tester, tester.Start(request).ID}
}

// objections waits for the scan, and lists what keeps it from being a clean one.
func (r run) objections() (objections []string) {
	status := r.tester.Await(r.id, scan.Completed)
	r.tester.T.Logf("%d requests; warnings: %q", status.Requests, status.Warnings)
	stored, err := r.scanner.Operator.Scans.Get(r.tester.T.Context(), account.Operator(r.tester.AccountID), r.id)
	if err != nil {
		r.tester.T.Fatal(err)
	}
	for _, warning := range stored.Warnings {
		// Some routes refuse made-up values, such as a tracker's address that nothing answers at.
		if warning.Incomplete && warning.Code != "inputs_refused" {
			objections = append(objections, "the scan is incomplete: "+warning.String())
		}
	}
	users := harness.Data[wire.Coverage](r.tester.Get("/scans/" + r.id + "/coverage")).Identities
	if len(users) != 2 || users[0].Login != outcome.LoginConfirmed || users[1].Login != outcome.LoginConfirmed {
		objections = append(objections, fmt.Sprintf("not logged in as two users: %+v", users))
	}
	for _, f := range r.tester.Findings(r.id) {
		flaw := fmt.Sprintf("%s at %s %s", f.Check, f.Endpoint.Method, f.Route)
		r.tester.T.Logf("%s: %s %s", f.Severity, flaw, f.Endpoint.Parameter)
		if f.Severity != finding.Low && f.Severity != finding.Info {
			objections = append(objections, flaw)
		}
	}
	return objections
}

func (r run) endpoints() (all []outcome.Endpoint) {
	for page := 1; ; page++ {
		reply := r.tester.Get(fmt.Sprintf("/scans/%s/endpoints?limit=100&page=%d", r.id, page))
		if all = append(all, harness.Data[[]outcome.Endpoint](reply)...); len(all) >= reply.Pagination.Total {
			return all
		}
	}
}

func TestAssayFindsNothingInItself(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	scanner := harness.StartLocal(t, nil)
	// Each scan has a target of its own, so that neither crawls what the other writes.
	pages, operations := startTarget(t).open(t, nil), startTarget(t).open(t, nil)
	patterns, patternOf := everyRoute()
	reached := reaches{}
	for _, r := range []run{operations.start(scanner, operations.ofAPI()), pages.start(scanner, pages.ofDashboard())} {
		for _, objection := range r.objections() {
			t.Error(objection)
		}
		r.Close() // which waits for the last request to be recorded
		for pattern, far := range r.reached {
			reached.note(pattern, far)
		}
		for _, e := range r.endpoints() {
			if e.Status == 0 && (e.AllowWrite != "" || neverSent.MatchString(e.NotTested)) {
				reached.note(patternOf(e), heldBack)
			}
		}
	}
	for _, gap := range reached.gaps(patterns) {
		t.Error(gap)
	}
	counts := map[reach]int{}
	for _, pattern := range patterns {
		counts[reached[pattern]]++
	}
	t.Logf("of %d routes: %v", len(patterns), counts)
}

// echoing has the list of scans repeat its filter unescaped.
func echoing(sound http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sound.ServeHTTP(w, r)
		if r.Pattern == "GET /scans" {
			fmt.Fprintf(w, "<p>Showing the scans of %s</p>", r.FormValue("target"))
		}
	})
}

// leaking shows a scan's page to whoever is signed in, as its owner would see it.
func (g target) leaking(sound http.Handler) http.Handler {
	const cookie = "__Host-" + dashboardtest.SessionCookie
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, isScan := strings.CutPrefix(r.URL.Path, "/scans/")
		if given, err := r.Cookie(cookie); isScan && err == nil {
			_, refusal := g.Operator.Users.Authenticate(r.Context(), given.Value)
			for _, owner := range []tenant{g.ann, g.bob} {
				if _, err := g.Operator.Scans.Get(r.Context(), account.Operator(owner.AccountID), id); err == nil && refusal == nil {
					r.Header.Set("Cookie", cookie+"="+owner.session)
				}
			}
		}
		sound.ServeHTTP(w, r)
	})
}

func TestPlantedFlawsAreObjectedTo(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	g := startTarget(t)
	flawed := g.open(t, func(sound http.Handler) http.Handler { return echoing(g.leaking(sound)) })
	request := flawed.scanAs(g.ann.byForm(), g.bob.byForm())
	request.Target, request.Writes, request.Scope.Include = flawed.URL+"/scans", spec.WritesNone, []string{"/scans"}
	for _, page := range []string{"changes", "coverage", "inputs", "writes", "requests", "access", "endpoints", "agents", "compare", "edit"} {
		request.Scope.Exclude = append(request.Scope.Exclude, "/scans/{id}/"+page)
	}
	got := flawed.start(harness.StartLocal(t, nil), request).objections()
	if slices.Sort(got); !slices.Equal(got, []string{"idor at GET /scans/{id}", "reflected-xss at GET /scans"}) {
		t.Errorf("the objections are %q", got)
	}
}
