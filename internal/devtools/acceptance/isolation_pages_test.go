package acceptance_test

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/platform/porttest"
	"assay/internal/transport/dashboard"
	"assay/internal/transport/dashboard/dashboardtest"
)

// pageIDs gives the dashboard's path variables the API's names. One that it lacks fails the test.
var pageIDs = strings.NewReplacer(
	"scans/{id}", "scans/{scan_id}", "findings/{id}", "findings/{finding_id}", "reports/{id}", "reports/{report_id}",
	"one/{id}", "one/{schedule_id}", "applications/{id}", "applications/{application_id}",
	"keys/{id}", "keys/{key_id}", "targets/{id}", "targets/{target_id}", "trackers/{id}", "trackers/{tracker_id}",
	"users/{id}", "users/{user_id}", "grants/{id}", "grants/{grant_id}",
	"webhooks/{id}", "webhooks/{delivery_id}", "sessions/{id}", "sessions/{session_id}",
	"{share}", "{share_id}", "{webhook}", "{webhook_id}", "{$}", "")

// pagesWithIDs are the requests with an id in their query or form. After the question mark of a POST stands its form.
var pagesWithIDs = []string{
	"GET /findings?scan_id={scan_id}",
	"GET /scans/{scan_id}/compare?baseline={other_scan_id}",
	"GET /applications/new?scan_id={scan_id}",
	"POST /applications/new?name=another&scan_id={scan_id}",
	"GET /reports/new?scan_id={scan_id}",
	"GET /reports/schedules/new?scan_id={scan_id}",
	"GET /settings/webhooks?scan_id={scan_id}",
	"GET /settings/webhooks?webhook_id={webhook_id}",
	"POST /findings?change=accepted&finding_ids={finding_id}",
	"POST /findings/{finding_id}/ticket?tracker_id={tracker_id}",
	"POST /reports/new?format=json&scan_id={scan_id}",
	"POST /reports/schedules/new?schedule.frequency=weekly&scan_id={scan_id}",
	"POST /reports/schedules/one/{schedule_id}/edit?schedule.frequency=weekly&scan_id={scan_id}",
}

// overlooking matches the requests for which an unknown id is no error: a filter, a form's first choice, a change of many, and signing out.
var overlooking = regexp.MustCompile(`^GET /settings/webhooks\?|^GET .*/new\?|^POST /findings\?|/sessions/`)

// soundForm has what the actions need to get past their checks of the form.
const soundForm = "role=member&status=accepted&environment=production&url=http://127.0.0.1:1/"

// privatePages gives every page and action that needs a session.
func privatePages() (templates []string) {
	public := regexp.MustCompile(` /(sign-in|welcome|assets)\b`)
	for _, pattern := range slices.DeleteFunc(dashboard.Patterns(), public.MatchString) {
		templates = append(templates, pageIDs.Replace(pattern))
	}
	return templates
}

func sessionOf(t *testing.T, service harness.Service, browser *dashboardtest.Client) (id string) {
	secret := cmp.Or(browser.Cookies[dashboardtest.SessionCookie], browser.Cookies["__Host-"+dashboardtest.SessionCookie])
	return porttest.Must(service.Operator.Users.Authenticate(t.Context(), secret)).Devices()[0].ID
}

func visit(browser *dashboardtest.Client, request string) dashboardtest.Reply {
	method, address, _ := strings.Cut(request, " ")
	if method == http.MethodGet {
		return browser.Get(address)
	}
	path, form, _ := strings.Cut(address, "?")
	return browser.Post(path, porttest.Must(url.ParseQuery(form+"&"+soundForm)))
}

// tryEveryPage asks for each as a stranger, with a forged token, and as other with each of owner's ids.
func tryEveryPage(t *testing.T, service harness.Service, owner, other furnished, ownersBrowser, othersBrowser *dashboardtest.Client) {
	stranger, audited := dashboardtest.NewClient(t, service.Base(), ""), other.Get("/audit").Pagination.Total
	for _, template := range privatePages() {
		request := owner.fill(template, owner)
		if reply := visit(stranger, request); !strings.HasPrefix(reply.Location, "/sign-in") {
			t.Errorf("%s answered a stranger %d", template, reply.Status)
		}
		if strings.HasPrefix(template, http.MethodGet) {
			owner.notShown(template, visit(othersBrowser, other.fill(template, other)).Body)
		} else if reply := visit(ownersBrowser, request+"?csrf_token=forged"); reply.Status != http.StatusForbidden {
			t.Errorf("%s answered a forged request %d", template, reply.Status)
		}
	}
	for _, template := range slices.Concat(privatePages(), pagesWithIDs) {
		for _, foreign := range mixtures(template) {
			request := other.fill(template, owner, foreign...)
			reply := visit(othersBrowser, request)
			owner.notShown(request, reply.Body)
			if reply.Status != http.StatusNotFound && !overlooking.MatchString(template) {
				t.Errorf("%s answered %d with another account's %s", template, reply.Status, foreign)
			}
		}
	}
	if status := ownersBrowser.Get("/scans").Status; status != http.StatusOK {
		t.Errorf("afterwards the owner's browser is answered %d", status)
	}
	if now := other.Get("/audit").Pagination.Total; now != audited {
		t.Errorf("%d actions went through with another account's ids", now-audited)
	}
}
