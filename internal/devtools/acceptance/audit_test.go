package acceptance_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

// change is a request that changes something, and the action that it must log.
type change struct {
	request, body string
	action        account.Action
}

// apiChanges are in an order in which each succeeds.
var apiChanges = []change{
	{"POST /scans/baseline-parts", `{"findings": [{"route": "/"}]}`, account.BaselineUploaded},
	{"PATCH /findings/{finding_id}", `{"notes": "one"}`, account.FindingUpdated},
	{"PATCH /findings/bulk", `{"finding_ids": ["{finding_id}"], "notes": "two"}`, account.FindingUpdated},
	{"PATCH /findings/due-dates", `{"low": 200}`, account.DueDatesSet},
	{"POST /findings/{finding_id}/retest", "", account.FindingRetested},
	{"POST /scans/{scan_id}/rules/{rule_id}/confirm", "", account.RuleConfirmed},
	{"POST /scans/{scan_id}/rules/{rule_id}/reject", "", account.RuleRejected},
	{"DELETE /findings/{finding_id}/ticket", "", account.TicketUnlinked},
	{"POST /findings/{finding_id}/ticket", "", account.TicketRequested},
	{"POST /webhooks/deliveries/{delivery_id}/resend", "", account.WebhookResent},
	{"DELETE /scans/{scan_id}/webhooks/{webhook_id}", "", account.WebhookDeleted},
	{"POST /scans/{scan_id}/webhooks", `{"url": "SITE/hook"}`, account.WebhookCreated},
	{"POST /reports/{report_id}/share", "", account.ShareCreated},
	{"DELETE /reports/{report_id}/share/{share_id}", "", account.ShareRevoked},
	{"POST /reports", `{"scan_id": "{scan_id}", "format": "json"}`, account.ReportCreated},
	{"DELETE /reports/{report_id}", "", account.ReportDeleted},
	{"POST /reports/branding", `{"company_name": "Acme"}`, account.BrandingSet},
	{"DELETE /reports/branding", "", account.BrandingDeleted},
	{"POST /reports/schedules", `{"scan_id": "{scan_id}", "schedule": {"frequency": "monthly"}}`, account.ScheduleCreated},
	{"PATCH /reports/schedules/{schedule_id}", `{"format": "html"}`, account.ScheduleUpdated},
	{"DELETE /reports/schedules/{schedule_id}", "", account.ScheduleDeleted},
	{"POST /integrations/trackers", "TRACKER", account.TrackerCreated},
	{"PATCH /integrations/trackers/{tracker_id}", `{"labels": []}`, account.TrackerUpdated},
	{"DELETE /integrations/trackers/{tracker_id}", "", account.TrackerDeleted},
	{"PUT /integrations/slack", `{"default_channel": "#scans"}`, account.SlackUpdated},
	{"DELETE /integrations/slack", "", account.SlackDisconnected},
	{"POST /targets", `{"host": "new.test"}`, account.TargetCreated},
	{"POST /targets/{target_id}/verify", "", account.TargetVerified},
	{"PATCH /targets/{target_id}", `{"environment": "test"}`, account.TargetUpdated},
	{"DELETE /targets/{target_id}", "", account.TargetDeleted},
	{"PUT /scans/retention", `{"days": 90}`, account.RetentionSet},
	{"POST /keys", `{"name": "new"}`, account.KeyCreated},
	{"POST /grants/{grant_id}/adopt", "", account.GrantAdopted},
	{"DELETE /grants/{grant_id}", "", account.KeyRevoked},
	{"DELETE /keys/{key_id}", "", account.KeyRevoked},
	{"POST /users", `{"email": "new@example.test"}`, account.UserInvited},
	{"PATCH /users/{user_id}", `{"role": "owner"}`, account.UserRoleChanged},
	{"DELETE /users/{user_id}", "", account.UserRemoved},
	{"POST /applications", `{"name": "new", "scan": {"target": "SITE"}}`, account.ApplicationCreated},
	{"PATCH /applications/{application_id}", `{"scan": {"mode": "quick"}}`, account.ApplicationUpdated},
	{"POST /applications/{application_id}/scans", `{"dry_run": true}`, account.ScanCreated},
	{"DELETE /applications/{application_id}", "", account.ApplicationDeleted},
	{"POST /scans", `{"target": "SITE", "webhooks": [{"url": "SITE/hook"}], "dry_run": true}`, account.WebhookCreated},
	{"POST /scans/{scan_id}/rescan", `{"limits": {"requests_per_second": 1}}`, account.ScanCreated},
	{"POST /scans/{scan_id}/cancel", "", account.ScanCancelled},
	{"DELETE /scans/{scan_id}", "", account.ScanDeleted},
}

