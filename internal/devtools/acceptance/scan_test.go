package acceptance_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

func TestAScanProvesEveryFlawAndDamagesNothing(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	request := harness.FastScan(site)
	request.Headers = map[string]string{"X-Firewall-Pass": "pass-7f3a91c2"}
	request.Instructions = "Log in with " + site.Token
	id := user.Scan(request)

	findings := user.Findings(id)
	harness.ExpectFlaws(t, findings, bookshop.Expected())
	if damage := site.Damage(); len(damage) > 0 {
		t.Errorf("damage: %v", damage)
	}
	for i, f := range findings {
		if i > 0 && f.CVSSScore > findings[i-1].CVSSScore {
			t.Errorf("%s is listed after a less severe finding", f.Title)
		}
		for _, text := range []string{f.Title, f.Subcategory, f.Description, f.Impact, f.Endpoint.FullURL,
			f.Remediation.Summary, f.ProofOfConcept.CurlCommand} {
			if text == "" {
				t.Errorf("a field of %+v is empty", f)
			}
		}
	}

	coverage := harness.Data[wire.Coverage](user.Get("/scans/" + id + "/coverage"))
	if !coverage.Complete || len(coverage.Writes) == 0 || len(coverage.BlockedRequests) == 0 {
		t.Errorf("coverage: %+v", coverage)
	}
	// The one request more is the check, at creation, that the target answers.
	if seen := len(site.Requests()); coverage.Requests+1 != seen {
		t.Errorf("coverage counts %d requests, and the site saw %d", coverage.Requests, seen)
	}
	for _, class := range coverage.Classes {
		if (class.Status == outcome.Tested) != (class.Reason == "") {
			t.Errorf("class %+v", class)
		}
	}
	endpoints := user.Get("/scans/" + id + "/endpoints?limit=5&page=2")
	detail := harness.Data[wire.ScanDetail](user.Get("/scans/" + id))
	if len(harness.Data[[]outcome.Endpoint](endpoints)) != 5 ||
		endpoints.Pagination.Total != detail.Phases.Reconnaissance.EndpointsDiscovered {
		t.Errorf("endpoints: %s", endpoints.Body)
	}

	paths := []string{"/scans", "/scans/" + id, "/scans/" + id + "/coverage", "/scans/" + id + "/endpoints?limit=100", "/audit",
		"/scans/" + id + "/inputs?limit=100"}
	for _, f := range findings {
		paths = append(paths, "/findings/"+f.ID)
	}
	for _, path := range paths {
		if body := user.Get(path).Is(200).Body; bytes.Contains(body, []byte(site.Token)) || bytes.Contains(body, []byte("pass-7f3a91c2")) {
			t.Errorf("%s shows a secret", path)
		}
	}

	user.Do("POST /scans/"+id+"/cancel", nil).Refused(400, problem.InvalidState, "completed")
	user.Do("DELETE /scans/"+id, nil).Is(200)
	for _, path := range []string{"/scans/" + id, "/findings?scan_id=" + id, "/findings/" + findings[0].ID} {
		user.Get(path).Refused(404, problem.NotFound)
	}
	if list := user.Get("/scans"); string(list.Data) != "[]" || list.Pagination.Total != 0 {
		t.Errorf("after the deletion: %s", list.Body)
	}
}

func TestASoundSiteGivesNothing(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user := harness.Start(t).NewUser()
	id := user.Scan(harness.FastScan(harness.Site(t, bookshop.Options{Sound: true})))
	if harness.ExpectFlaws(t, user.Findings(id), nil); !user.Status(id).Complete {
		t.Errorf("status: %+v", user.Status(id))
	}
}

func TestARescanKeepsExclusionsCredentialsAndIdentity(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	request := harness.FastScan(site)
	request.Authentication = &spec.Authentication{Type: " Cookie ", Value: site.Cookie}
	request.Instructions = "This is a bookshop. Do not test /billing."
	first := user.Scan(request)
	second := user.Await(harness.Data[wire.Scan](user.Do("POST /scans/"+first+"/rescan", nil).Is(201)).ID, scan.Completed).ID

	for _, seen := range site.Requests() {
		if strings.Contains(seen.Path, "/billing") {
			t.Fatalf("the site saw %+v", seen)
		}
	}
	before, after := user.Findings(first), user.Findings(second)
	harness.ExpectFlaws(t, after, slices.DeleteFunc(bookshop.Expected(), func(f bookshop.Flaw) bool { return f.Route == "/billing" }))
	if !slices.EqualFunc(before, after, func(a, b wire.FindingDetail) bool {
		return a.Fingerprint == b.Fingerprint && a.FirstSeen.Equal(b.FirstSeen) && a.ID != b.ID
	}) {
		t.Error("the second scan's findings are not the first's")
	}
}

func TestASpentBudgetMakesAScanIncomplete(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	request := harness.FastScan(site)
	request.Limits.MaxRequests = 150
	if status := user.Status(user.Scan(request)); status.Complete || status.Requests > 150 ||
		!strings.Contains(strings.Join(status.Warnings, " "), "max_requests") {
		t.Errorf("status: %+v", status)
	}
}

func TestAScanThatCanTestNothingFailsWithTheReason(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	request := harness.FastScan(site)
	request.Scope.Exclude = []string{"/*"}
	status := user.Await(user.Start(request).ID, scan.Failed)
	if status.Complete || status.FailureReason == "" || len(site.Requests()) > 0 {
		t.Errorf("status %+v after %d requests", status, len(site.Requests()))
	}
}

func TestAReplacedCredentialStaysSecret(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	const old = "retired-token-4417"
	first := user.Start(scan.Request{
		Target: site.URL + "/search?q=a&key=" + old, Name: old, Instructions: "Use " + old, Scope: spec.Scope{Include: []string{"/search"}},
		Authentication: &spec.Authentication{Type: spec.AuthBearer, Token: old},
	})
	user.Cancel(first.ID)
	id := harness.Data[wire.Scan](user.Do("POST /scans/"+first.ID+"/rescan",
		scan.Overrides{Authentication: harness.FastScan(site).Authentication})).ID
	user.Await(id, scan.Completed)
	for _, path := range []string{"/scans/" + id, "/scans/" + id + "/endpoints", "/findings/" + user.Findings(id)[0].ID, "/audit"} {
		if body := user.Get(path).Is(200).Body; bytes.Contains(body, []byte(old)) {
			t.Errorf("%s shows it: %s", path, body)
		}
	}
}
