//go:build !race

package simulation_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
)

// check judges a world whose work is done.
func (w *world) check() {
	w.checkSlots()
	if line := value[slots](w, slotsKey).Line; len(line) > 0 {
		w.Errorf("%q still wait for a slot", line)
	}
	for _, owner := range []string{w.customers[0].AccountID, w.customers[1].AccountID, "slack"} {
		for _, job := range values[jobs.Job](w, jobs.AbandonedPartition(owner)) {
			w.Errorf("a job %s was abandoned", job.Kind)
		}
	}
	received := w.received()
	for _, c := range w.customers {
		audit, scans, reports := values[account.AuditEntry](w, c.AccountID+"#audit"), w.scans(c), w.reports(c)
		w.checkCreations(c)
		w.checkTotals(c, audit, scans, reports)
		w.checkScans(c, scans)
		w.checkReports(c, reports)
		w.checkTriage(c)
		w.checkLeftovers(c, scans)
		for _, s := range scans {
			w.checkWebhooks(c, s, w.checkEvents(c, s, reports), received)
		}
		w.checkSlack(c, audit, scans)
		w.checkSchedules(c, audit)
		w.checkTickets(c)
	}
}

// checkTotals holds the stored totals to the rows, and the rows to the audit log.
func (w *world) checkTotals(c *customer, audit []account.AuditEntry, scans []scan.Scan, reports []report.Report) {
	did := map[string]int{}
	for _, entry := range audit {
		did[entry.Action]++
	}
	schedules := len(values[json.RawMessage](w, c.AccountID+"#schedules"))
	for name, counts := range map[string][]int{
		"audit entries": {len(audit), c.calm.Get("/audit").Pagination.Total},
		"scans": {len(scans), c.calm.Get("/scans").Pagination.Total, len(values[json.RawMessage](w, c.AccountID+"#scans")),
			did["scan.created"] - did["scan.deleted"]},
		"reports": {len(reports), c.calm.Get("/reports").Pagination.Total, did["report.created"] - did["report.deleted"]},
		"schedules": {schedules, value[int](w, table.Key{Partition: c.AccountID, Sort: "schedules"}),
			did["schedule.created"] - did["schedule.deleted"]},
	} {
		if slices.Min(counts) != slices.Max(counts) {
			w.Errorf("the counts of %s differ: %v", name, counts)
		}
	}
}

// checkScans requires that each has ended, that a completed one holds just its site's flaws, and that all counts follow from the findings.
func (w *world) checkScans(c *customer, scans []scan.Scan) {
	sightings := map[string]int{}
	for _, s := range scans {
		found, counts := w.findings(c, s.ID), map[finding.Severity]int{}
		var got, want []string
		for _, f := range found {
			got = append(got, f.Title)
			counts[f.Severity()]++
			sightings[f.Fingerprint]++
			porttest.Must(w.calm.Findings.Get(w.Context(), c.operator(), f.ID())) // which needs its evidence
		}
		if recounted := (scan.Counts{
			Critical: counts[finding.Critical], High: counts[finding.High], Medium: counts[finding.Medium],
			Low: counts[finding.Low], Info: counts[finding.Info],
		}); s.Counts != recounted || len(values[finding.Sighting](w, c.AccountID+"#"+s.ID+"#findings")) != len(found) {
			w.Errorf("%s counts %+v and has %+v", s.ID, s.Counts, recounted)
		}
		if s.Origin != w.site {
			want = []string{`Reflected cross-site scripting in query parameter "q"`}
		} else {
			present, _ := flawsOf(s)
			for _, flaw := range present {
				want = append(want, flaw.Title)
			}
		}
		switch {
		case !s.Status.Ended(), slices.Contains(c.cancelled, s.ID) && s.Status != scan.Cancelled:
			w.Errorf("%s is still %s", s.ID, s.Status)
		case s.Status == scan.Completed && !sameItems(got, want):
			w.Errorf("%s found %q, want %q", s.ID, got, want)
		case s.Status == scan.Failed && !strings.Contains(s.FailureReason, "tell the operator"):
			w.Errorf("%s failed, and not of the faults: %s", s.ID, s.FailureReason)
		}
		w.tally.count(s.Status)
		c.calm.Get("/scans/" + s.ID + "/coverage").Is(200) // which needs its snapshot and its sealed request
	}
	w.checkCurrent(c, sightings)
}

