package local_test

import (
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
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
