package acceptance_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

// loggedRequests counts a scan's log by method and path.
func loggedRequests(user harness.User, id, site string) map[string]int {
	var archive struct {
		Log struct {
			Entries []struct{ Request struct{ Method, URL string } }
		}
	}
	porttest.OK(user.T, json.Unmarshal(user.Get("/scans/"+id+"/requests").Is(200).Body, &archive))
	counts := map[string]int{}
	for _, entry := range archive.Log.Entries {
		path, _, _ := strings.Cut(strings.TrimPrefix(entry.Request.URL, site), "?")
		counts[entry.Request.Method+" "+path]++
	}
	return counts
}

// liftFor gives the entry of allow_writes that a coverage offers for a held route.
func liftFor(t *testing.T, coverage wire.Coverage, path string) string {
	t.Helper()
	held, _ := scan.SplitBlocked(coverage.BlockedRequests)
	i := slices.IndexFunc(held, func(b outcome.Blocked) bool { return b.Method == http.MethodPost && strings.HasSuffix(b.URL, path) })
	if i < 0 || held[i].Reason == "" || held[i].AllowWrite == "" {
		t.Fatalf("%s is not held with a reason and a way to allow it: %+v", path, held)
	}
	return held[i].AllowWrite
}

func names(writes []outcome.Write, path string) bool {
	return slices.ContainsFunc(writes, func(w outcome.Write) bool { return strings.HasSuffix(w.URL, path) })
}

func rescanned(user harness.User, id, body string) string {
	return user.Await(harness.Data[wire.Scan](user.Do("POST /scans/"+id+"/rescan", body).Is(201)).ID, scan.Completed).ID
}

func TestAScanAccountsForItsWrites(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.NewGuestbook(t)
	id := user.Scan(site.Scan())
	coverage, posts := user.FinalCoverage(id), site.Posts()
	if posts["/motto"]+posts["/deploy"] > 0 || posts["/search"] == 0 || posts["/comments"] == 0 || site.Added() != 0 {
		t.Errorf("the site got %v, and has %d comments of the scan", posts, site.Added())
	}
	if r := coverage.Records; r == nil || r.Created != posts["/comments"] || r.Removed != r.Created || len(r.Left) > 0 {
		t.Errorf("the records are %+v, after %d comments", r, posts["/comments"])
	}
	if !names(coverage.Writes, "/comments") || names(coverage.Writes, "/search") || !names(coverage.Queries, "/search") {
		t.Errorf("written: %+v; asked: %+v", coverage.Writes, coverage.Queries)
	}
	if summary := coverage.WriteSummary; !strings.Contains(summary, "left none") || !strings.Contains(summary, "marker "+coverage.Marker) {
		t.Errorf("the summary is %q", summary)
	}
	logged := loggedRequests(user, id, site.URL)
	for path, count := range posts {
		if logged["POST "+path] != count {
			t.Errorf("the log has %d of the %d requests to %s", logged["POST "+path], count, path)
		}
	}
	user.Do("DELETE /scans/"+id, nil).Is(200)
	user.Get("/scans/"+id+"/requests").Refused(404, problem.NotFound)
}

func TestAHeldRouteIsLiftedForRescansAndRetests(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.NewGuestbook(t)
	first := user.Scan(site.Scan())
	lift := liftFor(t, user.FinalCoverage(first), "/motto")
	allowedIn := func(id string) []string { return harness.Data[wire.ScanDetail](user.Get("/scans/" + id)).AllowWrites }

	second := rescanned(user, first, fmt.Sprintf(`{"add_allow_writes": [%q]}`, lift))
	flaw := harness.On(user.Findings(second), "reflected-xss", "/motto")
	if site.Posts()["/deploy"] > 0 || !strings.Contains(user.FinalCoverage(second).WriteSummary, "Through 1 route it was allowed to change") {
		t.Errorf("the site got %v, and the summary is %q", site.Posts(), user.FinalCoverage(second).WriteSummary)
	}
	if got := allowedIn(rescanned(user, second, `{"add_allow_writes": [" put  /other ", "PUT /other"]}`)); !slices.Equal(got,
		[]string{lift, "PUT /other"}) {
		t.Errorf("a rescan allows %q", got)
	}
	user.Do("POST /findings/"+flaw.ID+"/retest", nil).Is(200)
	if got := awaitRetest(user, flaw.ID); got.Result != outcome.Vulnerable {
		t.Errorf("a retest under its scan's routes gave %+v", got)
	}

	sent := site.Posts()["/motto"]
	last := rescanned(user, second, `{"allow_writes": []}`)
	compared := user.Compare(second, last)
	if len(allowedIn(last)) > 0 || site.Posts()["/motto"] != sent || len(compared.FixedFindings) > 0 ||
		!slices.ContainsFunc(compared.NotRetested, func(f wire.Compared) bool {
			return f.Fingerprint == flaw.Fingerprint && strings.Contains(f.Reason, lift)
		}) {
		t.Errorf("without the route: %d more requests, and %+v", site.Posts()["/motto"]-sent, compared)
	}
}

func awaitRetest(user harness.User, id string) finding.Retest {
	harness.Eventually(user.T, "the retest has a result", func() bool { return !user.Finding(id).RetestPending })
	return *user.Finding(id).LastRetest
}

