package acceptance_test

import (
	"bytes"
	"html"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify/chat"
	"assay/internal/domain/notify/chat/slacktest"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func connectedTeam(t *testing.T) (harness.Service, harness.Team) {
	service, slack := harness.StartWithSlack(t)
	return service, service.NewTeam(service.NewUser(), slack).Connected()
}

func slackStatus(user harness.User) chat.Status {
	return harness.Data[chat.Status](user.Get("/integrations/slack"))
}

func TestSlackSettingsMerge(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	put := func(body string) harness.Reply { return user.Do("PUT /integrations/slack", body) }
	put(`{"default_channel": "#security", "notifications": {"high_finding": false}, "projects": {"shop": {"channel": "shop", ` +
		`"notify_on": [" Critical"]}, "old": {}}}`).Is(200)
	put(`{"channels": {"critical": "C0123"}, "notifications": {"medium_finding": true}, "projects": {"shop": {"channel": "#store"}, ` +
		`"old": null, "quiet": {"notify_on": []}}}`).Is(200)
	want := chat.Settings{
		Notifications: chat.Switches{ScanStarted: true, ScanCompleted: true, CriticalFinding: true, MediumFinding: true, WeeklySummary: true},
		Channels:      chat.Channels{Default: "#security", Critical: "C0123"}, AllowedUsers: []string{},
		Projects: map[string]chat.Project{"shop": {Channel: "#store", NotifyOn: []finding.Severity{finding.Critical}},
			"quiet": {NotifyOn: []finding.Severity{}}},
	}
	put(`{"default_channel": "two words"}`).Refused(400, problem.Validation, "default_channel")
	put(`{"default_channel": "#a", "channels": {"default": "#b"}}`).Refused(400, problem.Validation, "differ")
	put(`{"notifications": {"low_finding": true}}`).Refused(400, problem.Validation, "low_finding")
	put(`{"default_channel": "#lost", "projects": {"shop": {"notify_on": ["urgent"]}}}`).Refused(400,
		problem.Validation, "projects.shop.notify_on[0]")
	put(`{"allowed_users": ["@ada"]}`).Refused(400, problem.Validation, "member id")
	user.Do("DELETE /integrations/slack", nil).Refused(404, problem.NotFound)
	if got := slackStatus(user); !reflect.DeepEqual(got.Settings, want) || got.DefaultChannel != "#security" ||
		got.Connected || len(got.Warnings) != 1 {
		t.Errorf("got %+v, want %+v and a warning", got, want)
	}
}

func TestAWorkspaceIsConnectedOnlyByTheBrowserThatAskedAndToOneAccount(t *testing.T) {
	t.Parallel()
	service, slack := harness.StartWithSlack(t)
	team, other := service.NewTeam(service.NewUser(), slack), service.NewTeam(service.NewUser(), slack)
	back := team.Allow(team.Workspace)
	other.Allow(other.Workspace)
	if planted, forged := other.Browser.Get(back), team.Browser.Get(back+"x"); planted.Status != 403 ||
		forged.Status != 403 || slackStatus(other.User).Connected {
		t.Fatalf("another's state answered %d, and a wrong one %d", planted.Status, forged.Status)
	}
	page := team.Browser.Get(team.Browser.Get(back).Location).Body
	if status := slackStatus(team.User); !status.Connected || status.DefaultChannel != "#general" ||
		!strings.Contains(page, `<option value="#payments"`) || strings.Contains(page, team.Workspace.Token()) {
		t.Fatalf("connected as %+v, with the page %s", status, page)
	}
	if again := team.Browser.Get(back); again.Status != 403 {
		t.Errorf("the callback's second use answered %d", again.Status)
	}

	if taken := other.Browser.Get(other.Allow(team.Workspace)); !strings.Contains(taken.Body, "connected to another account") {
		t.Errorf("a second account's install answered %d", taken.Status)
	}
	team.Do("DELETE /integrations/slack", nil).Is(200)
	harness.Eventually(t, "the token is revoked", func() bool { return team.Workspace.Token() == "" })
	team.Ask(team.Ada.Command("status"), "not connected")
	if other.Browser.Get(other.Allow(team.Workspace)); !slackStatus(other.User).Connected {
		t.Error("a workspace that was given up cannot be connected again")
	}
}

func TestSlackHearsOfAScanAndActsOnItsFinding(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	_, team := connectedTeam(t)
	team.Do("PUT /integrations/slack", `{"channels": {"scans": "#scans"}, "notifications": {"medium_finding": true}}`).Is(200)
	site := harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}})
	request := site.Scan("")
	scanID := team.Scan(request)
	started, ended := team.Posted("Scan started", site.URL, "Quick", "owner@example.test",
		"/scans/"+scanID), team.Posted("Scan completed", site.URL, "Duration", "*Medium*\n1", "|Full report>", "|PDF>")
	found := team.Findings(scanID)[0]
	alert := team.Posted("Medium finding", found.Title, "`GET /a`", "6.1", found.Impact[:20], "/findings/"+found.ID)
	if started.Channel != "#scans" || ended.Channel != "#scans" || alert.Channel != "#general" {
		t.Errorf("posted to %s, %s and %s", started.Channel, ended.Channel, alert.Channel)
	}

	team.Ask(team.Ada.Press(alert, "View details"), found.CWEID, found.Remediation.Summary[:20])
	team.Ask(team.Ada.Press(alert, "Create ticket"), "did not work", "tracker")
	github := trackertest.GitHub(t)
	team.Do("POST /integrations/trackers", github.Request()).Is(201)
	team.Send(team.Ada.Press(alert, "Create ticket")) // a double click
	team.Ask(team.Ada.Press(alert, "Create ticket"), "acme/shop#1")
	if filed := team.Posted("*Ticket*\n<", "Ticket asked for by <@U0ADA>"); len(github.Issues()) != 1 || !filed.Says(github.Issues()[0].URL) {
		t.Errorf("the issues are %+v, and the message %s", github.Issues(), filed.Text)
	}
	team.Send(team.Ada.Press(alert, "Mark fixed"))
	team.Posted("Marked fixed by <@U0ADA>", "Viewed by <@U0ADA>", "*Status*\nFixed")
	if got := team.Finding(found.ID); got.Status != finding.Fixed || got.UpdatedBy != "ada (Slack user U0ADA)" {
		t.Errorf("the finding is %s, by %s", got.Status, got.UpdatedBy)
	}

	team.Scan(request)
	reopened := team.Posted("Medium finding reopened")
	team.Send(team.Ada.Press(reopened, "Mark as reviewed"))
	team.Send(team.Bob.Press(reopened, "Mute"))
	if now := team.Posted("Reviewed by <@U0ADA>", "Muted by <@U0BOB>", "Open, muted, reviewed"); !slices.Equal(now.Labels(),
		[]string{"View details", "Mark fixed"}) {
		t.Errorf("the buttons are now %q", now.Labels())
	}
	if audit := string(team.Get("/audit").Body); !strings.Contains(audit, `"actor":"bob (Slack user U0BOB)","action":"slack.pressed"`) {
		t.Errorf("the audit log lacks the press: %s", audit)
	}
}

