package finding

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// anyScan stands for the scan in the id of a flaw as a whole. No real scan has it, since their ids begin with a time.
var anyScan = scan.IDPrefix + "_" + strings.Repeat("0", ids.Length)

// ErrNoScan means that no scan is left whose login and scope a retest could use.
var ErrNoScan = problem.New(problem.InvalidState,
	"the scans of this flaw's origin have been deleted: scan it again, which replays the flaw's proof")

// counted reports whether the flaw is one of its account's current flaws, in any status.
func (t Triage) counted() bool { return t.Sightings > 0 || t.Latest != nil }

// see makes a sighting the latest, unless there is a later one.
func (t *Triage) see(sighting Sighting) {
	switch latest := t.Latest; {
	case latest == nil && t.Decision == Accepted:
		// In a row from 0.1.0 an acceptance did not undo a person's earlier "fixed".
		for i, h := range t.Hosts {
			if h.Fixed && !h.Verified {
				t.Hosts[i].Fixed, t.FixedAt = false, nil
			}
		}
	case latest != nil && latest.CreatedAt.After(sighting.CreatedAt):
		return
	}
	t.Latest, t.Severity, t.Category = &sighting, sighting.Severity(), sighting.Category
}

// statusOf gives a sighting's status: that of its origin, or of the whole flaw.
func (t Triage) statusOf(sighting Sighting, now time.Time) Status {
	if sighting.Whole {
		return t.overall()
	}
	return t.StatusOn(sighting.Origin, now)
}

// OpenElsewhere reports whether a whole flaw is open, although it is fixed on the origin that it shows.
func (f Finding) OpenElsewhere() bool {
	return f.Status == Open && f.Triage.hostIndex(f.Origin) >= 0 && !f.Triage.unfixedOn([]string{f.Origin})
}

// flaws gives the current flaws among some fingerprints, each as its latest sighting.
// That stands for the whole flaw if its scan is gone, or if other origins had the flaw too.
func (s Service) flaws(ctx context.Context, accountID string, fingerprints []string) ([]Finding, error) {
	if len(fingerprints) == 0 {
		return nil, nil
	}
	records, err := s.triages(ctx, accountID, fingerprints)
	if err != nil {
		return nil, err
	}
	triages := lists.Filter(table.Existing(records), func(t Triage) bool { return t.Latest != nil })
	// A deleted scan's rows outlive it by a moment.
	scans, err := s.Scans.Several(ctx, accountID, lists.Map(triages, func(t Triage) string { return t.Latest.ScanID })...)
	if err != nil {
		return nil, err
	}
	deadlines, err := s.deadlines(ctx, accountID)
	return s.named(ctx, accountID, lists.Map(triages, func(t Triage) Finding {
		sighting := *t.Latest
		if !slices.ContainsFunc(scans, func(owner scan.Scan) bool { return owner.ID == sighting.ScanID }) {
			sighting.ScanID = ""
		}
		sighting.Whole = sighting.ScanID == "" || len(t.Hosts) > 1
		found := s.finding(sighting, t, deadlines)
		found.Status = t.overall()
		return found
	}), err)
}

// ScanOf gives a finding's scan or, if that was deleted, its application's newest scan of the same server. Without any it gives ErrNoScan.
func (s Service) ScanOf(ctx context.Context, caller account.Caller, found Sighting) (scan.Scan, error) {
	if found.ScanID != "" {
		return s.Scans.Get(ctx, caller, found.ScanID)
	}
	names, err := s.Scans.ApplicationNames(ctx, caller.AccountID)
	if err != nil {
		return scan.Scan{}, err
	}
	for window := (table.Window{Page: 1, Limit: 100}); ; window.Page++ {
		scans, err := s.Scans.List(ctx, caller, scan.Filter{Application: names.Of(found.Application)}, window)
		if at := slices.IndexFunc(scans.Items, func(owner scan.Scan) bool { return !owner.DryRun && owner.Covers(found.Origin) }); at >= 0 {
			return scans.Items[at], err
		}
		if err != nil || window.Page*window.Limit >= scans.Total {
			return scan.Scan{}, problem.First(err, ErrNoScan)
		}
	}
}

// ScanOrNone is ScanOf for a caller that can do with the zero scan.
func (s Service) ScanOrNone(ctx context.Context, caller account.Caller, found Sighting) (scan.Scan, error) {
	owner, err := s.ScanOf(ctx, caller, found)
	if errors.Is(err, ErrNoScan) {
		err = nil
	}
	return owner, err
}
