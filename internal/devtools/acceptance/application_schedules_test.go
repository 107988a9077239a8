package acceptance_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/domain/application"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

// windowAround is open from so long after now until so long after it, in Tokyo, whose clocks do not change.
func windowAround(now time.Time, from, until time.Duration) application.ScheduleEdit {
	clock := func(after time.Duration) string {
		return now.Add(after).In(time.FixedZone("", 9*60*60)).Format("15:04")
	}
	return application.ScheduleEdit{Timezone: "Asia/Tokyo", Windows: []recurrence.TimeWindow{{Start: clock(from), End: clock(until)}}}
}

func TestAnApplicationIsScannedOnItsScheduleWithinItsWindow(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service, now := harness.Start(t), time.Now().Truncate(time.Minute)
	user, site := service.NewUser(), harness.NewLeakySite(t, harness.Leaks{})
	// It is due an hour before its window opens, and is resumed as if before that.
	schedule := windowAround(now, -time.Hour, 30*time.Minute)
	schedule.Frequency, schedule.Time, schedule.Paused = recurrence.Daily, windowAround(now, -2*time.Hour, 0).Windows[0].Start, new(true)
	id := user.SaveApplication(application.Request{Name: "Shop", Schedule: schedule, Scan: scan.Edit{
		Target: site.URL, Limits: spec.Limits{RequestsPerSecond: 5000}, Checks: scan.ChecksChange{Include: []string{"csp"}}}}).ID
	earlier := service.Operator.Applications
	earlier.Clock = func() time.Time { return now.Add(-3 * time.Hour) }
	porttest.Must(earlier.Update(t.Context(), account.Operator(user.AccountID), id,
		application.Change{Schedule: application.ScheduleEdit{Paused: new(false)}}))

	harness.Eventually(t, "the occurrence has come", func() bool { return user.Application(id).LastRun != nil })
	got := user.Application(id)
	user.Await(got.LastRun.ScanID, scan.Completed)
	scans := harness.Data[[]wire.Scan](user.Get("/applications/" + id + "/scans"))
	if len(scans) != 1 || scans[0].CreatedBy != "schedule "+id || !scans[0].WindowEndsAt.Equal(now.Add(30*time.Minute)) ||
		scans[0].Limits.MaxDurationSeconds > 30*60 {
		t.Errorf("its scans are %+v", scans)
	}
	if !got.LastRun.DueAt.Equal(now.Add(-2*time.Hour)) || !got.NextRunAt.Equal(now.Add(23*time.Hour)) {
		t.Errorf("it ran as %+v, and runs next at %s", got.LastRun, got.NextRunAt)
	}
	user.Do("DELETE /applications/"+id, nil).Is(200) // the job that follows must have its rights too
}

func TestOutsideItsWindowsAnApplicationIsScannedOnlyWhenThatIsAskedFor(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.NewLeakySite(t, harness.Leaks{})
	made := user.SaveApplication(application.Request{Scan: scan.Edit{Target: site.URL},
		Schedule: windowAround(time.Now(), time.Hour, 2*time.Hour)})
	start := "POST /applications/" + made.ID + "/scans"
	user.Do(start, nil).Refused(400, problem.InvalidState, "window opens", "Asia/Tokyo")
	if started := harness.Data[wire.Scan](user.Do(start, `{"ignore_windows": true, "dry_run": true}`)); started.WindowEndsAt != nil ||
		made.WindowOpensAt == nil || made.Name != site.URL {
		t.Errorf("%+v started %+v", made, started)
	}
}

func TestTheEndOfAWindowStopsRunningAndWaitingScans(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	home, site := harness.StartLocal(t, nil), harness.Site(t, bookshop.Options{})
	user := home.NewUserOn(account.Enterprise, account.Limits{RequestsPerMinute: 1_000_000, ConcurrentScans: 1}, "127.0.0.1")
	id := user.SaveApplication(application.Request{Schedule: windowAround(home.Clock.Now(), -time.Hour, 4*time.Minute),
		Scan: scan.Edit{Target: site.URL, Limits: spec.Limits{RequestsPerSecond: 5}}}).ID
	start := func() string { return harness.Data[wire.Scan](user.Do("POST /applications/"+id+"/scans", nil)).ID }
	running, waiting := start(), start()
	harness.Eventually(t, "the scan is sending", func() bool { return user.Status(running).Requests > 1 })

	home.Clock.Advance(4 * time.Minute)
	for _, each := range []string{running, waiting} {
		if status := user.Await(each, scan.Cancelled); !strings.Contains(fmt.Sprint(status.Warnings), "time window") || status.Complete {
			t.Errorf("it ended as %+v", status)
		}
	}
	if user.FinalCoverage(running); user.Status(waiting).Requests != 0 {
		t.Error("the scan that waited was let in after the window's end")
	}
}