// follow downloads what an answer's share link leads to.
func follow(t *testing.T, service harness.Service, user harness.User, answer slacktest.Message) []byte {
	user.URL = service.Base()
	link := regexp.MustCompile(`(/share/\w+)\|`).FindStringSubmatch(answer.Text)
	if link == nil {
		t.Fatalf("no link in %s", answer.Text)
	}
	button := downloadButton.FindSubmatch(user.WithKey("").Get(link[1]).Is(200).Body)
	return fetchSigned(t, html.UnescapeString(string(button[1])))
}

func TestSlackCommandsAndTheButtonsOfAScan(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service, team := connectedTeam(t)
	site := harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}})
	if status, help := team.Ada.Command("").Send(); status != 200 ||
		!help.Says("/assay scan", "/assay status", "/assay findings", "/assay report") {
		t.Errorf("help answered %d: %s", status, help.Text)
	}
	if _, mistake := team.Ada.Command("<!channel> now").Send(); !mistake.Says("no command", "/assay scan") {
		t.Errorf("a mistake answered: %s", mistake.Text)
	}
	team.Ask(team.Ada.Command("status"), "No scan")
	typed := team.Ada.Command("  Scan   <" + site.URL + "|the shop>  —mode quick ")
	team.Ask(typed, "quick scan", site.URL)
	team.Send(typed) // a replay
	ended := team.Posted("Scan completed")
	scans := harness.Data[[]wire.Scan](team.Get("/scans"))
	if len(scans) != 1 || scans[0].CreatedBy != "ada (Slack user U0ADA)" {
		t.Fatalf("scans: %+v", scans)
	}
	team.Ask(team.Ada.Command("findings —days 3"), "last 3 days", "1 (1 medium)", "Top issues", site.URL+"/a")
	team.Ask(team.Ada.Command("findings --days soon"), "--days: must be a number")
	if file := follow(t, service, team.User,
		team.Ask(team.Ada.Command("report `"+scans[0].ID+"` --format=JSON"), "JSON report")); !bytes.Contains(file, []byte(scans[0].ID)) {
		t.Errorf("the report is %.200s", file)
	}

	team.Ask(team.Bob.Press(ended, "View report"), "1 open finding")
	if file := follow(t, service, team.User,
		team.Ask(team.Bob.Press(ended, "Download"), "PDF report")); !bytes.HasPrefix(file, []byte("%PDF")) {
		t.Errorf("the download is %.200q", file)
	}
	click, again := team.Send(team.Bob.Press(ended, "Rescan")), team.Send(team.Bob.Press(ended, "Rescan"))
	harness.Eventually(t, "both clicks are answered", func() bool { return len(click.Answers()) > 0 && len(again.Answers()) > 0 })
	team.Posted("Viewed by <@U0BOB>", "Downloaded by <@U0BOB>", "Rescanned by <@U0BOB>")
	if scans = harness.Data[[]wire.Scan](team.Get("/scans")); len(scans) != 2 || scans[0].ParentScanID != scans[1].ID {
		t.Errorf("after a double click: %+v", scans)
	}
	team.Await(scans[0].ID, scan.Completed)
}