// pageChanges are those of the dashboard, with their forms.
var pageChanges = []change{
	{"POST /findings/{finding_id}/triage", "notes=one", account.FindingUpdated},
	{"POST /settings/due-dates", "critical=3", account.DueDatesSet},
	{"POST /findings", "change=reviewed&finding_ids={finding_id}", account.FindingUpdated},
	{"POST /findings/{finding_id}/retest", "", account.FindingRetested},
	{"POST /scans/{scan_id}/rules/{rule_id}/confirm", "", account.RuleConfirmed},
	{"POST /scans/{scan_id}/rules/{rule_id}/reject", "", account.RuleRejected},
	{"POST /findings/{finding_id}/ticket/unlink", "", account.TicketUnlinked},
	{"POST /findings/{finding_id}/ticket", "", account.TicketRequested},
	{"POST /settings/webhooks/{delivery_id}/resend", "", account.WebhookResent},
	{"POST /scans/{scan_id}/webhooks/{webhook_id}/delete", "", account.WebhookDeleted},
	{"POST /scans/{scan_id}/webhooks", "url=SITE/hook", account.WebhookCreated},
	{"POST /reports/{report_id}/shares", "", account.ShareCreated},
	{"POST /reports/{report_id}/shares/{share_id}/revoke", "", account.ShareRevoked},
	{"POST /reports/new", "scan_id={scan_id}&format=json", account.ReportCreated},
	{"POST /reports/{report_id}/delete", "", account.ReportDeleted},
	{"POST /settings/branding", "company_name=Acme", account.BrandingSet},
	{"POST /settings/branding/delete", "", account.BrandingDeleted},
	{"POST /reports/schedules/new", "scan_id={scan_id}&schedule.frequency=daily", account.ScheduleCreated},
	{"POST /reports/schedules/one/{schedule_id}/edit", "schedule.frequency=daily", account.ScheduleUpdated},
	{"POST /reports/schedules/one/{schedule_id}/resume", "", account.ScheduleUpdated},
	{"POST /reports/schedules/one/{schedule_id}/pause", "", account.ScheduleUpdated},
	{"POST /reports/schedules/one/{schedule_id}/delete", "", account.ScheduleDeleted},
	{"POST /settings/trackers", "TRACKER", account.TrackerCreated},
	{"POST /settings/trackers/{tracker_id}", "TRACKER", account.TrackerUpdated},
	{"POST /settings/trackers/{tracker_id}/delete", "", account.TrackerDeleted},
	{"POST /settings/slack", "", account.SlackUpdated},
	{"POST /settings/slack/projects", "project=shop", account.SlackUpdated},
	{"POST /settings/slack/projects/remove", "project=shop", account.SlackUpdated},
	{"POST /settings/slack/disconnect", "", account.SlackDisconnected},
	{"POST /settings/targets", "host=new.test", account.TargetCreated},
	{"POST /settings/targets/{target_id}/verify", "", account.TargetVerified},
	{"POST /settings/targets/{target_id}/environment", "environment=test", account.TargetUpdated},
	{"POST /settings/targets/{target_id}/ceilings", "ceilings.requests_per_second=3", account.TargetUpdated},
	{"POST /settings/targets/{target_id}/delete", "", account.TargetDeleted},
	{"POST /settings/retention", "days=90", account.RetentionSet},
	{"POST /settings/keys", "name=new", account.KeyCreated},
	{"POST /settings/grants/{grant_id}/adopt", "", account.GrantAdopted},
	{"POST /settings/grants/{grant_id}/delete", "", account.KeyRevoked},
	{"POST /settings/keys/{key_id}/revoke", "", account.KeyRevoked},
	{"POST /settings/users", "email=new@example.test", account.UserInvited},
	{"POST /settings/users/{user_id}/role", "role=owner", account.UserRoleChanged},
	{"POST /settings/users/{user_id}/link", "", account.UserLinkIssued},
	{"POST /settings/users/{user_id}/sign-out", "", account.UserSessionsEnded},
	{"POST /settings/users/{user_id}/remove", "", account.UserRemoved},
	{"POST /settings/single-sign-on", "issuer=ISSUER&client_id=a&client_secret=b", account.SingleSignOnUpdated},
	{"POST /settings/single-sign-on/remove", "", account.SingleSignOnRemoved},
	{"POST /applications/new", "name=new&target=SITE", account.ApplicationCreated},
	{"POST /applications/{application_id}/edit", "schedule.frequency=daily&limits.requests_per_second=1", account.ApplicationUpdated},
	{"POST /applications/{application_id}/pause", "", account.ApplicationUpdated},
	{"POST /applications/{application_id}/resume", "", account.ApplicationUpdated},
	{"POST /applications/{application_id}/scans", "", account.ScanCreated},
	{"POST /applications/{application_id}/delete", "", account.ApplicationDeleted},
	{"POST /scans/{scan_id}/edit", "dry_run=on", account.ScanCreated},
	{"POST /scans", "target=SITE&dry_run=on", account.ScanCreated},
	{"POST /scans/{scan_id}/writes", "add_allow_writes=POST+/orders", account.ScanCreated},
	{"POST /scans/{scan_id}/rescan", "", account.ScanCreated},
	{"POST /scans/{scan_id}/cancel", "", account.ScanCancelled},
	{"POST /scans/{scan_id}/delete", "", account.ScanDeleted},
	{"POST /settings/profile/sessions/{session_id}/sign-out", "", account.UserSignedOut},
	{"POST /settings/profile/password", "current_password=PASSWORD&new_password=PASSWORD", account.UserPasswordChanged},
	{"POST /sign-out", "", account.UserSignedOut},
}

