package finding_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/finding"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

// prove completes a scan of the application shop that finds so many flaws on an origin.
func (r *rig) prove(origin string, count int) string {
	lease := r.begin("shop")
	proved := harness.Copies(outcome.Finding{Origin: origin, Check: "sql-injection", Confidence: outcome.Proven}, count)
	porttest.OK(r.T, r.findings.Record(r.T.Context(), lease, proved))
	r.complete(lease)
	return lease.Scan.ID
}

func (r *rig) detail(id string) finding.Detail {
	return porttest.Must(r.findings.Get(r.T.Context(), r.caller, id))
}

func (r *rig) onlyFinding(scanID string) wire.Finding {
	return harness.Data[[]wire.Finding](r.Get("/findings?scan_id=" + scanID))[0]
}

func (r *rig) replayFixed(id string) {
	porttest.OK(r.T, r.findings.FinishRetest(r.T.Context(), r.AccountID, r.detail(id).Finding, outcome.Retest{Result: outcome.Fixed}))
}

func TestAnAcceptedFlawThatIsFixedIsNotCountedAndComesBackAccepted(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	scanID := r.prove(r.site.URL, 1)
	id := r.current("")[0].ID
	r.Triage(id, finding.Accepted, "")
	r.replayFixed(id)
	if f := r.detail(id); f.Status != finding.Fixed || r.Stats().ByStatus[finding.Fixed] != 1 ||
		r.Get("/findings?status=accepted&scan_id="+scanID).Pagination.Total != 0 {
		t.Errorf("it is %s, and the statistics are %+v", f.Status, r.Stats())
	}
	r.prove(r.site.URL, 1)
	if f := r.detail(id); f.Status != finding.Accepted || f.History[0].Action != finding.Reopened {
		t.Errorf("it is %s after %+v", f.Status, f.History)
	}
}

func TestAFlawOfSeveralOriginsIsOpenUntilAllAreFixedOrItsRowIsTriaged(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	production, preview := r.prove("https://shop.test", 1), r.prove("https://preview.test", 1)
	r.replayFixed(r.onlyFinding(preview).ID)
	rows := r.current("")
	if len(rows) != 1 || r.detail(rows[0].ID).Status != finding.Open {
		t.Fatalf("after the preview's fix the list is %+v", rows)
	}
	browser := r.browser("ada@example.test")
	for id, want := range map[string]bool{rows[0].ID: true, r.onlyFinding(production).ID: false, r.onlyFinding(preview).ID: false} {
		if page := browser.Get("/findings/" + id).Body; strings.Contains(page, "but open on another origin") != want {
			t.Errorf("%s has the page %s", id, page)
		}
	}
	r.Triage(rows[0].ID, finding.Fixed, "")
	if rows := r.current(""); len(rows) != 0 || r.onlyFinding(production).Status != finding.Fixed {
		t.Errorf("after triage the list is %+v", rows)
	}
}

func TestEvidenceOutlivesItsScanOnlyUntilTheNextProvesTheFlaw(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Do("DELETE /scans/"+r.prove(r.site.URL, 1), nil).Is(200)
	kept := func() int {
		entries, _ := os.ReadDir(filepath.Join(r.home.Dir, "blobs", r.AccountID, "scans", "kept")) // There may be no folder.
		return len(entries)
	}
	for _, want := range []int{0, 1} { // before and after the deletion's job
		if row := r.current("")[0]; row.ScanID != "" || r.detail(row.ID).Report.Route != "/page-0" || kept() != want {
			t.Errorf("the row is %+v, with %d blobs kept", row, kept())
		}
		r.pass(time.Second)
	}
	r.Do("POST /findings/"+r.current("")[0].ID+"/retest", nil).Refused(400, problem.InvalidState)
	if scanID := r.prove(r.site.URL, 1); r.current("")[0].ScanID != scanID || kept() != 0 {
		t.Errorf("the row is %+v, with %d blobs kept", r.current("")[0], kept())
	}
}