// checkCurrent requires that the statistics and the list have each flaw that a scan holds, or that outlived its scans.
func (w *world) checkCurrent(c *customer, sightings map[string]int) {
	var want, got []string
	for _, row := range w.rows.Under(c.AccountID + "#fingerprints") {
		triage := porttest.Must(table.Decode[finding.Triage](row)).Value
		if triage.Sightings != sightings[row.Sort] {
			w.Errorf("%d scans hold a flaw that counts %d", sightings[row.Sort], triage.Sightings)
		}
		if triage.Sightings > 0 || triage.Latest != nil {
			want = append(want, row.Sort)
		}
	}
	current := porttest.Must(w.calm.Findings.Current(w.Context(), c.operator(), finding.CurrentFilter{Status: finding.AnyStatus},
		table.Window{Page: 1, Limit: 1000}))
	for _, f := range current.Items {
		got = append(got, f.Fingerprint)
		porttest.Must(w.calm.Findings.Get(w.Context(), c.operator(), f.ID())) // which needs its evidence
	}
	if stats := c.calm.Stats(); stats.Total != len(want) || current.Total != len(want) || !sameItems(got, want) {
		w.Errorf("of %d flaws the statistics count %d, and the list has %d of %d", len(want), stats.Total, len(got), current.Total)
	}
}

func (w *world) checkReports(c *customer, reports []report.Report) {
	for _, r := range reports {
		if r.Status == report.Failed && (c.mayBeGone(r.ScanID) || strings.Contains(r.FailureReason, "attempts")) {
			continue
		}
		content, _, err := w.calm.Reports.Read(w.Context(), c.operator(), r.ID)
		if w.tally.reports++; err != nil || len(content) != r.FileSize {
			w.Errorf("%s is %s with %d bytes, and its file has %d: %v", r.ID, r.Status, r.FileSize, len(content), err)
		}
	}
}

// checkTriage requires that a flaw's history has each acknowledged note, and no note twice.
func (w *world) checkTriage(c *customer) {
	kept := map[string]bool{}
	for _, row := range w.rows.Under(c.AccountID + "#fingerprints") {
		var latest string
		seen := map[string]int{}
		for _, event := range values[finding.Event](w, c.AccountID+"#history#"+row.Sort) {
			if _, sent := c.notes[event.Notes]; sent {
				latest, kept[event.Notes] = event.Notes, true
			} else if event.Action != finding.Found && event.Action != finding.TicketCreated {
				continue
			}
			seen[fmt.Sprint(event.Action, " ", event.Notes)]++
		}
		triage := porttest.Must(table.Decode[finding.Triage](row)).Value
		if triage.FirstSeen.IsZero() && len(triage.Fixes) > 0 && len(seen) == 0 { // it was fixed before any scan proved it
			continue
		}
		if slices.Max(append(slices.Collect(maps.Values(seen)), 0)) != 1 || triage.Notes != latest || triage.AcceptedUntil != nil {
			w.Errorf("a flaw has the history %v, and stands as %+v", seen, triage)
		}
	}
	for note, acknowledged := range c.notes {
		if acknowledged && !kept[note] {
			w.Errorf("the note %s was acknowledged, and is lost", note)
		}
	}
}

// checkLeftovers requires that a scan which was deleted, or never made, leaves no blob and no row that does not expire.
func (w *world) checkLeftovers(c *customer, scans []scan.Scan) {
	names := slices.Collect(maps.Keys(w.blobs.blobs))
	for _, row := range w.rows.Under(c.AccountID) {
		if row.ExpiresAt.IsZero() {
			names = append(names, row.Partition)
		}
	}
	for _, name := range names {
		for _, id := range anID.FindAllString(name, -1) {
			if strings.HasPrefix(name, c.AccountID) && strings.HasPrefix(id, scan.IDPrefix) &&
				!slices.ContainsFunc(scans, func(s scan.Scan) bool { return s.ID == id }) {
				w.Errorf("%s is left of a scan that does not exist", name)
			}
		}
	}
}