func TestAllowWritesKeepsWithinTheCeiling(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.NewGuestbook(t)
	var many []string
	for i := range 501 {
		many = append(many, fmt.Sprint("POST /", i))
	}
	for words, routes := range map[string][]string{
		"allow_writes[1] give a method": {"POST /a", "/b"}, "regular expression": {"POST ^/a$"},
		"several routes": {"POST /a, PUT /b"}, "more than 500": many,
	} {
		user.Do("POST /scans", site.Scan(routes...)).Refused(400, problem.Validation, strings.Fields(words)...)
	}
	id := user.Scan(site.Scan("POST /motto"))
	flaw, sent := harness.On(user.Findings(id), "reflected-xss", "/motto"), site.Posts()["/motto"]

	user.Do("POST /targets",
		fmt.Sprintf(`{"host": %q, "environment": "test", "ceilings": {"writes": "careful"}}`, strings.TrimPrefix(site.URL, "http://"))).Is(201)
	const asked = `{"allow_writes": ["POST /motto"]}`
	for _, reply := range []harness.Reply{
		user.Do("POST /scans", site.Scan("POST /motto")), user.Do("POST /scans/"+id+"/rescan", asked),
		user.Do("POST /findings/"+flaw.ID+"/retest", asked),
	} {
		reply.Refused(400, problem.Validation, "allow_writes", "ceiling", "careful")
	}
	warnings := user.Status(rescanned(user, id, "")).Warnings
	user.Do("POST /findings/"+flaw.ID+"/retest", nil).Is(200)
	if got := awaitRetest(user, flaw.ID); got.Result != outcome.Inconclusive || site.Posts()["/motto"] != sent ||
		!strings.Contains(strings.Join(warnings, " "), "allow_writes was not applied") {
		t.Errorf("under the ceiling: %d more requests, the retest %+v, the warnings %q", site.Posts()["/motto"]-sent, got, warnings)
	}
}

func TestADryRunListsRoutesAndIsNoResult(t *testing.T) {
	t.Parallel()
	_, team := connectedTeam(t)
	user, site, receiver := team.User, harness.NewGuestbook(t), harness.NewReceiver(t, nil)
	user.Do("PUT /integrations/slack", `{"default_channel": "#general"}`).Is(200)
	earlier := user.Scan(site.Scan("POST /motto"))
	stats, posts := user.Stats(), site.Posts()

	id := user.Scan(site.DryRun())
	coverage, status := user.FinalCoverage(id), user.Status(id)
	liftFor(t, coverage, "/deploy")
	if !names(coverage.WouldSend, "/search") || !names(coverage.WouldSend, "/comments") ||
		names(coverage.WouldSend, "/motto") || fmt.Sprint(site.Posts()) != fmt.Sprint(posts) {
		t.Errorf("it would send %+v, and the site got %v after %v", coverage.WouldSend, site.Posts(), posts)
	}
	if !status.DryRun || status.Complete || coverage.Complete || !strings.Contains(status.Warnings[0], "dry run") ||
		len(user.Findings(id)) > 0 {
		t.Errorf("its status is %+v", status)
	}
	if now := user.Stats(); now.ByStatus["open"] != stats.ByStatus["open"] || user.Get("/scans/"+id+"/retests").Pagination.Total > 0 {
		t.Errorf("it changed the findings from %+v to %+v", stats, now)
	}

	baselined := site.Scan()
	baselined.Baseline.ScanID = id
	user.Do("POST /scans", baselined).Refused(400, problem.Validation, "dry run")
	baselined.Baseline.ScanID, baselined.DryRun = earlier, true
	user.Do("POST /scans", baselined).Refused(400, problem.Validation, "dry run")
	user.Get("/scans/"+earlier+"/compare/"+id).Refused(400, problem.InvalidState)
	user.Get("/scans/"+id+"/compare/"+earlier).Refused(400, problem.InvalidState)
	user.Do("POST /reports", report.Request{ScanID: id}).Refused(400, problem.InvalidState)

	user.AddWebhook(id, receiver.URL, "scan.completed")
	if body := string(receiver.Await(1)[0].Body); !strings.Contains(body, `"complete":false,"dry_run":true`) {
		t.Errorf("the webhook got %s", body)
	}
	if message := team.Posted("Dry run completed", "tests nothing"); message.Says("Critical") ||
		slices.Contains(message.Labels(), "Download") {
		t.Errorf("Slack shows %s", message.Text)
	}

	if again := rescanned(user, id, ""); !user.Status(again).DryRun || fmt.Sprint(site.Posts()) != fmt.Sprint(posts) {
		t.Error("a plain rescan of a dry run wrote")
	}
	tested := rescanned(user, id, `{"dry_run": false, "allow_writes": ["POST /motto"]}`)
	harness.On(user.Findings(tested), "reflected-xss", "/motto")
	made := string(user.Get("/reports/" +
		user.Report(report.Request{ScanID: tested, Format: report.JSON, Template: report.Compliance}).ID + "/download").Body)
	if !strings.Contains(made, earlier) || strings.Contains(made, id) {
		t.Error("the report's past has the dry run, or lacks the earlier scan")
	}
}

func TestACancelledScanRemovesItsRecords(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.NewGuestbook(t)
	id := user.Start(site.SlowScan()).ID
	harness.Eventually(t, "the scan has commented", func() bool { return site.Added() > 1 })
	user.Cancel(id)
	coverage, posts := user.FinalCoverage(id), site.Posts()
	if r := coverage.Records; site.Added() != 0 || r.Removed != posts["/comments"] || coverage.CleaningUp {
		t.Errorf("%d comments are left of %d, and the records are %+v", site.Added(), posts["/comments"], r)
	}
	if logged := loggedRequests(user, id, site.URL); logged["POST /comments/2/delete"] == 0 {
		t.Errorf("the log lacks the clean-up: %v", logged)
	}
}