func TestTriageInAListKeepsEndDatesAndLeadsToAPageWithRows(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	scanID, browser := r.prove(r.site.URL, 26), r.browser("ada@example.test")
	for _, list := range []string{"/findings?page=2", "/findings?page=2&status=open&scan_id=" + scanID} {
		last, until := r.current("")[25].ID, r.time().Add(day)
		r.Do("PATCH /findings/"+last, finding.Change{Status: finding.Accepted, AcceptedUntil: &until}).Is(200)
		reply := browser.Post(list, url.Values{"finding_ids": {last}, "change": {"accepted"}, "assign_to": {"ada@example.test"}})
		for reply.Location != "" {
			reply = browser.Get(reply.Location)
		}
		if rows := strings.Count(reply.Body, `name="finding_ids"`); rows != 25 || !strings.Contains(reply.Body, "The findings are updated.") {
			t.Errorf("%s leads to %d rows: %s", list, rows, reply.Body)
		}
		if f := r.detail(last).Triage; f.AcceptedUntil == nil || !f.AcceptedUntil.Equal(until) || f.Assignee != "ada@example.test" {
			t.Errorf("the flaw is %+v", f)
		}
		r.Triage(last, finding.Open, "")
	}
}

// plantEarlier stores flaws as 0.1.0 did. They were first seen three weeks ago.
func (r *rig) plantEarlier(scanID string, count int, adjust func(int, *finding.Triage)) {
	flaws, opened := make([]finding.Finding, count), r.time().Add(-21*day)
	for i := range flaws {
		flaws[i].Sighting = finding.Sighting{
			ScanID: scanID, Fingerprint: ids.Digest(scanID, fmt.Sprint(i)), Application: "shop", Origin: r.site.URL, Score: 9.8, CreatedAt: opened,
			Confidence: outcome.Proven,
		}
		flaws[i].Triage = finding.Triage{Decision: finding.Open, FirstSeen: opened, OpenedAt: opened}
		adjust(i, &flaws[i].Triage)
	}
	porttest.OK(r.T, r.findings.Plant(r.T.Context(), r.AccountID, flaws))
}

func TestManyEarlierFlawsAreIndexedByAJobAndNeverListedInPart(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	lastWeek := r.time().Add(-7 * day)
	r.plantEarlier(r.prove(r.site.URL, 0), 1100, func(i int, triage *finding.Triage) {
		if i < 3 { // accepted and then found fixed; marked as fixed and then accepted; marked as fixed
			triage.FixedAt, triage.Decision = &lastWeek, []finding.Status{finding.Accepted, finding.Accepted, finding.Open}[i]
		}
		if i == 0 {
			triage.LastRetest = &finding.Retest{Result: outcome.Fixed}
		}
	})
	r.Get("/findings/current").Refused(400, problem.InvalidState)
	if page := r.browser("ada@example.test").Get("/"); page.Status != 200 || !strings.Contains(page.Body, "being gathered") {
		t.Errorf("the overview answered %d: %s", page.Status, page.Body)
	}
	r.pass(0)
	overview, stats := harness.Data[wire.Overview](r.Get("/findings/overview")), r.Stats()
	if weeks := lists.Map(overview.Weeks, func(w wire.Week) int { return w.Open }); overview.Overdue != 1097 ||
		!slices.Equal(weeks, []int{0, 0, 0, 0, 1100, 1100, 1097, 1097}) {
		t.Errorf("%d are overdue, and the weeks have %v", overview.Overdue, weeks)
	}
	if stats.ByStatus[finding.Fixed] != 2 || len(r.current("status=fixed")) != 2 || len(r.current("status=accepted")) != 1 {
		t.Errorf("the statistics are %+v", stats)
	}
}

func TestWhatAScanOnTheEarlierCodeStoresIsIndexedWhenItEnds(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	running := r.begin("shop")
	r.plantEarlier(running.Scan.ID, 2, func(int, *finding.Triage) {})
	if rows := r.current(""); len(rows) != 2 {
		t.Fatalf("the list is %+v", rows)
	}
	r.plantEarlier(running.Scan.ID, 3, func(int, *finding.Triage) {}) // which rewrites two, and adds one
	r.complete(running)
	r.pass(time.Minute)
	if reply := r.Get("/findings/current"); reply.Pagination.Total != 3 || len(r.current("")) != 3 || r.Stats().Total != 3 {
		t.Errorf("the list is %s", reply.Body)
	}
}