func TestSlackIsHeldToTheRulesOfTheAPI(t *testing.T) {
	t.Parallel()
	service, slack := harness.StartWithSlack(t)
	site := harness.NewLeakySite(t, harness.Leaks{})
	host := strings.TrimPrefix(site.URL, "http://")
	team := service.NewTeam(service.NewUserOn(account.Starter, account.Limits{RequestsPerMinute: 100_000}, host), slack).Connected()
	stranger := service.NewTeam(service.NewUser(), slack).Connected()

	stale, early, forged := team.Ada.Command("scan "+site.URL), team.Ada.Command("scan "+site.URL), team.Ada.Command("scan "+site.URL)
	stale.Timestamp, early.Timestamp, forged.Secret = time.Now().Add(-6*time.Minute), time.Now().Add(10*time.Minute), "a guess"
	for _, request := range []slacktest.Request{stale, early, forged} {
		if status, _ := request.Send(); status != 401 {
			t.Errorf("a request signed at %v answered %d", request.Timestamp, status)
		}
	}
	team.Ask(team.Ada.Command("scan "+harness.NewLeakySite(t, harness.Leaks{}).URL), "did not work", "allow")

	slow := site.Scan("")
	slow.Limits.RequestsPerSecond = 1
	running := team.Await(team.Start(slow).ID, scan.Running).ID
	team.Ask(team.Ada.Command("scan "+site.URL+" --mode standard"), "standard scan")
	team.Ask(team.Ada.Command("status"), running, "quick", "% · started", "standard · 0% · waiting")
	team.Cancel(harness.Data[[]wire.Scan](team.Get("/scans?status=queued"))[0].ID, running)
	cancelled := team.Posted("Scan cancelled", "did not test")

	stranger.Ask(stranger.Ada.Command("report "+running), "there is no scan")
	stranger.Ask(stranger.Ada.Press(cancelled, "Rescan"), "there is no scan")
	guest := team.Workspace.Person(team.Ada.Base, "U0GUEST", "guest")
	guest.TeamID = stranger.Workspace.ID
	team.Ask(guest.Press(cancelled, "Rescan"), "not among")
	team.Do("PUT /integrations/slack", `{"allowed_users": ["U0ADA"]}`).Is(200)
	team.Ask(team.Bob.Command("findings"), "not among", "U0BOB")
	team.Ask(team.Ada.Command("status"), "No scan")
	if total := team.Get("/scans").Pagination.Total; total != 2 || len(stranger.Workspace.Messages()) > 0 {
		t.Errorf("%d scans, and the stranger heard %v", total, stranger.Workspace.Messages())
	}
}

func TestAlertsOutlastThrottlingAnArchivedChannelAndARevokedToken(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	_, team := connectedTeam(t)
	site := harness.NewLeakySite(t, harness.Leaks{})
	team.Do("PUT /integrations/slack", `{"channels": {"scans": "#scans"}, "notifications": {"scan_started": false}}`).Is(200)
	team.Workspace.Archive("scans")
	team.Workspace.Outage(1, slacktest.Throttled(1))
	short := site.Scan("")
	short.Limits.MaxRequests = 20
	team.Scan(short)
	if note := team.Posted("Not delivered: Scan incomplete", "#scans: it is archived", "/scans/scan_"); note.Channel != "#general" ||
		note.Says(site.URL) {
		t.Errorf("%s was told %s", note.Channel, note.Text)
	}
	if warnings := slackStatus(team.User).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "archived") {
		t.Errorf("warnings: %q", warnings)
	}

	team.Workspace.Revoke()
	team.Scan(short)
	harness.Eventually(t, "the connection is known to be revoked", func() bool { return !slackStatus(team.User).Connected })
	if page := team.Browser.Get("/settings/slack").Body; !strings.Contains(page, "Slack has revoked") || team.Workspace.Refused() != 4 {
		t.Errorf("%d calls were refused, and the page is %s", team.Workspace.Refused(), page)
	}
	team.Connected().Do("PUT /integrations/slack", `{"channels": {"scans": ""}}`).Is(200)
	short.Target += "/?access_token=sekrit123456"
	team.Scan(short)
	if incomplete := team.Posted("Scan incomplete", "did not test", site.URL); incomplete.Says("sekrit") {
		t.Errorf("the target's query is posted: %s", incomplete.Text)
	}
	wrong := site.Scan("")
	wrong.Scope.Exclude = []string{"*"}
	team.Await(team.Start(wrong).ID, scan.Failed)
	if failed := team.Posted("Scan failed"); failed.Says("Critical") || !slices.Equal(failed.Labels(), []string{"Rescan"}) {
		t.Errorf("a failed scan is announced as %s", failed.Text)
	}
}

