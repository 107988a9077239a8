package acceptance_test

import (
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account/user"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

// signedIn gives the browser of an account's owner, who came in by the one-time link.
func signedIn(t *testing.T, service harness.Service, owner harness.User) *dashboardtest.Client {
	t.Helper()
	browser := dashboardtest.NewClient(t, strings.TrimSuffix(service.URL, api.Prefix), "")
	link := porttest.Must(service.Operator.Users.Appoint(t.Context(), owner.AccountID,
		user.Invitation{Email: owner.AccountID + "@example.test", Role: user.Owner})).Path
	if reply := browser.Post(link, url.Values{"password": {dashboardtest.Password}}); reply.Status != http.StatusSeeOther {
		t.Fatalf("the link answered %d: %s", reply.Status, reply.Body)
	}
	return browser
}

// On AWS this shows that the dashboard's role grants what its pages need.
func TestTheDashboardScansTriagesReportsAndDeletes(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service := harness.Start(t)
	user := service.NewUser()
	browser := signedIn(t, service, user)
	see := func(address string) string {
		t.Helper()
		reply := browser.Get(address)
		if reply.Status != http.StatusOK {
			t.Fatalf("%s answered %d: %s", address, reply.Status, reply.Body)
		}
		return reply.Body
	}
	act := func(address string, form url.Values) string {
		t.Helper()
		reply := browser.Post(address, form)
		if reply.Status != http.StatusSeeOther {
			t.Fatalf("%s answered %d: %s", address, reply.Status, reply.Body)
		}
		return porttest.Must(url.Parse(reply.Location)).Path
	}
	settled := func(address string) string {
		harness.Eventually(t, address+" is no longer live", func() bool { return !strings.Contains(see(address), "data-live") })
		return address
	}

	site := harness.NewLeakySite(t, harness.Leaks{Framed: []string{"a"}})
	scanned := settled(act("/scans", url.Values{
		"target": {site.Scan("").Target}, "mode": {"quick"}, "limits.requests_per_second": {"1000"},
		"authentication.type": {"bearer"}, "authentication.token": {"a-secret-token"},
	}))
	scanID := path.Base(scanned)
	for _, page := range []string{"/", "/findings", scanned + "/coverage", scanned + "/access", scanned + "/endpoints",
		scanned + "/inputs?status=tested", scanned + "/agents", scanned + "/compare"} {
		see(page)
	}
	found := user.Findings(scanID)[0].ID
	act("/findings", url.Values{"finding_ids": {found}, "change": {string(finding.FalsePositive)}})
	if got := harness.Data[wire.Finding](user.Get("/findings/" + found)); got.Status != finding.FalsePositive {
		t.Errorf("after triage the finding is %s", got.Status)
	}
	settled(act("/findings/"+found+"/retest", nil))

	made := settled(act("/reports/new", url.Values{"scan_id": {scanID}, "format": {"json"}}))
	if file := see(made + "/download"); !strings.Contains(file, scanID) {
		t.Errorf("the report lacks its scan: %s", file)
	}
	schedule := act("/reports/schedules/new", url.Values{"scan_id": {scanID}, "rescan": {"on"}, "schedule.frequency": {"weekly"}})
	act(schedule+"/delete", nil)
	act(made+"/delete", nil)
	act(scanned+"/delete", nil)
	user.Get("/scans/" + scanID).Is(404)
}
