package chat_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/faulty"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify/chat"
	"assay/internal/domain/notify/chat/slacktest"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

// rig is a connected team in a deployment whose jobs run only when the test says so.
type rig struct {
	harness.Team
	home  *harness.Local
	slack *slacktest.Server
	site  *harness.LeakySite
}

func newRig(t *testing.T) rig {
	slack, adjust := harness.NewSlack(t)
	home := harness.OpenLocal(t, adjust)
	r := rig{home.NewTeam(home.NewUser(), slack).Connected(), home, slack, harness.NewLeakySite(t, harness.Leaks{})}
	r.Do("PUT /integrations/slack", `{"notifications": {"scan_completed": false}}`).Is(200)
	return r
}

// pass moves the clock, and runs jobs until none is due. Scans are left alone.
func (r rig) pass(d time.Duration) {
	r.home.Clock.Advance(d)
	worker := r.home.Operator.Worker()
	worker.Handlers["scan.admit"] = jobs.InTurn()
	for range 20 {
		due, _ := jobs.Due(r.T.Context(), worker.Table, r.home.Clock.Now()) // a fault may be injected
		slices.SortFunc(due, func(a, b table.Key) int { return strings.Compare(a.Sort, b.Sort) })
		for _, key := range due {
			_ = worker.Run(r.T.Context(), key)
		}
		if len(due) == 0 {
			return
		}
	}
}

// prove has a scan of a project find so many findings: a third each critical, high and medium.
func (r rig) prove(project string, count int) []finding.Finding {
	request := r.site.Scan("shop")
	request.Project = project
	lease := r.home.Lease(r.User, request)
	porttest.OK(r.T, lease.Commit(r.T.Context(), func(s *scan.Scan) ([]table.Op, error) {
		s.StartedAt = new(r.home.Operator.Now())
		return nil, nil
	}))
	porttest.OK(r.T,
		r.home.Operator.Findings.Record(r.T.Context(), lease, harness.Copies(harness.Advised(r.site.URL, outcome.ModelAdvice{}), count)))
	r.Cancel(lease.Scan.ID)
	return porttest.Must(r.home.Operator.Findings.List(r.T.Context(), account.Operator(r.AccountID),
		finding.Filter{ScanID: lease.Scan.ID}, table.Window{Page: 1, Limit: 100})).Items
}

// heard gives the channel and heading of each message since the first so many, in order of the alphabet.
func (r rig) heard(since int) (heard []string) {
	for _, m := range r.Workspace.Messages()[since:] {
		heard = append(heard, m.Channel+" "+m.Heading)
	}
	slices.Sort(heard)
	return heard
}

func TestNothingIsPostedWhileTheConnectionWaits(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	r := newRig(t)
	key := harness.Data[wire.Key](r.Do("POST /keys", `{"name": "contractor"}`))
	r.WithKey(key.APIKey).Do("PUT /integrations/slack", `{"default_channel": "#payments"}`).Is(200)
	r.prove("shop", 3)
	r.Do("DELETE /keys/"+key.ID, nil).Is(200)
	if r.pass(time.Minute); len(r.heard(0)) > 0 {
		t.Errorf("it posted %q", r.heard(0))
	}
	r.Browser.Post("/settings/grants/"+harness.Data[[]wire.Grant](r.Get("/grants?status=waiting"))[0].ID+"/adopt", nil)
	r.prove("shop", 6)
	if r.pass(time.Minute); len(r.heard(0)) == 0 {
		t.Error("nothing is posted after its adoption")
	}
}

func TestRoutingIsByProjectThenByKindThenByDefault(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	r := newRig(t)
	r.Do("PUT /integrations/slack", `{"channels": {"critical": "#critical"}, "projects": {
		"pay": {"channel": "payments"}, "picky": {"notify_on": ["critical", "medium"]}, "quiet": {"channel": "#payments", "notify_on": []}}}`).Is(
		200)
	for project, want := range map[string][]string{
		"other": {"#critical Critical finding", "#general High finding"}, "pay": {"#payments Critical finding", "#payments High finding"},
		"picky": {"#critical Critical finding", "#general Medium finding"}, "quiet": nil,
	} {
		before := len(r.Workspace.Messages())
		r.prove(project, 3)
		if r.pass(0); !slices.Equal(r.heard(before), want) {
			t.Errorf("of %s Slack heard %q, want %q", project, r.heard(before), want)
		}
	}
}

