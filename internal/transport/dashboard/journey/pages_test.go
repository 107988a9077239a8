//go:build !race

package journey

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/practice/logiclab"
	"assay/internal/domain/account"
	"assay/internal/domain/application"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify/chat"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard"
)

const markup = `"'></pre></textarea></title><img src=x class=injected><script>alert(1)</script>`

// records gives the ids that stand for {id} after each path.
type records map[string][]string

// pages lists the address of every page that the records allow.
func (r records) pages() (addresses []string) {
	for _, pattern := range dashboard.Patterns() {
		path, isPage := strings.CutPrefix(strings.TrimSuffix(pattern, "{$}"), "GET ")
		before, after, hasID := strings.Cut(path, "{id}")
		switch {
		case !isPage || after == "/download" || after == "/requests" || path == "/findings/export" ||
			strings.HasPrefix(path, "/sign-in") ||
			strings.HasPrefix(path, "/settings/slack/"):
		case !strings.Contains(path, "{"):
			addresses = append(addresses, path)
		case hasID:
			for _, id := range r[before] {
				addresses = append(addresses, before+id+after)
			}
		}
	}
	if scans := r["/scans/"]; scans != nil {
		addresses = append(addresses, "/findings?scan_id="+scans[0])
	}
	return addresses
}

// fill gives an account one of everything else, each named by text, after its scans.
func fill(t *testing.T, local *harness.Local, user harness.User, text string, scans ...string) records {
	t.Helper()
	created := func(request string, body any) string {
		return harness.Data[struct{ ID string }](user.Do(request, body).Is(201)).ID
	}
	findings := user.Findings(scans[0])
	user.Triage(findings[0].ID, finding.Accepted, text)
	made := created("POST /reports", report.Request{ScanID: scans[0], Options: report.RequestOptions{CompanyName: text}})
	harness.Eventually(t, "the report is made", func() bool {
		return harness.Data[wire.Report](user.Get("/reports/"+made)).Status == report.Completed
	})
	created("POST /reports/"+made+"/share", `{"password_protected": true}`)
	created("POST /keys", account.KeyRequest{Name: text})
	created("POST /users", `{"email": "colleague@example.test", "role": "member"}`)
	user.Do("PATCH /findings/"+findings[len(findings)-1].ID, `{"assignee": "colleague@example.test"}`).Is(200)
	user.Do("POST /reports/branding", report.Branding{CompanyName: text, FooterText: text}).Is(200)
	porttest.Must(local.Operator.Accounts.Update(t.Context(), user.AccountID, account.Profile{Name: text}))
	hook := user.AddWebhook(scans[0], harness.NewReceiver(t, nil).URL+"/?"+url.QueryEscape(text), "scan.completed")
	user.AwaitDelivery(hook.ID, webhook.Delivered)
	tracker := trackertest.GitHub(t).Request()
	tracker.Projects = []string{text}
	user.Do("PUT /integrations/slack", chat.Change{Projects: map[string]*chat.ProjectChange{text: {Channel: new("#payments")}}}).Is(200)
	saved := application.Request{Name: text, ScanID: scans[0], Schedule: application.ScheduleEdit{
		Frequency: recurrence.Weekly, Timezone: "Europe/Berlin", Windows: []recurrence.TimeWindow{{Start: "22:00", End: "06:00"}}}}
	all := records{
		"/applications/":      {created("POST /applications", saved)},
		"/settings/trackers/": {created("POST /integrations/trackers", tracker)},
		"/scans/":             scans, "/findings/": {findings[0].ID, findings[len(findings)-1].ID}, "/reports/": {made},
		"/settings/targets/":      {created("POST /targets", `{"host": "shop.example.com"}`)},
		"/reports/schedules/one/": {created("POST /reports/schedules", `{"scan_id": "`+scans[0]+`", "schedule": {"frequency": "weekly"}}`)},
	}
	user.Do("POST /findings/"+findings[0].ID+"/ticket", nil).Is(201)
	for _, pattern := range dashboard.Patterns() {
		if before, _, hasID := strings.Cut(pattern, "{id}"); hasID && strings.HasPrefix(before, "GET ") && all[before[len("GET "):]] == nil {
			t.Errorf("no record is made for %s", pattern)
		}
	}
	return all
}

func shopScan(target string) scan.Request {
	var cfg spec.Scan
	logiclab.Lab().Configure(&cfg)
	return scan.Request{
		Target: target, Name: "Tea shop, staging", Mode: spec.Quick, Writes: cfg.Writes, AllowWrites: cfg.AllowWrites,
		Instructions:   cfg.Instructions,
		Authentication: cfg.Authentication, Identities: cfg.Identities, Limits: spec.Limits{RequestsPerSecond: 5000},
	}
}

func axeSource(t *testing.T) string {
	source, err := os.ReadFile(os.Getenv("ASSAY_AXE"))
	if err != nil {
		t.Skip("this test needs axe-core: run make axe, and then make test")
	}
	return string(source)
}

const audit = `axe.run(document, {resultTypes: ["violations"]}).then(r =>
				r.violations.filter(v => v.impact == "serious" || v.impact == "critical")
	.map(v => v.id + " at " + v.nodes.slice(0, 3).map(n => n.target).join(", ")))`

var ids = regexp.MustCompile(`[a-z]+_\w{20,}|\W+`)

