package acceptance_test

import (
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/platform/ids"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

// settledForms create something, or act on a record that is the same for as long as its id is. Pausing and signing out only take away.
var settledForms = regexp.MustCompile(`^POST (/scans|/reports/(new|schedules/new|\{report_id\})|/settings/(keys|webhooks|profile))|` +
	`^POST /applications/new$|^POST /settings/(users|targets|trackers)$|/(retest|verify|pause|sign-out)$`)

var hiddenField = regexp.MustCompile(`<input type="hidden" name="([^"]+)" value="([^"]*)"`)

// openForm gives the hidden fields of a page's form.
func (c company) openForm(page, action string) url.Values {
	body := c.owner.browser.Get(page).Body
	form := regexp.MustCompile(`(?s)method="post" action="` + action + `[?"].*?</form>`).FindString(body)
	if form == "" {
		c.T.Fatalf("%s has no form for %s: %s", page, action, body)
	}
	fields := url.Values{}
	for _, match := range hiddenField.FindAllStringSubmatch(form, -1) {
		fields.Add(match[1], html.UnescapeString(match[2]))
	}
	return fields
}

func TestAFormLeftOpenDoesNotActOnWhatChangedSince(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := newCompany(t)
	c.team.Connected()
	c.ids["grant_id"] = c.ids["schedule_id"]
	do := func(request, body string) func() {
		return func() { c.owner.Do(c.at(request), strings.ReplaceAll(body, "NEW", ids.Secret())).Is(200) }
	}
	post := func(action, form string) func() {
		return func() {
			c.owner.browser.Post(c.at(action), porttest.Must(url.ParseQuery(strings.ReplaceAll(form, "NEW", ids.Secret()))))
		}
	}
	other := map[string]string{"member": "owner", "owner": "member"}
	setRole := func() {
		for _, each := range harness.Data[[]wire.User](c.Get("/users")) {
			if each.ID == c.ids["user_id"] {
				do("PATCH /users/{user_id}", `{"role": "`+other[string(each.Role)]+`"}`)()
			}
		}
	}
	fileAnother := func() {
		do("DELETE /findings/{finding_id}/ticket", "")()
		c.Do(c.at("POST /findings/{finding_id}/ticket"), nil).Is(201)
		c.awaitTicket()
	}
	const finding, schedule = "/findings/{finding_id}", "/reports/schedules/one/{schedule_id}"
	const target, tracker, slack = "/settings/targets/{target_id}", "/settings/trackers/{tracker_id}", "/settings/slack"
	const provider, user, grant = "/settings/single-sign-on", "/settings/users/{user_id}", "/settings/grants/{grant_id}"
	note, route := do("PATCH "+finding, `{"notes": "NEW"}`), do("PUT /integrations/slack", `{"projects": {"shop": {"channel": "#NEW"}}}`)
	redirect := do("PATCH /reports/schedules/{schedule_id}", `{"delivery": {"slack_channel": "#NEW"}}`)
	exclude := do("PATCH /targets/{target_id}", `{"ceilings": {"exclude": ["/NEW"]}}`)
	label := do("PATCH /integrations/trackers/{tracker_id}", `{"labels": ["NEW"]}`)
	brand := do("POST /reports/branding", `{"company_name": "NEW"}`)
	setProvider := post(provider, "client_id=NEW&client_secret=b&issuer="+c.issuer)
	const app = "/applications/{application_id}"
	narrow := do("PATCH "+app, `{"scan": {"scope": {"exclude": ["/NEW"]}}, "schedule": {"frequency": "monthly", "paused": true}}`)
	narrow()
	route()
	setProvider()

	tried := map[string]bool{}
	for _, each := range []struct {
		page, action, typed string
		meanwhile           func()
	}{
		{finding, finding + "/ticket/unlink", "", fileAnother},
		{finding, finding + "/ticket", "", label},
		{finding, finding + "/triage", "status=open&notes=mine", note},
		{"/findings", "/findings", "change=fixed&finding_ids={finding_id}", note},
		{app, app + "/resume", "", narrow},
		{app, app + "/delete", "", narrow},
		{app + "/edit", app + "/edit", "limits.requests_per_second=1", narrow},
		{app, app + "/scans", "", narrow},
		{"/settings/due-dates", "/settings/due-dates", "critical=2", do("PATCH /findings/due-dates", `{"low": 1}`)},
		{schedule + "/edit", schedule + "/edit", "schedule.frequency=daily", redirect},
		{schedule, schedule + "/resume", "", redirect},
		{schedule, schedule + "/delete", "", redirect},
		{"/settings/grants", grant + "/adopt", "", redirect},
		{"/settings/grants", grant + "/delete", "", redirect},
		{target, target + "/ceilings", "ceilings.requests_per_second=10", exclude},
		{target, target + "/environment", "environment=test", exclude},
		{target, target + "/delete", "", exclude},
		{tracker, tracker, "", label},
		{tracker, tracker + "/delete", "", label},
		{slack, slack, "", route},
		{slack, slack + "/projects", "project=shop", route},
		{slack, slack + "/projects/remove", "", route},
		{slack, slack + "/disconnect", "", route},
		{"/settings/branding", "/settings/branding", "company_name=Mine", brand},
		{"/settings/branding", "/settings/branding/delete", "", brand},
		{"/settings/retention", "/settings/retention", "days=30", do("PUT /scans/retention", `{"days": 90}`)},
		{provider, provider, "", setProvider},
		{provider, provider + "/remove", "", setProvider},
		{"/settings/users", user + "/role", "", setRole},
		{"/settings/users", user + "/link", "", setRole},
		{"/settings/users", user + "/remove", "", setRole},
	} {
		tried["POST "+each.action] = true
		send := func(form url.Values) (refused bool) {
			reply := c.owner.browser.Post(c.at(each.action), porttest.Must(url.ParseQuery(form.Encode()+"&"+c.at(each.typed))))
			return reply.Status == 400 && strings.Contains(reply.Body, "has changed since")
		}
		form := c.openForm(c.at(each.page), c.at(each.action))
		each.meanwhile()
		if audited := c.Get("/audit").Pagination.Total; !send(form) || c.Get("/audit").Pagination.Total != audited {
			t.Errorf("%s acted on what it had not shown", each.action)
		}
		// The same form works when it is fresh. Those whose record later cases need are not sent again.
		if needed := regexp.MustCompile(`/(delete|remove|resume|disconnect|ticket)$`); !needed.MatchString(each.action) &&
			send(c.openForm(c.at(each.page), c.at(each.action))) {
			t.Errorf("%s is refused though nothing has changed", each.action)
		}
	}
	for _, page := range postedPages() {
		if !tried[page] && !settledForms.MatchString(page) {
			t.Errorf("this test does not try %s", page)
		}
	}
}
