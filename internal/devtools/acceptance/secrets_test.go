//go:build !race && !awsrig

package acceptance_test

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/notify/chat/slacktest"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/report"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api"
	"assay/internal/transport/api/export"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

// postbox writes mail to a log, with its attachment unpacked.
type postbox struct{ harness.Log }

func (p *postbox) Send(_ context.Context, m platform.Message) error {
	text := fmt.Sprintln(m.To, m.Subject, m.Text)
	if m.Attachment != nil {
		text += fmt.Sprintln(m.Attachment.Filename, legible(m.Attachment.Content))
	}
	// One write, so that a test which waits for the recipient finds the attachment too.
	fmt.Fprint(p, text)
	return nil
}

func TestAPlantedSecretShowsNowhere(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var log harness.Log
	var mail postbox
	p := &planted{t, map[string]string{}}
	slack, withSlack := harness.NewSlack(t)
	l := harness.StartLocal(t, func(c *local.Config) {
		withSlack(c)
		c.Mail, c.Logger = &mail, slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	team := l.NewTeam(l.NewUser(), slack).Connected()
	request, hooked := blabbingSite(t, p), harness.NewReceiver(t, nil)
	request.Webhooks = []scan.WebhookRequest{{URL: hooked.URL + "/hooks/" + p.plant("token in a webhook's address"),
		Secret: p.plant("given webhook secret")}}
	l.GiveKeyToOwner(team.User)
	f := furnish(l.Service, team.User, request)
	maps.Copy(p.secrets, f.shownOnce)
	maps.Copy(p.secrets, map[string]string{
		"API key": team.Key, "tracker token": f.tracker.Request().Token, "user's password": dashboardtest.Password,
		"dashboard session": team.Browser.Cookies[dashboardtest.SessionCookie],
		"Slack token":       team.Workspace.Token(), "Slack signing secret": slack.App.SigningSecret,
		"Slack client secret": slack.App.ClientSecret,
	})
	setSingleSignOn(p, team.Browser)
	scanID := f.ids["scan_id"]
	findings := f.Findings(scanID)
	flaw := findings[slices.IndexFunc(findings, func(found wire.FindingDetail) bool { return strings.Contains(found.Check, "xss") })].ID

	// shown is for content that has the evidence, and so would have the secrets.
	shown := func(where, content string) {
		t.Helper()
		if p.search(where, content); !strings.Contains(content, echoed) || !strings.Contains(content, outcome.Redacted) {
			t.Errorf("%s lacks the evidence, so searching it shows nothing", where)
		}
	}
	for _, format := range report.Formats {
		for _, template := range report.Templates {
			made := f.Report(report.Request{ScanID: scanID, Format: format, Template: template,
				Options: report.RequestOptions{IncludePOC: new(true)}})
			shown(fmt.Sprint("the ", template, " ", format), legible(f.Get("/reports/"+made.ID+"/download").Is(200).Body))
		}
	}
	for _, format := range export.Formats {
		p.search(string(format)+" export", string(f.Get("/findings/export?scan_id="+scanID+"&format="+string(format)).Is(200).Body))
	}

	f.Do("POST /findings/"+flaw+"/ticket", nil).Is(201)
	harness.Eventually(t, "the ticket is filed", func() bool {
		return harness.Data[ticket.Ticket](f.Get("/findings/"+flaw+"/ticket")).Status == ticket.Created
	})
	shown("the tickets", fmt.Sprint(f.tracker.Issues()))
	f.Do("POST /findings/"+flaw+"/retest", nil).Is(200)
	f.Do("PATCH /reports/schedules/"+f.ids["schedule_id"], schedule.Change{
		Format: report.HTML, Paused: new(false),
		Timing:   recurrence.TimingRequest{Frequency: recurrence.Daily, Time: l.Operator.Now().Add(2 * time.Minute).Format("15:04")},
		Delivery: schedule.DeliveryRequest{Email: []string{"boss@example.test"}, SlackChannel: new("#scans")},
	}).Is(200)
	l.Clock.Advance(2 * time.Minute)
	harness.Eventually(t, "the schedule has scanned again and mailed its report", func() bool {
		return strings.Contains(mail.String(), "boss@example.test")
	})
	shown("the mail", mail.String())
	origin, _, _ := strings.Cut(f.site, "/?")
	failed := f.Await(f.Start(refusedAt(p, origin)).ID, scan.Failed).ID
	p.search("a scan that failed", string(f.Get("/scans/"+failed).Body)+string(f.Get("/scans/"+failed+"/coverage").Body))
	team.Posted(failed)
	searchSlack(p, team, origin)

	for _, found := range findings {
		f.ids["finding_id"] = found.ID
		searchReplies(p, f, team.Browser, found.ID != flaw)
	}
	shown("the finding", string(f.Get("/findings/"+flaw).Body))
	for _, posted := range slices.Concat(hooked.Await(3), f.receiver.Await(3)) {
		p.search("a webhook's "+posted.Event, fmt.Sprint(posted.Header, string(posted.Body)))
	}
	if p.search("the log", log.String()); !strings.Contains(log.String(), "level=DEBUG") {
		t.Error("the log has no debugging lines")
	}
	searchFolder(p, l.Dir)
}

func searchFolder(p *planted, dir string) {
	porttest.OK(p.T, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := fs.ReadFile(os.DirFS(dir), name) // a folder has none
		p.search("the data folder's "+name, name+string(content))
		return nil
	}))
}

