package schedule_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
	"assay/internal/platform/netguard"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
)

func TestARunReportsOnTheLatestCompletedScanOfTheSameTarget(t *testing.T) {
	f := start(t)
	id, latest := f.create(daily, toAna).ID, f.scan("/shop/")
	f.scan("/shop/admin")
	f.scan("/SHOP")
	f.endScan = f.failLogin
	failed := f.scan("/shop")
	f.user.Do("DELETE /scans/"+f.scanID, nil).Is(200)
	f.runAt("2027-03-01T09:00")
	if f.expect(1, 1, failed, "The token was refused."); f.get(id).LastRun.ScanID != latest {
		t.Errorf("the run is %+v, want one of %s", f.get(id).LastRun, latest)
	}

	f.user.Do("DELETE /scans/"+latest, nil).Is(200)
	f.runAt("2027-03-02T09:00")
	f.expect(1, 2, "the scheduled run failed", "no completed scan", "set rescan")
}

func TestAScheduleNeverReportsOnADryRunAndKeepsAllowedRoutes(t *testing.T) {
	f := start(t)
	tested, onLatest := f.scanID, f.create(daily).ID
	f.scanID = f.user.Start(scan.Request{Target: f.site.URL + "/shop", DryRun: true, AllowWrites: []string{"POST /a"}}).ID
	f.runJobs()
	f.playScans()
	f.runAt("2027-03-01T09:00")
	if run := f.get(onLatest).LastRun; run.ScanID != tested || run.Status != schedule.Completed {
		t.Errorf("the run is %+v, want one of %s", run, tested)
	}

	f.user.Do("POST "+schedules, f.body(daily, `"rescan": true`)).Refused(400, problem.Validation, "configuration.dry_run")
	id := f.create(daily, `"rescan": true`, `"configuration": {"dry_run": false, "add_allow_writes": ["PUT /b"]}`).ID
	f.runAt("2027-03-02T09:00")
	ran := porttest.Must(f.Operator.Scans.Get(t.Context(), account.Operator(f.user.AccountID), f.get(id).LastRun.ScanID))
	if got := porttest.Must(f.Operator.Scans.Authorise(t.Context(), ran)).Spec; got.DryRun ||
		!slices.Equal(got.AllowWrites, []string{"POST /a", "PUT /b"}) {
		t.Errorf("ran with %+v", got)
	}
}

func TestARescanUsesASealedConfigurationThatOutlivesItsScan(t *testing.T) {
	f := start(t)
	id := f.create(daily, toAna, `"rescan": true`).ID
	f.user.Do("DELETE /scans/"+f.scanID, nil).Is(200)
	ranWith := func(moment string) spec.Scan {
		f.runAt(moment)
		ran := porttest.Must(f.Operator.Scans.Get(t.Context(), account.Operator(f.user.AccountID), f.get(id).LastRun.ScanID))
		return porttest.Must(f.Operator.Scans.Authorise(t.Context(), ran)).Spec
	}
	if first := ranWith("2027-03-01T09:00"); first.Authentication.Token != "first-secret-token" {
		t.Errorf("ran with %+v", first)
	}

	reply := f.user.Do("PATCH "+schedules+"/"+id,
		`{"configuration": {"mode": "deep", "instructions": "The PIN is secret-pin", "authentication": {"type": "bearer", `+
			`"token": "second-secret-token"}}}`)
	if second := ranWith("2027-03-02T09:00"); second.Authentication.Token != "second-secret-token" ||
		second.Mode != spec.Deep || second.Instructions == "" {
		t.Errorf("ran with %+v", second)
	}
	f.expect(2, 2)
	if plain := slices.Concat(f.files("secret-token"), f.files("secret-pin")); len(plain) > 0 ||
		strings.Contains(string(reply.Body), "secret") {
		t.Errorf("a secret is in %v, or in %s", plain, reply.Body)
	}

	kept := len(f.files("/schedules/" + id))
	f.user.Do("DELETE "+schedules+"/"+id, nil).Is(200)
	if f.runJobs(); kept != 1 || len(f.files("/schedules/"+id)) != 0 {
		t.Errorf("%d configurations were kept, and then %v", kept, f.files("/schedules/"+id))
	}
}

func TestRecipientsHearWhatWentWrong(t *testing.T) {
	t.Parallel()
	withdraw := func(f *fixture) {
		porttest.Must(f.Operator.Targets.Allow(f.T.Context(), f.user.AccountID, porttest.Must(netguard.ParseRules([]string{"127.0.0.1"})), true))
	}
	for name, tc := range map[string]struct {
		arrange func(*fixture)
		status  schedule.Status
		reports int
		words   []string
	}{
		"gaps": {func(f *fixture) { f.endScan = f.leaveGaps }, schedule.Incomplete, 1,
			[]string{"Incomplete", "The budget ran out.", "Use a deeper mode.", "attached"}},
		"a failed scan": {func(f *fixture) { f.endScan = f.failLogin }, schedule.Failed, 0, []string{"The token was refused.", "configuration"}},
		"no permission": {withdraw, schedule.Failed, 0, []string{"could not start", "allow-target"}},
		"no file":       {func(f *fixture) { f.file = nil }, schedule.Failed, 1, []string{"The report could not be made"}},
		"no storage":    {func(f *fixture) { f.plan = always("sealer.Open") }, schedule.Failed, 0, []string{"internal error", "operator"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			id := f.create(daily, toAna, `"rescan": true`).ID
			tc.arrange(f)
			f.jumpTo("2027-03-01T09:00")
			f.pass(14, 20*time.Minute)
			if f.expect(tc.reports, 1, tc.words...); f.get(id).LastRun.Status != tc.status {
				t.Errorf("the run is %+v", f.get(id).LastRun)
			}
		})
	}
}