func TestEveryPageIsAccessibleAndFitsAPhone(t *testing.T) {
	axe := axeSource(t)
	slack, withSlack := harness.NewSlack(t)
	local := harness.StartLocal(t, func(config *local.Config) {
		withSlack(config)
		config.Model = agenttest.ShopScript().Model()
	})
	user, b := local.NewUser(), openTab(t, baseOf(local))
	inspect := func(state string, addresses ...string) {
		for n, address := range addresses {
			b.open(address)
			porttest.Must(evaluate[bool](b, axe+";true"))
			for width, scheme := range map[int64]string{1280: "light", 390: "dark"} {
				b.emulate(width, scheme)
				faults := porttest.Must(evaluate[[]string](b, audit))
				if porttest.Must(evaluate[bool](b, `document.documentElement.scrollWidth > innerWidth`)) {
					faults = append(faults, "it is wider than the screen")
				}
				isOwnStatus := func(logged string) bool {
					return state == "dead" && strings.HasSuffix(logged, "(Not Found) "+b.base+address)
				}
				if faults = append(faults, slices.DeleteFunc(b.consoleErrors(), isOwnStatus)...); len(faults) > 0 {
					t.Errorf("%s, %s, %d wide: %q", address, state, width, faults)
				}
				b.photograph(fmt.Sprintf("%s-%d-%02d%.40s", state, width, n, ids.ReplaceAllString(address, "-")))
			}
		}
	}
	inspect("outside", "/sign-in", porttest.Must(local.Operator.Users.OwnerLink(t.Context(), user.AccountID)))
	inspect("dead", "/welcome/cut-short", "/sign-in/with/"+user.AccountID, "/v1/files/old.link")
	welcome(b, local, user)
	inspect("dead", "/reports/rpt_gone/download")
	inspect("empty", records{}.pages()...)

	books, tea := harness.Site(t, bookshop.Options{}), httptest.NewServer(logiclab.Lab().New(lab.Options{Flawed: true}))
	defer tea.Close()
	request := harness.FastScan(books)
	request.Name = "Bookshop"
	user.Scan(request)
	books.Mend("reflected-xss", "/search")
	request.Scope.Exclude = []string{"/catalogue"}
	guests := harness.NewGuestbook(t)
	local.NewTeam(user, slack).Connected()
	rescanned, ruled := user.Scan(request), user.Scan(shopScan(tea.URL))
	b.open("/scans/" + ruled + "/rules")
	b.press("Confirm the rule", "See the finding")
	b.press("Reject: this is allowed", "The rule is rejected")
	inspect("much", fill(t, local, user, "Acme Ltd", rescanned, ruled,
		user.Scan(guests.Scan()), user.Scan(guests.DryRun())).pages()...)
}

// hostileSite has markup in every part of what it sends, and a flaw that has the scan record it.
func hostileSite(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html; note="+markup)
	w.Header().Set("Server", "nginx/"+markup)
	w.Header().Add("Set-Cookie", "sess<b>=1")
	name := url.QueryEscape(markup)
	if r.URL.Path != "/" && !strings.HasPrefix(r.URL.Path, "/page") {
		w.WriteHeader(http.StatusNotFound)
	}
	fmt.Fprintf(w, `<a href="/page%[1]s?%[1]s=1">a</a><a href="/delete%[1]s">b</a><a href="http://other.invalid/%[1]s">c</a><p>%s %s`,
		name, r.FormValue(markup), markup)
}

func TestMarkupStaysTextOnEveryPage(t *testing.T) {
	lead := fmt.Sprintf(`note_lead {"method":"GET","url":"/","reason":%q}`, markup)
	local := harness.StartLocal(t, func(config *local.Config) {
		harness.AllowEgress(config)
		config.Model = agenttest.Script{agent.BusinessLogic: {{`send {"url":"/"}`, lead}}}.Model()
	})
	site := httptest.NewServer(http.HandlerFunc(hostileSite))
	defer site.Close()
	user, b := local.NewUser(), openTab(t, baseOf(local))
	welcome(b, local, user)
	request := scan.Request{Target: site.URL + "/?" + url.QueryEscape(markup), Name: markup, Project: markup,
		Instructions: "## Rules\n- " + markup, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 5000}}
	user.Scan(request)
	showing := 0
	for _, address := range fill(t, local, user, markup, user.Scan(request)).pages() {
		if address += "?"; strings.Count(address, "?") > 1 {
			address = strings.TrimSuffix(address, "?") + "&"
		}
		b.open(address + "target=" + url.QueryEscape(markup) + "&done=" + url.QueryEscape(markup))
		injected := porttest.Must(evaluate[bool](b, `!!document.querySelector(".injected, body script, b")`))
		policy := porttest.Must(evaluate[string](b, `fetch(location.href).then(r => r.headers.get("Content-Security-Policy"))`))
		if problems := b.consoleErrors(); injected || len(problems) > 0 || !strings.HasPrefix(policy, "default-src 'none'; script-src 'self';") {
			t.Errorf("%s: injected %t, under %q, with %q", address, injected, policy, problems)
		}
		if strings.Contains(b.text("body"), "class=injected>") {
			showing++
		}
	}
	if showing < 12 {
		t.Errorf("only %d pages show the markup as text", showing)
	}
}
