package webhook_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func TestPayloadsHaveExactlyTheirMembersAndTheLogIsNewestFirst(t *testing.T) {
	f, receiver := start(t), harness.NewReceiver(t, nil)
	id := f.completed(1)
	f.user.AddWebhook(id, receiver.URL)
	f.runJobs()

	var got []string
	varying := regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ|[0-9a-f]{64}`)
	names := strings.NewReplacer(f.findings(id)[0].ID, "FINDING", id, "SCAN")
	for _, posted := range receiver.Posted() {
		got = append(got, varying.ReplaceAllString(names.Replace(string(posted.Body)), "_"))
	}
	want := []string{
		`{"event":"finding.critical","scan_id":"SCAN","finding":{"id":"FINDING","title":"SQL ` +
			`injection","severity":"critical","cvss_score":9.8,"endpoint":"/search"},"timestamp":"_","signature":"sha256=_"}`,
		`{"event":"scan.completed","timestamp":"_","data":{"scan_id":"SCAN","status":"completed","findings_count":{"critical":1,"high":0,` +
			`"medium":0,"low":0},"complete":true,"warnings":[]},"signature":"sha256=_"}`,
		`{"event":"scan.started","timestamp":"_","data":{"scan_id":"SCAN","status":"running","findings_count":{"critical":0,"high":0,` +
			`"medium":0,"low":0},"complete":false,"warnings":[]},"signature":"sha256=_"}`,
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
	for page, event := range []string{"scan.completed", "finding.critical", "scan.started"} {
		for _, filter := range []string{"", "&scan_id=" + id} {
			reply := f.user.Get(fmt.Sprint("/webhooks/deliveries?limit=1&page=", page+1, filter))
			if d := harness.Data[[]wire.WebhookDelivery](reply)[0]; string(d.Event) != event || reply.Pagination.Total != 3 {
				t.Errorf("page %d is %s", page+1, reply.Body)
			}
		}
	}
}

func TestTenAttemptsFollowTheScheduleAndTheLogExpires(t *testing.T) {
	f, receiver := start(t), harness.NewReceiver(t, answering(500))
	f.cancelled(scan.WebhookRequest{URL: receiver.URL})
	f.runJobs()
	for i, pause := range strings.Fields("5s 5m 30m 2h 5h 10h 14h 20h 24h") {
		d, want := f.user.Deliveries("")[0], porttest.Must(time.ParseDuration(pause))
		if len(d.Attempts) != i+1 || d.NextAttemptAt.Sub(d.Attempts[i].At.Add(want)).Abs() > 3*time.Second {
			t.Fatalf("before the pause of %s: %+v", pause, d)
		}
		f.Clock.Advance(want + time.Second)
		f.runJobs()
	}
	f.Clock.Advance(20 * 24 * time.Hour)
	f.runJobs()
	d := f.user.Deliveries("status=failed")[0]
	if len(receiver.Posted()) != 10 || d.NextAttemptAt != nil || d.Attempts[9].StatusCode != http.StatusInternalServerError {
		t.Errorf("after %d requests: %+v", len(receiver.Posted()), d)
	}

	// Resent twice, with a retry waiting, it still has one line of attempts.
	for range 2 {
		f.user.Do("POST /webhooks/deliveries/"+d.ID+"/resend", nil).Is(200)
		f.user.Do("POST /webhooks/deliveries/"+d.ID+"/resend", nil).Is(200)
		f.runJobs()
	}
	f.Clock.Advance(6 * time.Second)
	f.runJobs()
	if posted := receiver.Posted(); len(posted) != 13 ||
		slices.ContainsFunc(posted, func(p harness.Posted) bool { return p.ID != d.EventID }) {
		t.Errorf("there were %d requests, or their ids differ", len(posted))
	}
	if f.Clock.Advance(31 * 24 * time.Hour); len(f.user.Deliveries("")) > 0 {
		t.Error("the delivery has not expired")
	}
}

func TestRetryAfterLengthensThePauseUpToADay(t *testing.T) {
	f := start(t)
	id := f.cancelled()
	for header, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "1": 5 * time.Second, "soon": 5 * time.Second, "99999999999999999999": 24 * time.Hour,
		time.Now().UTC().Add(time.Hour).Format("Mon, 02 Jan 2006 15:04:05 GMT"): time.Hour,
	} {
		hook := f.user.AddWebhook(id, harness.NewReceiver(t, answering(429, "Retry-After", header)).URL)
		f.runJobs()
		d := f.user.Deliveries("webhook_id=" + hook.ID)[0]
		if pause := d.NextAttemptAt.Sub(d.Attempts[0].At); (pause - want).Abs() > want/10+3*time.Second {
			t.Errorf("Retry-After: %s gave a pause of %s", header, pause)
		}
	}
}

func TestGoneDisablesAWebhookAndDeletionEndsItsRetries(t *testing.T) {
	f, gone, failing := start(t), harness.NewReceiver(t, answering(410)), harness.NewReceiver(t, answering(503))
	id := f.completed(0)
	disabled, deleted := f.user.AddWebhook(id, gone.URL), f.user.AddWebhook(id, failing.URL)
	f.runJobs()
	f.user.Do("DELETE /scans/"+id+"/webhooks/"+deleted.ID, nil).Is(200)
	f.Clock.Advance(time.Minute)
	f.runJobs()

	if len(gone.Posted()) != 1 || len(failing.Posted()) != 2 || len(f.user.Deliveries("status=skipped")) != 3 {
		t.Errorf("the deliveries are %+v", f.user.Deliveries(""))
	}
	if harness.Data[wire.Webhook](f.user.Get("/scans/"+id+"/webhooks/"+disabled.ID)).DisabledAt == nil {
		t.Error("the webhook is not disabled")
	}
	f.user.Do("POST /webhooks/deliveries/"+f.user.Deliveries("status=failed")[0].ID+"/resend", nil).Refused(400,
		problem.InvalidState, "disabled")
	rescan := harness.Data[wire.Scan](f.user.Do("POST /scans/"+id+"/rescan", nil))
	if reply := f.user.Get("/scans/" + rescan.ID + "/webhooks"); reply.Pagination.Total != 0 {
		t.Errorf("the rescan inherited %s", reply.Body)
	}

	f.user.Do("DELETE /scans/"+id, nil).Is(200)
	f.runJobs()
	for _, partition := range []string{"#deliveries", "#" + id + "#deliveries", "#" + id + "#webhooks"} {
		if page := porttest.Must(f.Operator.Table.Query(t.Context(), table.Query{Partition: f.user.AccountID + partition})); len(page.Rows) > 0 {
			t.Errorf("%s outlives the scan", partition)
		}
	}
}

func TestAFindingThatWasDismissedMeanwhileIsNotPosted(t *testing.T) {
	f, failing, late := start(t), harness.NewReceiver(t, answering(503)), harness.NewReceiver(t, nil)
	id := f.completed(4)
	f.user.AddWebhook(id, failing.URL, "finding.critical")
	f.runJobs()
	found := f.findings(id)
	for i, change := range []finding.Change{{Muted: new(true)}, {Status: finding.Accepted}, {Status: finding.FalsePositive}} {
		f.user.Do("PATCH /findings/"+found[i].ID, change).Is(200)
	}
	f.user.AddWebhook(id, late.URL, "finding.critical")
	f.Clock.Advance(time.Minute)
	f.runJobs()
	for _, posted := range [][]harness.Posted{failing.Posted()[4:], late.Posted()} {
		if len(posted) != 1 || !strings.Contains(string(posted[0].Body), found[3].ID) {
			t.Errorf("want only the open finding, got %s", posted)
		}
	}
	if skipped := f.user.Deliveries("status=" + string(webhook.Skipped)); len(skipped) != 6 {
		t.Errorf("%d deliveries were skipped", len(skipped))
	}
}
