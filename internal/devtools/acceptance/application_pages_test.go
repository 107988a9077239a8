package acceptance_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/transport/api/wire"
)

func TestAnApplicationsFormKeepsEmptySecretsAndRemovesOtherEmptyFields(t *testing.T) {
	t.Parallel()
	service, site := harness.Start(t), harness.NewLeakySite(t, harness.Leaks{})
	user := service.NewUser()
	browser := signedIn(t, service, user)
	id := user.SaveApplication(`{"name": "Shop", "scan": {"target": "` + site.URL + `", "writes": "none",
		"headers": {"X-Pass": "made-up-pass"},
		"authentication": {"type": "json", "login_url": "/login", "body": {"password": "made-up-password"}, "token_path": "token"}}}`).ID
	at := "/applications/" + id + "/edit"
	if page := browser.Get(at).Body; strings.Contains(page, "made-up") || !strings.Contains(page, `value="/login"`) {
		t.Errorf("the form is %s", page)
	}
	form := url.Values{"writes": {""}, "headers": {""}, "scope.include": {"/a"}, "authentication.type": {"json"},
		"authentication.login_url": {"/login"}, "authentication.body": {""}, "authentication.token_path": {""}}
	status := browser.Post(at, form).Status
	if got := user.Application(id).Scan; status != http.StatusSeeOther || got.Writes != "" || got.Authentication.TokenPath != "" ||
		!slices.Equal(got.Sealed, []string{"authentication.body", "headers.X-Pass"}) || len(got.Scope.Include) != 1 {
		t.Errorf("it answered %d, and the settings are %+v", status, got)
	}
	form.Set("authentication.login_url", "/comments")
	if page := browser.Post(at, form).Body; !strings.Contains(page, `name="authentication.body" data-secret aria-invalid="true"`) {
		t.Errorf("a new address for the stored body gave %s", page)
	}
}

func TestAScanWhoseTargetHasGoneIsEditedAndRunAgain(t *testing.T) {
	t.Parallel()
	service, gone := harness.Start(t), harness.Site(t, bookshop.Options{})
	user, moved := service.NewUser(), harness.NewLeakySite(t, harness.Leaks{})
	browser, source := signedIn(t, service, user), user.Start(harness.SlowScan(gone)).ID
	user.Cancel(source)
	gone.Close()
	at := "/scans/" + source
	if page := browser.Post(at+"/rescan", nil).Body; !strings.Contains(page, "Check the address") || !strings.Contains(page, at+"/edit") {
		t.Errorf("the page is %s", page)
	}
	started := browser.Post(at+"/edit", url.Values{"target": {moved.URL}, "dry_run": {"on"}}).Location
	if got := harness.Data[wire.Scan](user.Get(started)); got.Target != moved.URL || got.Limits.RequestsPerSecond != 2 || !got.DryRun {
		t.Errorf("it started %+v", got)
	}
}

func TestAComparisonStartsFromThePreviousCompleteScan(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service, site := harness.Start(t), harness.NewLeakySite(t, harness.Leaks{})
	user := service.NewUser()
	browser, whole := signedIn(t, service, user), site.Scan("")
	whole.Checks.Include = []string{"reflected_xss"}
	cancelled := func() {
		unhurried := site.Scan("")
		unhurried.Limits.RequestsPerSecond = 1
		user.Cancel(user.Start(unhurried).ID)
	}
	cancelled()
	complete := user.Scan(whole)
	if page := browser.Get("/scans/" + complete + "/compare").Body; !strings.Contains(page, "Nothing to compare with") {
		t.Errorf("after a cancelled scan alone the page is %s", page)
	}
	short := site.Scan("")
	short.Limits.MaxRequests = 20
	if !user.Status(complete).Complete || user.Await(user.Start(short).ID, scan.Completed).Complete {
		t.Fatal("the scans are not one complete and one incomplete")
	}
	cancelled()
	if page := browser.Get("/scans/" + user.Scan(whole) + "/compare").Body; !strings.Contains(page, `value="`+complete+`" selected`) {
		t.Errorf("the page is %s", page)
	}
}
