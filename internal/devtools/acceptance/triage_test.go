package acceptance_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

const (
	sqli      = "sql-injection"
	xss       = "reflected-xss"
	traversal = "path-traversal"
	redirect  = "open-redirect"
)

func expectStatuses(t *testing.T, stats wire.Stats, open, fixed, accepted, dismissed int) {
	t.Helper()
	want := map[finding.Status]int{finding.Open: open, finding.Fixed: fixed, finding.Accepted: accepted, finding.FalsePositive: dismissed}
	if !maps.Equal(stats.ByStatus, want) || stats.Total != open+fixed+accepted+dismissed {
		t.Errorf("stats: %+v, want %v", stats, want)
	}
}

func actions(f wire.FindingDetail) (oldestFirst []finding.Action) {
	for _, event := range slices.Backward(f.History) {
		oldestFirst = append(oldestFirst, event.Action)
	}
	return oldestFirst
}

func TestTriageLivesAcrossScansAndFixedIsEarned(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	first := user.Scan(harness.FastScan(site))
	before := user.Findings(first)
	total := len(before)
	user.Triage(harness.On(before, redirect, "/out").ID, finding.Accepted, "Partners only.")
	user.Triage(harness.On(before, xss, "/search").ID, finding.FalsePositive, "")
	user.Triage(harness.On(before, sqli, "/catalogue").ID, finding.Fixed, "Said to be fixed.")
	expectStatuses(t, user.Stats(), total-3, 1, 1, 1)
	site.Mend(traversal, "/sample")

	second := user.Scan(harness.FastScan(site))
	after, mended := user.Findings(second), user.Finding(harness.On(before, traversal, "/sample").ID)
	accepted, reopened := harness.On(after, redirect, "/out"), harness.On(after, sqli, "/catalogue")
	if accepted.Status != finding.Accepted || accepted.Notes != "Partners only." || accepted.UpdatedBy != "owner@example.test" ||
		harness.On(after, xss, "/search").Status != finding.FalsePositive {
		t.Errorf("triage was not carried over: %+v", accepted.Finding)
	}
	if reopened.Status != finding.Open ||
		!slices.Equal(actions(reopened), []finding.Action{finding.Found, finding.Updated, finding.Reopened}) {
		t.Errorf("the finding that was only marked fixed is %s, after %v", reopened.Status, reopened.History)
	}
	if mended.Status != finding.Fixed || mended.UpdatedBy != second || mended.LastRetest.Result != outcome.Fixed {
		t.Errorf("the finding that was really fixed: %+v", mended.Finding)
	}
	compared := user.Compare(first, second)
	if compared.Summary != (wire.ComparisonSummary{ScanATotal: total, ScanBTotal: total - 1, Fixed: 1}) ||
		compared.FixedFindings[0].ID != mended.ID {
		t.Errorf("comparison: %+v", compared)
	}
	stats := user.Stats()
	if expectStatuses(t, stats, total-3, 1, 1, 1); stats.Trends.NewThisWeek != total || stats.Trends.FixedThisWeek != 1 {
		t.Errorf("trends: %+v", stats.Trends)
	}
	expectStatuses(t, harness.Data[wire.Stats](user.Get("/findings/stats?scan_id="+second)), total-3, 0, 1, 1)
	for status, want := range map[string]int{"open": total - 3, "fixed": 1, "Accepted": 1, "false_positive": 1} {
		if got := user.Get("/findings?scan_id=" + first + "&status=" + status).Pagination.Total; got != want {
			t.Errorf("the first scan has %d findings that are %s, want %d", got, status, want)
		}
	}

	// Backwards, the first scan has a finding that the second lacks; and a later scan still knows that it is fixed.
	if backwards := user.Compare(second, first).Summary; backwards.New != 1 || backwards.Fixed != 0 {
		t.Errorf("backwards: %+v", backwards)
	}
	if later := user.Compare(first, user.Scan(harness.FastScan(site))).Summary; later.Fixed != 1 || later.NotRetested != 0 {
		t.Errorf("with a third scan: %+v", later)
	}
}