func TestOnlyNewAndReopenedFindingsThatNobodyDismissedAlert(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	found := r.prove("", 9)
	r.pass(0)
	before := len(r.Workspace.Messages())
	for i, change := range []string{`{"status": "fixed"}`, `{"status": "fixed", "muted": true}`,
		`{"status": "accepted"}`, `{"status": "false_positive"}`, `{"status": "fixed"}`} {
		r.Do("PATCH /findings/"+found[i].ID(), change).Is(200)
	}
	r.prove("", 9)
	r.Workspace.Outage(2, slacktest.Throttled(30))
	r.pass(0)
	r.Triage(found[4].ID(), finding.Accepted, "while its alert waits")
	if r.pass(20 * time.Second); r.Workspace.Refused() != 2 || len(r.heard(before)) > 0 {
		t.Errorf("before Retry-After had passed, %d calls were refused and Slack heard %q", r.Workspace.Refused(), r.heard(before))
	}
	if r.pass(15 * time.Second); before != 6 || !slices.Equal(r.heard(before), []string{"#general Critical finding reopened"}) {
		t.Errorf("%d alerts of the first scan, and then %q", before, r.heard(before))
	}
}

func TestADigestAndASummaryKeepToWhatIsOpen(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var ids []string
	for _, found := range r.prove("", 90) {
		ids = append(ids, found.ID())
	}
	r.pass(0)
	r.Do("PATCH /findings/bulk", finding.BulkChange{FindingIDs: ids[:58], Change: finding.Change{Muted: new(true)}}).Is(200)
	summary := r.Send(r.Ada.Command("findings"))
	r.pass(time.Minute)
	if digests := r.Workspace.Messages("more finding"); len(digests) != 1 || strings.Count(digests[0].Text, "High 7.5") > 2 ||
		digests[0].Says("Critical") || digests[0].Says("…and") {
		t.Errorf("digests: %v", digests)
	}
	if answer := summary.Answers()[0]; !answer.Says("Top issues", ids[58], ids[60]) || answer.Says(ids[0]) {
		t.Errorf("the summary is %s", answer.Text)
	}
}

func TestAPressSparesALaterDecisionAndOutlastsThrottling(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	id := r.prove("", 1)[0].ID()
	r.pass(0)
	alert := r.Workspace.Messages()[0]
	r.Triage(id, finding.FalsePositive, "")
	stale := r.Send(r.Ada.Press(alert, "Mark fixed"))
	if r.pass(0); r.Stats().ByStatus["false_positive"] != 1 || !stale.Answers()[0].Says("as false positive") ||
		slices.Contains(r.Workspace.Now(alert).Labels(), "Mark fixed") {
		t.Errorf("a stale button answered %v, and left %v", stale.Answers(), r.Workspace.Now(alert))
	}
	r.Workspace.Outage(1, slacktest.Throttled(5))
	view := r.Send(r.Ada.Press(alert, "View details"))
	if r.pass(0); len(view.Answers()) != 1 || r.Workspace.Now(alert).Says("Viewed by") {
		t.Errorf("while Slack throttled, the answers were %v", view.Answers())
	}
	if r.pass(10 * time.Second); len(view.Answers()) != 1 || !r.Workspace.Now(alert).Says("Viewed by") {
		t.Errorf("afterwards the answers are %v, and the message %v", view.Answers(), r.Workspace.Now(alert))
	}
}

func TestAnAlertOutlastsAnOutageOfHours(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.prove("", 1)
	for _, answer := range []func(http.ResponseWriter){
		func(w http.ResponseWriter) { http.Error(w, "<html>", http.StatusBadGateway) },
		func(w http.ResponseWriter) { fmt.Fprint(w, `{"ok": false, "error": "internal_error"}`) },
		func(w http.ResponseWriter) { fmt.Fprint(w, `{"ok": false, "error": "ratelimited"}`) },
		func(w http.ResponseWriter) { w.WriteHeader(http.StatusTooManyRequests) },
	} {
		r.Workspace.Outage(4, answer)
		for range 4 {
			r.pass(time.Hour)
		}
	}
	r.Workspace.Outage(1, func(w http.ResponseWriter) { fmt.Fprint(w, `{"ok": false, "error": "invalid_auth"}`) })
	r.pass(time.Hour)
	if r.pass(time.Hour); r.Workspace.Refused() != 17 || len(r.heard(0)) != 1 {
		t.Errorf("after %d refusals Slack heard %q", r.Workspace.Refused(), r.heard(0))
	}
}

