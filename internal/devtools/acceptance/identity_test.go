package acceptance_test

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func TestWhatWasNotRetestedIsNeverFixed(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	first := user.Scan(harness.FastScan(site))
	site.Mend(traversal, "/sample")
	site.Mend(sqli, "/members/loans")
	for name, tc := range map[string]struct {
		adjust func(*scan.Request)
		ends   scan.Status
		path   string
	}{
		"the route is excluded": {func(r *scan.Request) { r.Instructions = "Do not test /sample or /members." }, scan.Completed, "/sample"},
		"there is no login": {func(r *scan.Request) { r.Authentication, r.Scope.Exclude = nil, []string{"/sample"} },
			scan.Completed, "/members/loans"},
		"the login is broken": {func(r *scan.Request) { r.Authentication.Token = "expired-token" }, scan.Failed, "/members/loans"},
	} {
		request := harness.FastScan(site)
		tc.adjust(&request)
		compared := user.Compare(first, user.Await(user.Start(request).ID, tc.ends).ID)
		listed := false
		for _, f := range compared.NotRetested {
			listed = listed || f.Endpoint.Path == tc.path && f.Reason != ""
		}
		if !listed || compared.Summary.Fixed > 0 || user.Stats().ByStatus[finding.Fixed] > 0 {
			t.Errorf("when %s: %+v", name, compared)
		}
	}
}

func TestAFindingDoesNotVanishWithItsLink(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	var unlinked atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(porttest.Must(url.Parse(site.URL)))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page := httptest.NewRecorder()
		proxy.ServeHTTP(page, r)
		body := page.Body.String()
		if unlinked.Load() {
			body = strings.ReplaceAll(body, `"/sample?`, `"/?`)
		}
		page.Header().Del("Content-Length")
		maps.Copy(w.Header(), page.Header())
		w.WriteHeader(page.Code)
		_, _ = io.WriteString(w, body)
	}))
	defer front.Close()
	request := harness.FastScan(site)
	request.Target = front.URL
	first := user.Scan(request)
	unlinked.Store(true)
	second := user.Scan(request)
	if surface := user.Get("/scans/" + second + "/endpoints?limit=100").Body; strings.Contains(string(surface), "/sample") {
		t.Fatal("the crawl still reached the route")
	}
	if compared := user.Compare(first, second); compared.UnchangedFindings != len(bookshop.Expected()) || compared.Summary.New > 0 {
		t.Errorf("comparison: %+v", compared)
	}
}

func TestPreviewHostsShareTriageButNotFixes(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user := harness.Start(t).NewUser()
	main, preview := harness.Site(t, bookshop.Options{}), harness.Site(t, bookshop.Options{})
	main.Mend(xss, "/billing") // so this flaw is the pull request's own
	preview.Mend(traversal, "/sample")
	scanOf := func(site *bookshop.Site) string {
		request := harness.FastScan(site, "/billing", "/sample", "/out", "/search", "/catalogue")
		request.Application = "shop"
		return user.Scan(request)
	}
	baseline := scanOf(main)
	onMain := user.Findings(baseline)
	user.Triage(harness.On(onMain, redirect, "/out").ID, finding.Accepted, "Known.")
	sent := len(main.Requests())

	var onPreview []wire.FindingDetail
	for range 2 {
		id := scanOf(preview)
		compared := user.Compare(baseline, id)
		if s := compared.Summary; s.New != 1 || s.Fixed != 1 || s.NotRetested != 0 || compared.NewFindings[0].Endpoint.Path != "/billing" {
			t.Fatalf("comparison: %+v", compared)
		}
		onPreview = user.Findings(id)
	}
	if harness.On(onPreview, redirect, "/out").Status != finding.Accepted || len(main.Requests()) != sent {
		t.Error("the preview does not share the triage, or its scan reached the other host")
	}

	user.Triage(harness.On(onPreview, xss, "/search").ID, finding.Fixed, "")
	preview.Mend(sqli, "/catalogue")
	scanOf(preview)
	if status := user.Finding(harness.On(onPreview, sqli, "/catalogue").ID).Status; status != finding.Fixed {
		t.Errorf("the preview's own finding is %s", status)
	}
	if fixed := user.Get("/findings?status=fixed&scan_id=" + baseline).Pagination.Total; fixed > 0 ||
		user.Stats().ByStatus[finding.Fixed] > 0 {
		t.Errorf("%d of the other host's findings read as fixed", fixed)
	}
}

func TestASiteWideFaultIsFixedOnlyWhereverItWasSeen(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, a, b := harness.Start(t).NewUser(), []string{"a"}, []string{"b"}
	main, preview := harness.NewLeakySite(t, harness.Leaks{Framed: a}), harness.NewLeakySite(t, harness.Leaks{Framed: b})
	first := user.Scan(main.Scan("shop"))
	user.Scan(preview.Scan("shop"))
	main.Set(harness.Leaks{Framed: a, Unlinked: a})
	if compared := user.Compare(first, user.Scan(main.Scan("shop"))); compared.UnchangedFindings != 1 {
		t.Errorf("after a preview had it elsewhere: %+v", compared)
	}

	// The first scan's page is mended, but a later scan saw it on another.
	main.Set(harness.Leaks{Framed: b})
	user.Scan(main.Scan("shop"))
	id := user.Findings(first)[0].ID
	user.Do("POST /findings/"+id+"/retest", nil).Is(200)
	harness.Eventually(t, "the retest has a result", func() bool { return !user.Finding(id).RetestPending })
	if f := user.Finding(id); f.Status != finding.Open || f.LastRetest.Result != outcome.Vulnerable {
		t.Errorf("it is %s after %+v", f.Status, f.LastRetest)
	}
}

func TestEachOriginOfAnApplicationHasItsOwnFindings(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, flawed := harness.Start(t).NewUser(), harness.Leaks{Echo: []string{"a"}}
	front, back := harness.NewLeakySite(t, flawed), harness.NewLeakySite(t, flawed)
	request := front.Scan("shop")
	request.Scope.Origins = []string{back.URL}
	first := user.Scan(request)
	front.Set(harness.Leaks{})
	if summary := user.Compare(first,
		user.Scan(request)).Summary; summary != (wire.ComparisonSummary{ScanATotal: 2, ScanBTotal: 1, Fixed: 1}) {
		t.Errorf("comparison: %+v", summary)
	}
}