func TestAScheduledScanThatCannotStartSaysWhyAndTheScheduleGoesOn(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	home, site := harness.StartLocal(t, harness.AllowEgress), harness.Site(t, bookshop.Options{})
	user, receiver := home.NewUser(), harness.NewReceiver(t, nil)
	made := user.SaveApplication(application.Request{Schedule: application.ScheduleEdit{Frequency: recurrence.Daily},
		Scan: scan.Edit{Target: site.URL, Webhooks: []scan.WebhookRequest{{URL: receiver.URL, Secret: "a-made-up-webhook-secret"}}}})
	site.Close()
	home.Clock.Advance(made.NextRunAt.Sub(home.Clock.Now()) + 49*time.Hour)
	harness.Eventually(t, "the occurrence has come", func() bool { return user.Application(made.ID).LastRun != nil })
	if got := user.Application(made.ID); got.LastRun.Missed != 2 || !strings.Contains(fmt.Sprint(got.Warnings), "Check the address") ||
		!got.NextRunAt.Equal(made.NextRunAt.Add(72*time.Hour)) {
		t.Errorf("it is %+v, after %+v", got, got.LastRun)
	}
	if told := receiver.Await(1)[0]; told.Event != "scan.failed" || !strings.Contains(string(told.Body), "Check the address") {
		t.Errorf("its webhook got %s", told.Body)
	}
	failed := user.Await(user.Application(made.ID).LastRun.ScanID, scan.Failed).ID
	browser := dashboardtest.NewClient(t, home.Base(), dashboardtest.SignUp(t, home.Operator, user.AccountID, "ada@example.test"))
	for _, part := range []string{"", "/coverage", "/endpoints", "/changes", "/requests"} {
		user.Get("/scans/" + failed + part).Is(200)
	}
	if page := browser.Get("/scans/" + failed).Body; !strings.Contains(page, "Check the address") ||
		!strings.Contains(browser.Get("/").Body, failed) {
		t.Errorf("the overview lacks the failed scan, or its page is %s", page)
	}
	if page := browser.Get("/applications/" + made.ID).Body; strings.Count(page, "Check the address") != 1 {
		t.Errorf("the application's page is %s", page)
	}
}

func TestAnApplicationsWebhooksAreItsMakersWhoeverStartsTheScan(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := newCompany(t)
	maker, receiver := c.join(user.Member), harness.NewReceiver(t, nil)
	id := maker.SaveApplication(application.Request{Name: "Hooked", Scan: scan.Edit{Target: c.site,
		Webhooks: []scan.WebhookRequest{{URL: receiver.URL, Secret: "a-made-up-webhook-secret"}}}}).ID
	asksForReview := func() bool { return strings.Contains(c.owner.browser.Get("/").Body, "Review the grants") }
	if asksForReview() {
		t.Error("the overview asks for a review while the maker is there")
	}
	c.owner.Do("DELETE /users/"+maker.Session.User.ID, nil).Is(200)
	started := harness.Data[wire.Scan](c.owner.Do("POST /applications/"+id+"/scans", `{"dry_run": true}`))
	if hooks := c.Get("/scans/" + started.ID + "/webhooks").Body; !strings.Contains(string(hooks), "was removed") || !asksForReview() {
		t.Errorf("its scan has the webhooks %s", hooks)
	}
	c.owner.Do("DELETE /grants/"+id, nil).Is(200)
	if left := c.Application(id); len(left.Scan.Webhooks) > 0 || left.Waiting != "" || asksForReview() {
		t.Errorf("without its grant it is %+v", left)
	}
}

func TestAScanLeavesItsRecordsRatherThanSendPastItsWindow(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	home, site := harness.StartLocal(t, nil), harness.NewGuestbook(t)
	member := home.NewUser()
	id := member.SaveApplication(application.Request{Schedule: windowAround(home.Clock.Now(), -time.Hour, 4*time.Minute),
		Scan: scan.Edit{Target: site.URL, Mode: spec.Quick, Limits: site.SlowScan().Limits}}).ID
	started := harness.Data[wire.Scan](member.Do("POST /applications/"+id+"/scans", nil)).ID
	harness.Eventually(t, "the scan has added a comment", func() bool { return site.Added() > 0 })
	home.Clock.Advance(4 * time.Minute)
	member.Await(started, scan.Cancelled)
	if warnings := fmt.Sprint(member.FinalCoverage(started).Warnings); site.Added() < 1 || !strings.Contains(warnings, "could not remove") {
		t.Errorf("it left %d comments, and warns %s", site.Added(), warnings)
	}
}