func TestEachWeekIsSummedUpOnce(t *testing.T) {
	t.Parallel()
	const week = 7 * 24 * time.Hour
	r := newRig(t)
	r.Do("PUT /integrations/slack", `{"channels": {"weekly": "#weekly"}}`).Is(200)
	r.Connected() // the first installation's job must not go on beside the second's
	monday := r.home.Clock.Now().Truncate(week).Add(week)
	r.pass(monday.Sub(r.home.Clock.Now()) + 8*time.Hour)
	found := r.prove("", 3)
	r.Triage(found[1].ID(), finding.Fixed, "")
	r.Triage(found[2].ID(), finding.FalsePositive, "")
	if r.pass(0); len(r.Workspace.Messages("Weekly")) > 0 {
		t.Error("a summary came before nine")
	}
	r.pass(2 * time.Hour)
	r.pass(week)
	r.pass(3 * week) // downtime
	summaries := r.Workspace.Messages("Weekly summary")
	if len(summaries) != 3 || summaries[1].Channel != "#weekly" || !summaries[0].Says("Nothing was scanned") || !summaries[1].Says(
		monday.UTC().Format("2 Jan to"), "1, of which 1 did not test everything", "2 (1 critical, 1 high)",
		"*Fixed findings*\n1", "New: up from 0", "Top issues", found[0].ID(),
	) || summaries[1].Says(found[1].ID()) || !summaries[0].Says("*Overdue:* none") ||
		!summaries[2].Says("Nothing was scanned", "1 of 1 open flaw", found[0].ID(), "unassigned") {
		t.Errorf("summaries: %v", summaries)
	}
}

func TestARequestIsAcknowledgedAfterOneWrite(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var calls []string
	r.home.Faults.Use(func(call string) faulty.Fault {
		calls = append(calls, call)
		return faulty.None
	})
	request := r.Send(r.Ada.Command("scan http://ada:hunter2hunter2@" + strings.TrimPrefix(r.site.URL, "http://")))
	if r.home.Faults.Use(nil); len(calls) != 2 || !strings.Contains(strings.ToLower(calls[0]), "seal") ||
		!strings.Contains(strings.ToLower(calls[1]), "write") {
		t.Errorf("the acknowledgement took %q", calls)
	}
	r.pass(0)
	secrets := []string{"hunter2hunter2", r.Workspace.Token(), request.Form.Get("response_url")}
	porttest.OK(t, fs.WalkDir(os.DirFS(r.home.Dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := fs.ReadFile(os.DirFS(r.home.Dir), name) // a folder has none
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(string(content), secret) }) {
			return errors.New(name + " holds a secret")
		}
		return nil
	}))
	if answers := request.Answers(); len(answers) != 1 || answers[0].Says(secrets[0]) {
		t.Errorf("answers: %v", answers)
	}
}

func TestCommandsCountAgainstThePlanAndAnswerOnlyToSlack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	porttest.Must(r.home.Operator.Accounts.Update(t.Context(), r.AccountID, account.Profile{Limits: account.Limits{RequestsPerMinute: 1}}))
	r.pass(r.home.Clock.Now().Truncate(time.Minute).Add(time.Minute).Sub(r.home.Clock.Now()))
	r.home.World.SetHost("elsewhere.test", "93.184.216.34")
	astray, second := r.Ada.Command("status"), r.Ada.Command("status")
	astray.Form.Set("response_url", "https://elsewhere.test/hook")
	r.Send(astray)
	r.pass(0)
	r.Send(second)
	if r.pass(0); len(second.Answers()) != 1 || !second.Answers()[0].Says("more than 1 requests") ||
		slices.Contains(r.home.World.Dialed(), "93.184.216.34:443") {
		t.Errorf("answered %v, and dialled %q", second.Answers(), r.home.World.Dialed())
	}
}

