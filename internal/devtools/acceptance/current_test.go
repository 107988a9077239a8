package acceptance_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/platform/lists"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

// expectOpen requires that the list, the overview, its chart and the statistics all have just the flaws on these paths.
func expectOpen(t *testing.T, user harness.User, paths ...string) []wire.Finding {
	t.Helper()
	rows, overview := harness.Data[[]wire.Finding](user.Get("/findings/current")), harness.Data[wire.Overview](user.Get("/findings/overview"))
	slices.SortFunc(rows, func(a, b wire.Finding) int { return strings.Compare(a.Endpoint.Path, b.Endpoint.Path) })
	if !slices.Equal(lists.Map(rows, func(f wire.Finding) string { return f.Endpoint.Path }), paths) || overview.Open != len(paths) ||
		overview.Weeks[7].Open != len(paths) || user.Stats().ByStatus[finding.Open] != len(paths) {
		t.Fatalf("want flaws on %q, and have %+v, %+v and %+v", paths, rows, overview, user.Stats())
	}
	return rows
}

func TestAFlawLeavesTheCurrentListOnlyByProofOrTriage(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service := harness.Start(t)
	user, site := service.NewUser(), harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a", "b"}})
	request := site.Scan("shop")
	request.Checks.Include = []string{xss}
	wide := user.Scan(request)
	request.Scope.Exclude = []string{"/a"}
	narrow := user.Scan(request)
	if rows := expectOpen(t, user, "/a", "/b"); rows[0].ScanID != wide || rows[1].ScanID != narrow || rows[0].Application != "shop" {
		t.Errorf("after the narrower scan: %+v", rows)
	}

	user.Do("DELETE /scans/"+wide, nil).Is(200)
	kept, caller := expectOpen(t, user, "/a", "/b")[0], account.Operator(user.AccountID)
	harness.Eventually(t, "the deleted scan's evidence is moved", func() bool {
		return strings.Contains(porttest.Must(service.Operator.Findings.Get(t.Context(), caller, kept.ID)).Blob, "/kept/")
	})
	if evidence := user.Finding(kept.ID).ProofOfConcept; kept.ScanID != "" || !strings.Contains(evidence.CurlCommand, "/a") {
		t.Errorf("without its scan it is %+v, with %+v", kept, evidence)
	}

	// Its proof outlived the scan too, and a retest borrows the scope of the application's newest.
	retest := func(id string) (f wire.FindingDetail) {
		user.Do("POST /findings/"+id+"/retest", nil).Is(200)
		harness.Eventually(t, "the retest has a result", func() bool { f = user.Finding(id); return !f.RetestPending })
		return f
	}
	if f := retest(kept.ID); f.LastRetest.Result != "inconclusive" {
		t.Errorf("outside the scope the retest gave %+v", f.LastRetest)
	}
	site.Set(harness.Leaks{Echo: []string{"b"}})
	request.Scope.Exclude = nil
	user.Scan(request)
	user.Triage(expectOpen(t, user, "/b")[0].ID, finding.Accepted, "")
	expectOpen(t, user)
	site.Set(harness.Leaks{})
	retest(harness.Data[[]wire.Finding](user.Get("/findings/current?status=accepted"))[0].ID)
	expectStatuses(t, user.Stats(), 0, 2, 0, 0)
}

func TestFlawsAreAssignedDueFilteredAndExported(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service := harness.Start(t)
	user, request := service.NewUser(), harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}}).Scan("shop")
	request.Checks.Include = []string{xss}
	user.Scan(request)
	request.Application = "blog"
	user.Scan(request)
	flaw := harness.Data[[]wire.Finding](user.Get("/findings/current?application=shop"))[0]

	user.Do("PATCH /findings/"+flaw.ID, `{"assignee": "ada@example.test"}`).Refused(400, problem.Validation, "assignee", "invite")
	user.Do("POST /users", `{"email": "ada@example.test"}`).Is(201)
	user.Do("PATCH /findings/"+flaw.ID, `{"assignee": " Ada@Example.test "}`).Is(200)
	for query, want := range map[string]int{
		"": 2, "application=shop": 1, "application=none": 0, "assignee=ada@example.test": 1, "assignee=none": 1, "assignee=me": 0,
		"overdue=true": 0, "overdue=FALSE": 2, "severity=" + string(flaw.Severity): 2, "severity=info": 0, "status=fixed": 0, "category=xss": 2,
	} {
		if reply := user.Get("/findings/current?" + query); reply.Pagination.Total != want || len(harness.Data[[]wire.Finding](reply)) != want {
			t.Errorf("%q lists %s", query, reply.Body)
		}
	}
	for _, query := range []string{"status=closed", "overdue=soon", "assignee=ada", "scan_id=1"} {
		name, _, _ := strings.Cut(query, "=")
		user.Get("/findings/current?"+query).Refused(400, problem.Validation, name)
	}

	severity := `{"` + string(flaw.Severity) + `": `
	defaults := harness.Data[finding.Deadlines](user.Get("/findings/due-dates"))
	expectDue := func(days int) {
		t.Helper()
		if due := user.Finding(flaw.ID).DueAt; (due == nil) != (days == 0) ||
			due != nil && due.Format(time.DateOnly) != flaw.FirstSeen.AddDate(0, 0, days).Format(time.DateOnly) {
			t.Errorf("with %d days it is due at %v", days, due)
		}
	}
	expectDue(defaults.Days(flaw.Severity))
	user.Do("PATCH /findings/due-dates", severity+"0}").Is(200)
	expectDue(0)
	if set := harness.Data[finding.Deadlines](user.Do("PATCH /findings/due-dates", severity+"2}")); set.Low != defaults.Low {
		t.Errorf("the other severities are now %+v", set)
	}
	user.Do("PATCH /findings/due-dates", `{"high": 5, "low": -1}`).Refused(400, problem.Validation, "low")
	expectDue(2)

	exported := func(format string) []byte { return user.Get("/findings/current/export?format=" + format).Is(200).Body }
	var asJSON struct{ Findings []wire.FindingDetail }
	var asSARIF struct {
		Runs []struct{ Results []struct{} }
	}
	var asXML struct {
		Assignees []string `xml:"findings>finding>assignee"`
	}
	porttest.OK(t, problem.First(json.Unmarshal(exported("json"), &asJSON), json.Unmarshal(exported("sarif"), &asSARIF),
		xml.Unmarshal(exported("xml"), &asXML)))
	if len(asJSON.Findings) != 2 || asJSON.Findings[1].Replay.Check != xss || len(asSARIF.Runs[0].Results) != 2 || len(asXML.Assignees) != 1 {
		t.Errorf("the exports have %+v, %+v and %+v", asJSON, asSARIF, asXML)
	}
	asCSV := strings.TrimPrefix(string(exported("csv&application=shop")), "\uFEFF")
	records := porttest.Must(csv.NewReader(strings.NewReader(asCSV)).ReadAll())
	if len(records) != 2 || !slices.Contains(records[1], "ada@example.test") || !slices.Contains(records[1], flaw.ScanID) {
		t.Errorf("the CSV has %q", records)
	}
	browser := signedIn(t, service, user)
	for _, address := range []string{"/", "/findings?assignee=ada@example.test", "/findings/export?format=csv"} {
		if page := browser.Get(address); page.Status != 200 || !strings.Contains(page.Body, "ada@example.test") {
			t.Errorf("%s answered %d: %s", address, page.Status, page.Body)
		}
	}
}
