package local_test

import (
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/application"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
)

func TestAFlawThatProductionCouldNotRetestIsNotCountedAsFixed(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l, flawed := harness.StartLocal(t, nil), harness.Leaks{Echo: []string{"a"}}
	user, production, preview := l.NewUser(), harness.NewLeakySite(t, flawed), harness.NewLeakySite(t, flawed)
	first := user.Scan(production.Scan("shop"))
	user.Scan(preview.Scan("shop"))

	l.Clock.Advance(40 * 24 * time.Hour)
	blind := production.Scan("shop")
	blind.Scope.Exclude = []string{"/a"}
	if compared := user.Compare(first, user.Scan(blind)).Summary; compared.Fixed != 0 || compared.NotRetested != 1 {
		t.Errorf("a scan that left the route out: %+v", compared)
	}
	preview.Set(harness.Leaks{})
	user.Scan(preview.Scan("shop"))
	if stats := user.Stats(); stats.ByStatus[finding.Fixed] != 0 || user.Findings(first)[0].Status != finding.Open {
		t.Errorf("the statistics: %+v", stats)
	}

	production.Set(harness.Leaks{})
	if user.Scan(production.Scan("shop")); user.Stats().ByStatus[finding.Fixed] != 1 {
		t.Errorf("after a replay on production: %+v", user.Stats())
	}
}

func TestOnlyAFixOnAnApplicationsTargetClosesTheFlawOfAnOriginNoLongerScanned(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l, flawed := harness.StartLocal(t, nil), harness.Leaks{Echo: []string{"a"}}
	user, production, preview := l.NewUser(), harness.NewLeakySite(t, flawed), harness.NewLeakySite(t, flawed)
	id := user.SaveApplication(application.Request{ScanID: user.Scan(production.Scan("shop"))}).ID
	user.Scan(preview.Scan("shop"))
	expectOpen := func(when string, want int) {
		t.Helper()
		if stats := user.Stats(); stats.Total != 1 || stats.ByStatus[finding.Open] != want || user.Application(id).Flaws.Open != want {
			t.Fatalf("%s the statistics are %+v", when, stats)
		}
	}

	l.Clock.Advance(40 * 24 * time.Hour)
	preview.Set(harness.Leaks{})
	user.Scan(preview.Scan("shop"))
	expectOpen("after a preview's fix", 1)

	user.ScanApplication(id)
	moved := harness.NewLeakySite(t, harness.Leaks{})
	user.Do("PATCH /applications/"+id, application.Change{Scan: scan.Edit{Target: moved.URL}}).Is(200)
	user.ScanApplication(id)
	expectOpen("just after the target has moved", 1)

	l.Clock.Advance(100 * 24 * time.Hour)
	user.ScanApplication(id)
	expectOpen("long after it", 0)
	user.Scan(production.Scan("shop"))
	expectOpen("when the former target is scanned again", 1)
}
