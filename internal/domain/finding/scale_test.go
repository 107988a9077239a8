//go:build !race

package finding_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/platform/ids"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// plantApplication gives one its flaws, each from a scan of its own, over so many scores and days.
func (r *rig) plantApplication(name string, size, scores, days int) {
	flaws := make([]finding.Finding, size)
	for i := range flaws {
		opened, fingerprint := r.time().Add(-time.Duration(i%days)*day), ids.Digest(name, fmt.Sprint(i))
		seen := finding.Sighting{
			ScanID: "scan_" + fingerprint, Fingerprint: fingerprint, Application: name, Origin: "https://" + name + ".test",
			Score: 9.8 - 1.2*float64(i%scores), Category: fmt.Sprint("kind-", i%scores), CreatedAt: opened, Confidence: outcome.Proven,
		}
		triage := finding.Triage{Decision: finding.Open, FirstSeen: opened, OpenedAt: opened, Latest: &seen}
		switch i % 10 {
		case 3:
			triage.Decision = finding.Accepted
		case 4:
			triage.Assignee = "ada@example.test"
		}
		flaws[i] = finding.Finding{Sighting: seen, Triage: triage}
	}
	porttest.OK(r.T, r.findings.Plant(r.T.Context(), r.AccountID, flaws))
}

func TestTheOverviewAndAnyPageOfAHundredThousandFlawsReadAtMostAThousandRows(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	r := newRig(t)
	r.Stats() // an account's first look at its flaws also checks their index
	r.plantApplication("alike", 10_000, 1, 1)
	r.plantApplication("varied", 5_340, 8, 365)
	for i := range 498 {
		r.plantApplication(fmt.Sprint("app-", i), 170, 8, 12)
	}
	if stats := r.Get("/findings/stats"); !strings.Contains(string(stats.Data), `"total":100000,`) {
		t.Fatalf("the statistics are %s", stats.Data)
	}
	var mostRows, mostBytes int64
	measure := func(what string, read func()) {
		r.rows.read.Store(0)
		r.rows.bytes.Store(0)
		if read(); r.rows.read.Load() > 1000 {
			t.Errorf("%s read %d rows", what, r.rows.read.Load())
		}
		mostRows, mostBytes = max(mostRows, r.rows.read.Load()), max(mostBytes, r.rows.bytes.Load())
	}
	for _, filter := range []string{
		"", "status=all", "status=accepted&severity=high", "overdue=true", "assignee=ada@example.test&category=kind-2",
		"severity=critical&assignee=none&overdue=false", "application=alike", "application=varied&status=all",
	} {
		list := "/findings/current?limit=99&" + filter
		pages := r.Get(list).Pagination.TotalPages
		for _, page := range []int{1, pages / 2, pages} {
			measure(fmt.Sprint(list, ", page ", page), func() {
				reply := r.Get(fmt.Sprint(list, "&page=", page))
				if got := len(harness.Data[[]struct{}](reply)); got == 0 || got != min(99, reply.Pagination.Total-99*(page-1)) {
					t.Errorf("page %d of %s has %d of %d", page, list, got, reply.Pagination.Total)
				}
			})
		}
	}
	browser := r.browser("owner@example.test")
	for address, want := range map[string]string{
		"/": `id="open">90,000<`, "/?page=20": "476 to 500 of 500", "/findings?page=3600": "89,976 to 90,000 of 90,000",
	} {
		measure(address, func() {
			if page := browser.Get(address).Body; !strings.Contains(page, want) {
				t.Errorf("%s lacks %s", address, want)
			}
		})
		t.Logf("%s: %d rows", address, r.rows.read.Load())
	}
	t.Logf("at most %d rows and %d KB", mostRows, mostBytes>>10)
	r.Get("/findings/current/export").Refused(400, problem.Validation)

	// The table refuses a transaction past DynamoDB's limits. These move many applications, days and kinds at once.
	var chosen []string
	for _, f := range slices.Concat(r.current("page=150")[:50], r.current("application=varied")[:50]) {
		chosen = append(chosen, f.ID)
	}
	r.Do("PATCH /findings/bulk", finding.BulkChange{FindingIDs: chosen, Change: finding.Change{Status: finding.Fixed}}).Is(200)
	if fixed := r.Get("/findings/current?status=fixed").Pagination.Total; fixed != 100 {
		t.Errorf("%d are fixed", fixed)
	}
}

func TestARescanThatChangesNothingWritesNoSharedRow(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	proved := harness.Copies(outcome.Finding{Origin: r.site.URL, Check: "sql-injection", Confidence: outcome.Proven}, 12)
	for _, wantShared := range []bool{true, false} {
		lease, shared := r.begin("shop"), false
		r.rows.Wrote = func(ops []table.Op) {
			shared = shared || slices.ContainsFunc(ops, func(op table.Op) bool {
				return op.Action == table.Add || strings.HasSuffix(op.Row.Partition, "#groups")
			})
		}
		if porttest.OK(t, r.findings.Record(t.Context(), lease, proved)); shared != wantShared {
			t.Errorf("counts were written: %t", shared)
		}
		r.complete(lease)
		r.pass(day)
	}
}