func TestAFloodOfHostileFindingsBecomesADigestAndPingsNoOne(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service, team := connectedTeam(t)
	team.Do("PUT /integrations/slack", `{"channels": {"critical": "#critical"}}`).Is(200)
	site := harness.NewLeakySite(t, harness.Leaks{})
	model := harness.Advised(site.URL, outcome.ModelAdvice{})
	model.Title, model.Path = "<!channel> <@U0ADA> @here *"+strings.Repeat("&😀", 400), "/<!everyone>`"+strings.Repeat("<", 3000)
	model.Impact, model.Description, model.Input.Name = "<!here|here>", strings.Repeat("<http://evil.invalid|x> ", 500), "<!subteam^S1>"
	slow := site.Scan("")
	slow.Limits.RequestsPerSecond = 1
	service.Seed(team.User, team.Start(slow).ID, harness.Copies(model, 66)) // 22 each of critical, high and medium

	harness.Eventually(t, "both digests and all alerts are posted", func() bool {
		return len(team.Workspace.Messages("17 more findings", "and 2 more")) == 2 && len(team.Workspace.Messages("CVSS score")) >= 10
	})
	alerts := team.Workspace.Messages("CVSS score", "&lt;!channel&gt;")
	criticals := slices.DeleteFunc(slices.Clone(alerts), func(m slacktest.Message) bool {
		return m.Heading != "Critical finding" || m.Channel != "#critical"
	})
	if len(alerts) != 10 || len(criticals) != 5 || alerts[0].Says("<@U0ADA>") {
		t.Errorf("%d alerts, of which %d critical: %s", len(alerts), len(criticals), alerts[0].Text)
	}
	team.Ask(team.Ada.Press(alerts[0], "View details"), "&lt;http://evil.invalid")
}

func TestAScheduledReportIsPostedToItsChannel(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service, team := connectedTeam(t)
	site := harness.NewLeakySite(t, harness.Leaks{})
	due, scanID := time.Now().UTC().Add(-2*time.Minute), team.Scan(site.Scan(""))
	earlier := service.Operator.Schedules
	earlier.Clock = func() time.Time { return due.Add(-time.Hour) }
	create := func(channel string) string {
		return "/reports/schedules/" + porttest.Must(earlier.Create(t.Context(), account.Operator(team.AccountID), schedule.Request{
			ScanID: scanID, Format: "html", Timing: recurrence.TimingRequest{Frequency: recurrence.Daily, Time: due.Format("15:04")},
			Delivery: schedule.DeliveryRequest{SlackChannel: &channel},
		})).ID
	}
	settled := func(path string) (got wire.Schedule) {
		harness.Eventually(t, "the run is posted", func() bool {
			got = harness.Data[wire.Schedule](team.Get(path))
			return got.LastRun != nil && got.LastRun.Slack != nil && got.LastRun.Slack.Status != schedule.Unsent
		})
		return got
	}
	public, private := create("#weekly"), create("#private")
	if sent, refused := settled(public), settled(private); sent.LastRun.Slack.Status != schedule.Sent ||
		len(sent.Warnings) > 0 || !strings.Contains(strings.Join(refused.Warnings, ""), "/invite") {
		t.Errorf("the schedules are %+v and %+v", sent, refused)
	}
	posts := team.Workspace.Messages("Scheduled report", site.URL, "Risk score")
	if len(posts) != 1 || posts[0].Channel != "#weekly" {
		t.Fatalf("posted: %v", posts)
	}
	if file := follow(t, service, team.User,
		team.Ask(team.Ada.Press(posts[0], "Download"), "HTML report")); !bytes.Contains(file, []byte(site.URL)) {
		t.Errorf("the download is %.200s", file)
	}
}
