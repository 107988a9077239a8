package release

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api"
	"assay/internal/transport/api/wire"
)

// fillFolder writes a data folder with a record of every kind, and with work
// left to do: a scan that is running, one that waits, and a webhook to try again.
func fillFolder(t *testing.T, dir string) (n folderNotes) {
	t.Run("fill", func(t *testing.T) {
		slack, withSlack := harness.NewSlack(t)
		local := harness.StartLocal(t, func(config *local.Config) { withSlack(config); config.Dir = dir })
		team := local.NewTeam(local.NewUserOn(account.Enterprise, account.Limits{RequestsPerMinute: 100_000, ConcurrentScans: 1}, "127.0.0.1"),
			slack).Connected()
		site, github := harness.NewLeakySite(t, leaks), trackertest.GitHub(t)
		receiver := harness.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
		created := func(request string, body any) string {
			return harness.Data[struct{ ID string }](team.Do(request, body).Is(201)).ID
		}

		request := site.Scan("shop")
		request.Project, request.Instructions = "shop", "Do not test /billing."
		request.Headers = map[string]string{"X-Firewall-Pass": firewallPass}
		first, second := team.Scan(request), team.Scan(request)
		found := team.Findings(first)
		team.Triage(found[1].ID, finding.Accepted, "Only staff see this page.")
		made := team.Report(report.Request{ScanID: first, Format: report.JSON}).ID
		link := harness.Data[wire.ShareLink](team.Do("POST /reports/"+made+"/share", `{"password_protected": true}`))
		hook := created("POST /scans/"+first+"/webhooks",
			scan.WebhookRequest{URL: receiver.URL, Events: []string{"scan.completed"}, Secret: webhookSecret})
		delivery := team.AwaitDelivery(hook, webhook.Pending)
		team.Do("POST /reports/branding", report.Branding{CompanyName: "Acme"}).Is(200)
		team.Do("PUT /integrations/slack", `{"projects": {"shop": {"channel": "#payments", "notify_on": ["high"]}}}`).Is(200)
		ids := strings.NewReplacer(
			"{scan_id}", first, "{other_scan_id}", second, "{finding_id}", found[0].ID, "{report_id}", made,
			"{webhook_id}", hook, "{delivery_id}", delivery.ID,
			"{target_id}", created("POST /targets", `{"host": "shop.example.test"}`), "{tracker_id}",
			created("POST /integrations/trackers", github.Request()),
			"{schedule_id}", created("POST /reports/schedules",
				`{"scan_id": "`+first+`", "rescan": true, "schedule": {"frequency": "monthly", "timezone": "Europe/Berlin"}}`))
		team.Do("POST /findings/"+found[0].ID+"/ticket", nil).Is(201)
		harness.Eventually(t, "the ticket is filed", func() bool {
			return harness.Data[ticket.Ticket](team.Get("/findings/"+found[0].ID+"/ticket")).Status == ticket.Created
		})

		slower := request
		slower.Limits.RequestsPerSecond = 40
		n = folderNotes{
			AccountID: team.AccountID, Key: team.Key, Email: harness.Data[[]wire.User](team.Get("/users"))[0].Email,
			SharePath: porttest.Must(url.Parse(link.ShareURL)).Path, SharePassword: link.Password,
			Site: site.URL, Receiver: receiver.URL, EventID: receiver.Posted()[0].ID, Finding: found[0].ID, Findings: len(found),
			Unfinished: []string{team.Start(slower).ID, team.Start(request).ID}, Replies: replies{},
		}
		harness.Eventually(t, "the scan is probing", func() bool { return team.Status(n.Unfinished[0]).CurrentPhase == spec.Discovery })
		for _, o := range api.Operations() {
			path, versioned := strings.CutPrefix(o.Path, api.Prefix)
			if path == "/findings" || path == "/findings/export" {
				path += "?scan_id={scan_id}"
			}
			if o.Method == http.MethodGet && versioned && o.ID != "download" && path != "/openapi.json" {
				n.Replies[ids.Replace(path)] = nil
			}
		}
		n.WrittenAt = local.Clock.Now()
	})
	return n
}