func TestRetest(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	id := harness.On(user.Findings(user.Scan(harness.FastScan(site))), sqli, "/members/loans").ID
	expect := func(result outcome.Result, status finding.Status) {
		t.Helper()
		f := harness.Data[wire.TriagedFinding](user.Do("POST /findings/"+id+"/retest", nil).Is(200)).Finding
		harness.Eventually(t, "the retest has a result", func() bool {
			if f.RetestPending {
				f = user.Finding(id).Finding
			}
			return !f.RetestPending
		})
		if f.LastRetest.Result != result || f.Status != status {
			t.Fatalf("the finding is %s after %+v, want %s and %s", f.Status, f.LastRetest, status, result)
		}
	}
	user.Triage(id, finding.Fixed, "")
	expect(outcome.Vulnerable, finding.Open)

	site.Mend(sqli, "/members/loans")
	ceiling := harness.Data[wire.Target](user.Do("POST /targets",
		`{"host": "127.0.0.1", "environment": "test", "ceilings": {"exclude": ["/members/loans"]}}`))
	expect(outcome.Inconclusive, finding.Open)
	user.Do("DELETE /targets/"+ceiling.ID, nil).Is(200)
	expect(outcome.Fixed, finding.Fixed)
	if history := user.Get("/findings/" + id + "/history"); history.Pagination.Total != 5 {
		t.Errorf("history: %s", history.Body)
	}
}

func TestChangesToFindings(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user := harness.Start(t).NewUser()
	findings := user.Findings(user.Scan(harness.FastScan(harness.Site(t, bookshop.Options{}))))
	var ids []string
	for _, f := range findings {
		ids = append(ids, f.ID)
	}
	for body, word := range map[string]string{
		`{}`: "status", `{"status": "wontfix"}`: "false_positive", `{"stauts": "fixed"}`: "stauts",
		`{"status": "open", "accepted_until": "2099-01-01T00:00:00Z"}`:     "accepted_until",
		`{"status": "accepted", "accepted_until": "2001-01-01T00:00:00Z"}`: "accepted_until",
	} {
		user.Do("PATCH /findings/"+ids[0], body).Refused(400, problem.Validation, word)
	}
	for _, count := range []int{0, 101} {
		user.Do("PATCH /findings/bulk", finding.BulkChange{FindingIDs: make([]string, count), Change: finding.Change{Status: finding.Fixed}}).
			Refused(400, problem.Validation, "finding_ids")
	}
	for query, word := range map[string]string{"date_from=31/01/2030": "date_from", "date_from=2030-01-02&date_to=2030-01-01": "date_to"} {
		user.Get("/findings/stats?"+query).Refused(400, problem.Validation, word)
	}
	expectStatuses(t, user.Stats(), len(ids), 0, 0, 0)

	day := findings[0].FirstSeen.Format("2006-01-02")
	for query, some := range map[string]bool{
		"date_from=" + day + "&date_to=" + day: true, "date_to=" + findings[0].FirstSeen.Format("2006-01-02T15:04:05") + "+00:00": true,
		"date_to=2020-01-01": false, "date_from=2099-01-01 12:00": false,
	} {
		if total := harness.Data[wire.Stats](user.Get("/findings/stats?" + strings.ReplaceAll(query, " ", "%20"))).Total; (total > 0) != some {
			t.Errorf("%s counts %d", query, total)
		}
	}

	done := harness.Data[wire.BulkResult](user.Do("PATCH /findings/bulk", finding.BulkChange{
		FindingIDs: append(slices.Clone(ids), ids[0], "nonsense"), Change: finding.Change{Status: " Accepted "},
	}))
	if done.UpdatedCount != len(ids) || !slices.Equal(done.NotFound, []string{"nonsense"}) {
		t.Errorf("bulk: %+v", done)
	}
	expectStatuses(t, user.Stats(), 0, 0, len(ids), 0)
}

func TestPeopleUpdatingAtOnceLoseNothing(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user := harness.Start(t).NewUser()
	findings := user.Findings(user.Scan(harness.FastScan(harness.Site(t, bookshop.Options{}))))
	const rounds = 5
	contested := findings[0].ID
	var people sync.WaitGroup
	people.Go(func() {
		for round := range rounds {
			user.Do("PATCH /findings/"+contested, finding.Change{Status: finding.Statuses[(round+1)%4]}).Is(200)
		}
	})
	people.Go(func() {
		for round := range rounds {
			user.Do("PATCH /findings/"+contested, finding.Change{Notes: new(fmt.Sprint("note ", round))}).Is(200)
		}
	})
	people.Go(func() {
		for _, f := range findings[1 : 1+rounds] {
			user.Triage(f.ID, finding.Accepted, "")
		}
	})
	people.Wait()
	if f := user.Finding(contested); f.Status != finding.Fixed || f.Notes != "note 4" || len(f.History) != 1+2*rounds {
		t.Errorf("the finding is %s with %q, after %+v", f.Status, f.Notes, f.History)
	}
	expectStatuses(t, user.Stats(), len(findings)-1-rounds, 1, rounds, 0)
}