func setSingleSignOn(p *planted, browser *dashboardtest.Client) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"issuer": "%[1]s", "authorization_endpoint": "%[1]s/a", "token_endpoint": "%[1]s/t", "jwks_uri": "%[1]s/k"}`,
			"http://"+r.Host)
	}))
	defer issuer.Close()
	form := url.Values{"issuer": {issuer.URL}, "client_id": {"assay"}, "client_secret": {p.plant("secret for single sign-on")}}
	if reply := browser.Post("/settings/single-sign-on", form); reply.Status != http.StatusSeeOther {
		p.Fatalf("single sign-on was answered %d: %s", reply.Status, reply.Body)
	}
}

// searchSlack reads every message, and the answers to the buttons and commands that show something.
func searchSlack(p *planted, team harness.Team, site string) {
	typed := strings.Replace(site, "//", "//ada:"+p.plant("password typed in Slack")+"@", 1)
	requests := []slacktest.Request{team.Ada.Command("status"), team.Ada.Command("findings"), team.Ada.Command("scan " + typed)}
	for _, message := range team.Workspace.Messages() {
		for _, label := range message.Labels() {
			if strings.HasPrefix(label, "View") {
				requests = append(requests, team.Ada.Press(message, label))
			}
		}
	}
	for _, request := range requests {
		p.search("an answer in Slack", fmt.Sprint(team.Ask(request)))
	}
	p.search("Slack", fmt.Sprint(team.Workspace.Messages()))
}

// searchReplies reads every route and page, or only those of a finding.
func searchReplies(p *planted, f furnished, browser *dashboardtest.Client, findingOnly bool) {
	document := api.Document()
	for _, o := range keyedOperations() {
		if path, _ := templateOf(p.T, document, o); o.Method == http.MethodGet && (!findingOnly || strings.Contains(path, "{finding_id}")) {
			reply := f.Get(f.fill(path, f))
			if p.search(path, fmt.Sprint(reply.Header, string(reply.Body))); !findingOnly {
				reply.Is(200)
			}
		}
	}
	for _, template := range slices.Concat(privatePages(), pagesWithIDs) {
		if strings.HasPrefix(template, http.MethodGet) && (!findingOnly || strings.Contains(template, "{finding_id}")) {
			reply := visit(browser, f.fill(template, f))
			if p.search(template, reply.Location+reply.Body); reply.Status == http.StatusNotFound || reply.Status >= http.StatusInternalServerError {
				p.Errorf("%s answered %d", template, reply.Status)
			}
		}
	}
}
