package acceptance_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/application"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func TestOneSettingOfAnApplicationChangesAndItsLoginStays(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	made := user.SaveApplication(fmt.Sprintf(`{"name": "Shop", "scan": {"target": %q, "mode": "quick", "checks": {"include": ["csp"]},
		"limits": {"requests_per_second": 5000}, "authentication": {"type": "bearer", "token": %q}, "headers": {"X-Pass": "a-made-up-pass"},
		"scope": {"exclude": ["/catalogue"]}, "instructions": "Test data:\n- password: tr0ub4dor-horse"}}`, site.URL, site.Token))
	at := "/applications/" + made.ID
	shown := made.Scan.Instructions + "\nFocus on /search"
	changed := user.Do("PATCH "+at, application.Change{Scan: scan.Edit{Instructions: &shown, Headers: map[string]string{"X-More": "1"}}})
	id := user.ScanApplication(made.ID)

	for _, reply := range []harness.Reply{changed, user.Get(at), user.Get("/applications"), user.Get("/scans/" + id), user.Get("/audit")} {
		for _, secret := range []string{site.Token, "a-made-up-pass", "tr0ub4dor"} {
			if strings.Contains(string(reply.Is(200).Body), secret) {
				t.Errorf("%s is shown in %s", secret, reply.Body)
			}
		}
	}
	got := user.Application(made.ID)
	if !slices.Equal(got.Scan.Sealed, []string{"authentication.token", "headers.X-More", "headers.X-Pass"}) || got.LastScan.ID != id ||
		!slices.Equal(got.Scan.Scope.Exclude, []string{"/catalogue"}) || got.Scan.Instructions != shown {
		t.Errorf("the application is %+v", got)
	}
	if !slices.ContainsFunc(site.Requests(), func(r bookshop.Request) bool {
		return r.Header.Get("Authorization") == "Bearer "+site.Token && r.Header.Get("X-Pass") == "a-made-up-pass"
	}) {
		t.Error("the scan did not use the stored secrets")
	}
	user.Do("PATCH "+at, `{"scan": {"instructions": "Focus on /[REDACTED]"}}`).Refused(400, problem.Validation, "scan.instructions")
	if left := harness.Data[wire.ApplicationDetail](user.Do("PATCH "+at, `{"scan": {"remove": ["authentication", "headers.X-Pass"]}}`)); left.
		Scan.Authentication != nil || !slices.Equal(left.Scan.Sealed, []string{"headers.X-More"}) {
		t.Errorf("after a removal the settings are %+v", left.Scan)
	}
	user.Do("DELETE "+at, nil).Is(200)
	user.Get(at).Refused(404, problem.NotFound)
	user.Get("/scans/" + id).Is(200)
}

func TestARetestHasTheLoginThatItsApplicationHasNow(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	request := harness.FastScan(site, "/search")
	request.Checks.Include, request.Headers = []string{"reflected-xss"}, map[string]string{"X-Pass": "the-first-pass"}
	request.AllowWrites = nil
	source, unrelated := user.Scan(request), user.Scan(request)
	id := user.SaveApplication(application.Request{Name: "Shop", ScanID: source}).ID
	own := user.ScanApplication(id)
	expectPass := func(scanID, want string) {
		t.Helper()
		sent, flaw := len(site.Requests()), user.Findings(scanID)[0].ID
		user.Do("POST /findings/"+flaw+"/retest", nil).Is(200)
		harness.Eventually(t, "the retest has ended", func() bool { return !user.Finding(flaw).RetestPending })
		passes := lists.Distinct(lists.Map(site.Requests()[sent:], func(r bookshop.Request) string { return r.Header.Get("X-Pass") }))
		if !slices.Equal(passes, []string{want}) {
			t.Errorf("the retest sent %q, want %s", passes, want)
		}
	}
	user.Do("PATCH /applications/"+id, `{"scan": {"headers": {"X-Pass": "the-second-pass"}}}`).Is(200)
	expectPass(own, "the-second-pass")
	expectPass(source, "the-second-pass")
	expectPass(unrelated, "the-first-pass")

	moved := scan.Edit{Target: harness.NewLeakySite(t, harness.Leaks{}).URL, Remove: []string{"authentication"},
		Headers: map[string]string{"X-Pass": "the-pass-of-another-site"}}
	user.Do("PATCH /applications/"+id, application.Change{Scan: moved}).Is(200)
	expectPass(own, "the-first-pass")
}

func TestAnEditTakesNoStoredSecretSomewhereNew(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.NewLeakySite(t, harness.Leaks{})
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("it was sent %s", r.URL) }))
	defer other.Close()
	const form = `"authentication": {"type": "form", "login_url": "/login", "username": "ada", "password": "a-made-up-password"}`
	const headers, user2 = `"headers": {"X-Pass": "a-made-up-pass"}`, `"identities": [{"name": "bob", ` + form + `}]`
	fill := strings.NewReplacer("OTHER", other.URL, "BARE", strings.TrimPrefix(other.URL, "http://"), "SITE", site.URL).Replace
	for i, each := range []struct{ stored, edit, refused string }{
		{form, `"target": "OTHER"`, "authentication.password"},
		{form, `"scope": {"origins": ["OTHER"]}`, "authentication.password"},
		{form, `"api_description": {"url": "OTHER/openapi.json"}`, "authentication.password"},
		{form, `"authentication": {"login_url": "OTHER/login"}`, "authentication.password"},
		{form, `"authentication": {"login_url": "/comments"}`, "authentication.password"},
		{form, `"remove": ["authentication.login_url"]`, "authentication.password"},
		{form, `"authentication": {"login_origins": ["OTHER"]}`, "authentication.password"},
		{form, `"authentication": {"type": "basic"}`, "authentication.username"},
		{form, `"tls": {"insecure": true}`, "authentication.password"},
		{user2, `"target": "OTHER"`, "identities[0].authentication.password"},
		{user2, `"identities": [{"name": "bob", "authentication": {"login_url": "/comments"}}]`, "identities[0].authentication.password"},
		{headers, `"target": "BARE"`, "headers.X-Pass"},
		{headers, `"authentication": {"type": "form", "login_url": "OTHER", "password": "mine"}`, "headers.X-Pass"},
		{`"authentication": {"type": "query", "name": "key", "value": "a-made-up-key"}`,
			`"authentication": {"name": "q"}`, "authentication.value"},
		{`"authentication": {"type": "basic", "username": "a-made-up-key"}`, `"target": "OTHER"`, "authentication.username"},
		{`"authentication": {"type": "oauth2", "token_url": "/token", "client_id": "a", "client_secret": "a-made-up-secret"}`,
			`"authentication": {"token_url": "OTHER/token"}`, "authentication.client_secret"},
		{`"instructions": "Test data:\n- password: tr0ub4dor-horse"`, `"target": "OTHER"`, "instructions"},

		{form, `"target": "SITE/shop", "mode": "deep", "scope": {"include": ["/a"]}`, ""},
		{form, `"authentication": {"password": "another"}`, ""},
		{form, `"target": "OTHER", "authentication": {"password": "another"}`, ""},
		{user2, `"identities": [{"name": "bob", "role": "admin", "authentication": {}}]`, ""},
		{headers, `"target": "OTHER", "remove": ["headers.X-Pass"]`, ""},
		{headers + `, "scope": {"origins": ["OTHER"]}`, `"scope": {"origins": []}`, ""},
	} {
		made := user.SaveApplication(fill(fmt.Sprintf(`{"name": "%d", "scan": {"target": "SITE", %s}}`, i, each.stored)))
		reply := user.Do("PATCH /applications/"+made.ID, fill(`{"scan": {`+each.edit+`}}`))
		if reply.Success != (each.refused == "") || !reply.Success && reply.Error.Details.Field != "scan."+each.refused {
			t.Errorf("with %s, %s answered %s", each.stored, each.edit, reply.Body)
		}
	}
	saved := user.SaveApplication(fill(`{"name": "Shop", "scan": {"target": "SITE", ` + form + `}}`))
	started := harness.Data[wire.Scan](user.Do("POST /applications/"+saved.ID+"/scans", `{"dry_run": true}`))
	again := harness.Data[wire.Scan](user.Do("POST /scans/"+started.ID+"/rescan", nil))
	user.Do("POST /scans/"+again.ID+"/rescan", fill(`{"scope": {"origins": ["OTHER"]}}`)).Refused(400, problem.Validation, "given again")
	past := user.Do("POST /scans", fill(`{"target": "SITE", "dry_run": true, `+headers+`}`))
	user.Do("POST /applications", application.Request{ScanID: harness.Data[wire.Scan](past).ID, Scan: scan.Edit{Target: other.URL}}).
		Refused(400, problem.Validation, "scan.headers.X-Pass")
}

func TestARescanOrAScheduleTakesNoStoredSecretSomewhereNew(t *testing.T) {
	t.Parallel()
	user, site, other := harness.Start(t).NewUser(), harness.NewLeakySite(t, harness.Leaks{}), harness.NewLeakySite(t, harness.Leaks{})
	const login, headers = `"authentication": {"type": "bearer", "token": "a-made-up-token"}`, `"headers": {"X-Pass": "a-made-up-pass"}`
	id := harness.Data[wire.Scan](user.Do("POST /scans", fmt.Sprintf(`{"target": %q, "dry_run": true, %s, %s}`, site.URL, login, headers))).ID
	wider := fmt.Sprintf(`"scope": {"origins": [%q]}`, other.URL)
	for change, field := range map[string]string{
		wider: "authentication.token", `"tls": {"insecure": true}`: "authentication.token", wider + ", " + login: "headers.X-Pass",
		`"api_description": {"url": "` + other.URL + `/openapi.json"}`: "authentication.token",
	} {
		user.Do("POST /scans/"+id+"/rescan", "{"+change+"}").Refused(400, problem.Validation, field, "given again")
		user.Do("POST /reports/schedules", fmt.Sprintf(`{"scan_id": %q, "schedule": {"frequency": "daily"}, "rescan": true,
			"configuration": {"dry_run": false, %s}}`, id, change)).Refused(400, problem.Validation, field, "given again")
	}
	user.Do("POST /scans/"+id+"/rescan", "{"+wider+", "+login+", "+headers+"}").Is(201)
}

func TestScansAndTriageFollowAnApplicationThroughEveryName(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for _, first := range []string{"", "shop"} {
		t.Run("first named "+first, func(t *testing.T) {
			t.Parallel()
			user, leaks := harness.Start(t).NewUser(), harness.Leaks{Framed: []string{"a", ""}}
			site, further := harness.NewLeakySite(t, leaks), harness.NewLeakySite(t, leaks)
			request := site.Scan(first)
			request.Scope.Origins, request.Checks.Include = []string{further.URL}, []string{"configuration"}
			scans := []string{user.Scan(request)}
			before := user.Findings(scans[0])
			if len(before) != 2 {
				t.Fatalf("the two origins have %d findings", len(before))
			}
			for _, each := range before {
				user.Triage(each.ID, finding.Accepted, "until spring")
			}
			made := user.SaveApplication(application.Request{Name: "Store", ScanID: scans[0]})
			scans = append(scans, user.ScanApplication(made.ID))
			user.Do("PATCH /applications/"+made.ID, `{"name": "Market"}`).Is(200)
			scans = append(scans, user.ScanApplication(made.ID))
			request.Application = "Store" // as a pipeline that was not told
			scans = append(scans, user.Scan(request))

			for _, id := range scans {
				after := user.Findings(id)
				if len(after) == 0 || len(after) != len(before) || slices.ContainsFunc(after, func(f wire.FindingDetail) bool {
					return f.Status != finding.Accepted
				}) {
					t.Errorf("%s found %+v", id, after)
				}
			}
			for _, name := range []string{"Market", "Store"} {
				current := harness.Data[[]wire.Finding](user.Get("/findings/current?status=all&application=" + name))
				if len(current) != len(before) || slices.ContainsFunc(current, func(f wire.Finding) bool { return f.Application != "Market" }) {
					t.Errorf("the flaws of %s are %+v", name, current)
				}
			}
			for _, each := range before {
				user.Triage(each.ID, finding.Open, "")
			}
			if all := harness.Data[wire.Overview](user.Get("/findings/overview")).Applications; len(all) != 1 || all[0].Application != "Market" ||
				user.Application(made.ID).Flaws.Open != len(before) {
				t.Errorf("the overview has %+v", all)
			}
			slices.Reverse(scans)
			for _, path := range []string{"/applications/" + made.ID + "/scans", "/scans?application=Market"} {
				listed := harness.Data[[]wire.Scan](user.Get(path))
				if !slices.Equal(lists.Map(listed, func(s wire.Scan) string { return s.ID }), scans) || listed[1].Application != "Market" {
					t.Errorf("%s lists %+v", path, listed)
				}
			}
			elsewhere := harness.NewLeakySite(t, leaks).URL
			// An application that takes over the old name shares nothing, and one that is saved again has it all.
			if other := user.SaveApplication(application.Request{Name: "Store", Scan: scan.Edit{Target: elsewhere}}); other.LastScan != nil {
				t.Errorf("another application has the scan %s", other.LastScan.ID)
			}
			user.Do("DELETE /applications/"+made.ID, nil).Is(200)
			if again := user.SaveApplication(application.Request{Name: "Market", Scan: scan.Edit{Target: site.URL}}); again.LastScan.ID != scans[0] {
				t.Errorf("saved again, its last scan is %+v", again.LastScan)
			}
		})
	}
}

func TestAnApplicationRefusesWhatItCouldNotKeep(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.NewLeakySite(t, harness.Leaks{})
	request := site.Scan("pipeline")
	request.DryRun = true
	user.Start(request)
	user.SaveApplication(application.Request{Name: "Taken", Scan: scan.Edit{Target: site.URL}})
	made := user.SaveApplication(application.Request{Name: "Shop", Scan: scan.Edit{Target: site.URL}})
	for body, field := range map[string]string{
		`{"name": "Taken"}`: "name", `{"name": "pipeline"}`: "name", `{"name": "https://elsewhere.test"}`: "name",
		`{"scan": {"dry_run": true}}`: "scan.dry_run", `{"scan": {"application": "other"}}`: "scan.application",
		`{"scan": {"scope": {"exclude": ["billing"]}}}`: "scan.scope.exclude", `{"scan": {"remove": ["target"]}}`: "scan.remove",
		`{"scan": {"webhooks": [{"url": "` + site.URL + `"}]}}`: "scan.webhooks[0].secret",
		`{"schedule": {"timezone": "Mars/Olympus"}}`:            "schedule.timezone", `{"schedule": {"time": "09:00"}}`: "schedule.frequency",
		`{"schedule": {"windows": [{"start": "9", "end": "10:00"}]}}`: "schedule.windows[0].start",
	} {
		user.Do("PATCH /applications/"+made.ID, body).Refused(400, problem.Validation, field)
	}
	user.Do("POST /applications", `{"name": "None"}`).Refused(400, problem.Validation, "scan.target")
	if listed := harness.Data[[]wire.Application](user.Get("/applications?name=" + url.QueryEscape("Shop"))); len(listed) != 1 ||
		!listed[0].UpdatedAt.Equal(made.UpdatedAt) || user.Get("/applications").Pagination.Total != 2 {
		t.Errorf("the application is now %+v", listed)
	}
}

func TestATargetThatDoesNotAnswerHasARemedyAndCanBeCorrected(t *testing.T) {
	t.Parallel()
	user, gone := harness.Start(t).NewUser(), httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		panic(http.ErrAbortHandler)
	}))
	defer gone.Close()
	at := "/applications/" + user.SaveApplication(application.Request{Name: "Shop", Scan: scan.Edit{Target: gone.URL}}).ID
	user.Do("POST "+at+"/scans", nil).Refused(400, problem.InvalidTarget, "Check the address")
	user.Do("PATCH "+at, application.Change{Scan: scan.Edit{Target: harness.NewLeakySite(t, harness.Leaks{}).URL}}).Is(200)
	user.Do("POST "+at+"/scans", `{"dry_run": true}`).Is(201)
}