// expectAudited sends each change as the owner. Routes are all that the transport has, and none may be left out.
func (c company) expectAudited(changes []change, routes []string, fill *strings.Replacer, send func(request, body string) (int, string)) {
	c.team.Connected()
	c.ids["grant_id"] = c.keyFrom(c.User, 0).ID
	claimed := harness.Data[wire.Target](c.Get(c.at("/targets/{target_id}")))
	c.home.World.SetTXT("_assay."+c.mark+".test", claimed.Token)
	for _, route := range routes {
		if !slices.ContainsFunc(changes, func(each change) bool { return each.request == route }) {
			c.T.Errorf("this test does not try %s", route)
		}
	}
	for _, each := range changes {
		if each.action == account.ScanCancelled {
			unhurried := harness.Data[wire.Scan](c.Do(c.at("POST /scans/{scan_id}/rescan"), `{"limits": {"requests_per_second": 1}}`))
			c.ids["scan_id"] = unhurried.ID
		}
		last := harness.Data[[]account.AuditEntry](c.Get("/audit?limit=1"))[0].ID
		if status, reply := send(c.at(each.request), fill.Replace(c.at(each.body))); status >= http.StatusBadRequest {
			c.T.Errorf("%s answered %d: %.1500s", each.request, status, reply[max(0, strings.Index(reply, "<main")):])
			continue
		}
		if !slices.ContainsFunc(harness.Data[[]account.AuditEntry](c.Get("/audit")), func(e account.AuditEntry) bool {
			return e.ID > last && e.Action == string(each.action) && e.Actor == c.owner.Session.User.Email
		}) {
			c.T.Errorf("%s logged no %s", each.request, each.action)
		}
	}
}

func TestEveryRouteThatChangesSomethingIsAudited(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := newCompany(t)
	var routes []string
	for _, o := range keyedOperations() {
		if o.Method != http.MethodGet {
			routes = append(routes, o.Method+" "+strings.TrimPrefix(o.Path, "/v1"))
		}
	}
	fill := strings.NewReplacer("SITE", c.site, "TRACKER", string(porttest.Must(json.Marshal(c.tracker.Request()))))
	c.expectAudited(apiChanges, routes, fill, func(request, body string) (int, string) {
		reply := c.owner.Do(request, body)
		return reply.Status, string(reply.Body)
	})
}

func postedPages() []string {
	return slices.DeleteFunc(privatePages(), func(page string) bool { return !strings.HasPrefix(page, http.MethodPost) })
}

func TestEveryFormIsAudited(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := newCompany(t)
	second := porttest.Must(c.home.Operator.Users.SignIn(t.Context(),
		user.Credentials{Email: c.owner.Session.User.Email, Password: dashboardtest.Password}, user.Client{}))
	c.ids["session_id"] = porttest.Must(c.home.Operator.Users.Authenticate(t.Context(), second)).ID
	tracker := c.tracker.Request()
	fill := strings.NewReplacer("SITE", c.site, "ISSUER", c.issuer, "PASSWORD", url.QueryEscape(dashboardtest.Password),
		"TRACKER", url.Values{"kind": {"github"}, "url": {tracker.URL}, "repository": {tracker.Repository}, "token": {tracker.Token}}.Encode())
	c.expectAudited(pageChanges, postedPages(), fill, func(request, body string) (int, string) {
		reply := c.owner.browser.Post(strings.TrimPrefix(request, "POST "), porttest.Must(url.ParseQuery(body)))
		return reply.Status, reply.Body
	})
}
