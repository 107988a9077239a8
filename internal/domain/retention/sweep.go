package retention

import (
	"context"
	"math"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/spec"
)

// sweepJob runs daily for as long as the setting is that of the round in its payload.
const sweepJob jobs.Kind = "retention.sweep"

const (
	day = 24 * time.Hour
	// maxDeletions keeps one run well within a job's lease.
	maxDeletions = 200
	scansPerRead = 100
)

// Handlers returns the job that deletes old scans.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{sweepJob: jobs.WithPayload(s.sweep)}
}

// sweep deletes scans as a user would, so triage stays, and an open or accepted flaw keeps its proof and evidence.
func (s Service) sweep(ctx context.Context, job jobs.Job, round string) error {
	setting, err := s.load(ctx, job.AccountID)
	if err != nil || setting.Value.Round != round {
		return err
	}
	all, err := lists.Collect(s.Scans.IDs(ctx, job.AccountID, ""))
	if err != nil {
		return err
	}
	cutOff, later, deleted := s.Now().Add(-time.Duration(setting.Value.Days)*day), results{}, 0
	for batch := range slices.Chunk(all, scansPerRead) {
		scans, err := s.Scans.Several(ctx, job.AccountID, batch...)
		if err != nil {
			return err
		}
		for _, each := range slices.Backward(scans) {
			isLast, isLastOnServer := later.add(each)
			if isLast || !each.Settled(s.Now()) || each.EndedAt.After(cutOff) {
				continue
			}
			if needed, err := s.neededForRetests(ctx, each, isLastOnServer); err != nil {
				return err
			} else if needed {
				continue
			}
			if err := problem.UnlessMissing(s.Scans.Expire(ctx, job.AccountID, each.ID, setting.Unchanged())); err != nil {
				return err
			}
			if deleted++; deleted == maxDeletions {
				return jobs.Snooze(time.Second)
			}
		}
	}
	return jobs.Snooze(day)
}

// series is the scans of one type of an application: all of them, or with server those that covered it.
type series struct {
	application string
	kind        spec.Type
	server      uint32
}

// results has the series in which a scan with a result has been seen.
type results map[series]bool

// add takes scans newest first. It reports whether no later one has a result: in the application, and on any one of this scan's servers.
func (r results) add(s scan.Scan) (isLast, isLastOnServer bool) {
	note := func(server uint32) bool {
		key := series{s.GroupKey(), s.Type, server}
		seen := r[key]
		r[key] = seen || s.HasResult()
		return !seen
	}
	return note(0) && s.HasResult(), slices.Contains(lists.Map(s.Servers, note), true)
}

// neededForRetests reports whether a retest of a flaw that is not fixed would lack a login and a scope without the scan.
// That is so of a server's last scan if it holds such a flaw or, having been narrower, left one open.
func (s Service) neededForRetests(ctx context.Context, owner scan.Scan, isLastOnServer bool) (bool, error) {
	if !isLastOnServer {
		return false, nil
	}
	caller := account.Operator(owner.AccountID)
	for _, status := range []finding.Status{finding.Open, finding.Accepted} {
		found, err := s.Findings.List(ctx, caller, finding.Filter{ScanID: owner.ID, Status: status}, table.Window{Page: 1, Limit: 1})
		if err != nil || found.Total > 0 {
			return true, problem.UnlessMissing(err)
		}
	}
	absences, err := s.Findings.Absences(ctx, caller, owner.ID, table.Window{Page: 1, Limit: math.MaxInt32})
	return slices.ContainsFunc(absences.Items, func(a finding.Absence) bool { return a.OpenAs != "" }), problem.UnlessMissing(err)
}