func TestAFaultAtAnyCallLosesNoAlertAndDoublesNoScan(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for _, fault := range []faulty.Fault{faulty.Before, faulty.After} {
		r := newRig(t)
		for n, hit := 1, true; hit; n++ {
			hit = false
			before, scans := len(r.Workspace.Messages()), r.Get("/scans").Pagination.Total
			r.prove(fmt.Sprint(fault, n), 1)
			request := r.Send(r.Ada.Command("scan " + r.site.URL))
			nth := faulty.Nth(n, fault, &hit)
			r.home.Faults.Use(func(call string) faulty.Fault {
				if strings.Contains(strings.ToLower(call), "query") {
					return faulty.None
				}
				return nth(call)
			})
			r.pass(0)
			r.home.Faults.Use(nil)
			r.pass(jobs.Lease)
			list := r.Get("/scans")
			if len(r.heard(before)) == 0 || len(request.Answers()) == 0 || list.Pagination.Total != scans+2 {
				t.Fatalf("fault %s call %d: Slack heard %q and %v, and %d scans were made", fault, n, r.heard(before),
					request.Answers(), list.Pagination.Total-scans-1)
			}
			r.Cancel(harness.Data[[]struct{ ID string }](list)[0].ID)
			r.pass(0)
		}
	}
}

func TestTheDashboardChangesTheRouting(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Browser.Post("/settings/slack",
		url.Values{"channels.default": {"#scans"}, "notifications.medium_finding": {"on"}, "allowed_users": {"U0ADA\r\n U0BOB"}})
	r.Browser.Post("/settings/slack/projects", url.Values{"project": {"<b>pay"}, "channel": {"#payments"}, "notify_on": {"high", "low"}})
	r.Browser.Post("/settings/slack/projects", url.Values{"project": {"old"}})
	r.Browser.Post("/settings/slack/projects/remove", url.Values{"project": {"old"}})
	refused := r.Browser.Post("/settings/slack", url.Values{"allowed_users": {"ada"}})
	got := harness.Data[chat.Status](r.Get("/integrations/slack"))
	if got.DefaultChannel != "#scans" || got.Notifications != (chat.Switches{MediumFinding: true}) ||
		len(got.AllowedUsers) != 2 || len(got.Projects) != 1 ||
		refused.Status != 400 || !strings.Contains(refused.Body, "&lt;b&gt;pay") || !strings.Contains(refused.Body, "high, low") {
		t.Errorf("the settings are %+v, and the page %s", got, refused.Body)
	}
	r.Browser.Post("/settings/slack/disconnect", nil)
	r.Connected()
	if r.pass(0); r.Workspace.Token() == "" {
		t.Error("leaving revoked the token of the connection that followed")
	}
}

func TestTheManifestNamesTheAddressesThatAreServed(t *testing.T) {
	manifest := chat.Manifest(`https://a.test/"`)
	if !json.Valid([]byte(manifest)) || !strings.Contains(manifest, chat.CommandsPath) ||
		!strings.Contains(manifest, chat.ActionsPath) || !strings.Contains(manifest, chat.CallbackPath) {
		t.Error(manifest)
	}
}

func TestCallsKeepToSlacksPublishedDescription(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("../../../../../shared/data/slack/slack_web_openapi_v2_without_examples.json")
	if err != nil {
		t.Skip("no copy of Slack's Web API description is beside the checkout")
	}
	var description struct {
		Paths map[string]map[string]struct {
			Parameters []struct {
				Name     string
				Required bool
			}
		}
	}
	porttest.OK(t, json.Unmarshal(data, &description))
	r := newRig(t)
	r.prove("", 1)
	r.pass(0)
	r.Send(r.Ada.Press(r.Workspace.Messages()[0], "Mute"))
	r.pass(0)
	r.Browser.Get("/settings/slack")
	r.Do("DELETE /integrations/slack", nil).Is(200)
	r.pass(0)
	for _, method := range []string{"oauth.v2.access", "conversations.list", "chat.postMessage", "chat.update", "auth.revoke"} {
		unknown := slices.Clone(r.slack.Used()[method])
		for _, operation := range description.Paths["/"+method] {
			for _, parameter := range operation.Parameters {
				if parameter.Required && !slices.Contains(unknown, parameter.Name) {
					t.Errorf("%s was called without %s", method, parameter.Name)
				}
				unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == parameter.Name })
			}
		}
		if len(unknown) > 0 || len(r.slack.Used()[method]) == 0 {
			t.Errorf("%s was called with %q, of which %q are not described", method, r.slack.Used()[method], unknown)
		}
	}
}
