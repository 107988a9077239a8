package application

import (
	"context"
	"errors"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

// Summary is an application as it stands.
type Summary struct {
	Application
	// LastScan is nil before the first.
	LastScan *scan.Scan
	// Backlog counts its open flaws. It is nil while an earlier version's flaws are being gathered.
	Backlog *finding.Backlog
	// Waiting says why its schedule and its webhooks wait for an owner, or is "".
	Waiting string
	// OpensAt is when its next time window opens. It is nil while scans may run.
	OpensAt *time.Time
}

// Warnings says what keeps the application from being scanned as it should, each with its remedy.
func (s Summary) Warnings() []string {
	warnings := []string{}
	if s.Waiting != "" {
		warnings = append(warnings, "Its schedule and its webhooks do not work until an owner adopts them, because "+s.Waiting+".")
	}
	if run := s.LastRun; run != nil && run.Reason != "" &&
		(s.LastScan == nil || s.LastScan.ID == run.ScanID || s.LastScan.CreatedAt.Before(run.At)) {
		warnings = append(warnings, run.Reason)
	}
	return warnings
}

func (s Service) summariseAll(ctx context.Context, caller account.Caller, all ...Application) ([]Summary, error) {
	only, check := "", account.CheckMakers(s.Ports, caller.AccountID)
	if len(all) == 1 {
		only = all[0].Name
	}
	flaws, err := s.Findings.Flaws(ctx, caller, only)
	counted := err == nil
	if !counted && !errors.Is(err, finding.ErrIndexing) {
		return nil, err
	}
	return lists.TryMap(all, func(a Application) (Summary, error) {
		summary, err := s.summarise(ctx, check, a)
		if counted {
			summary.Backlog = new(flaws.BacklogOf(a.Name))
		}
		return summary, err
	})
}

func (s Service) summarise(ctx context.Context, check *account.MakerCheck, a Application) (summary Summary, err error) {
	summary.Application = a
	if opening := a.Schedule.opening(s.Now()); opening.From.After(s.Now()) {
		summary.OpensAt = &opening.From
	}
	if summary.Waiting, err = check.Waiting(ctx, a.Makers); err != nil {
		return summary, err
	}
	summary.LastScan, err = s.lastScan(ctx, a)
	return summary, err
}

func (s Service) lastScan(ctx context.Context, a Application) (*scan.Scan, error) {
	saved, err := s.savedAs(ctx, a.AccountID, a.Group.Key)
	if err != nil || saved.Value.LastScanID == "" {
		return nil, err
	}
	last, err := s.Scans.Get(ctx, account.Operator(a.AccountID), saved.Value.LastScanID)
	found := err == nil
	if problem.CodeOf(err) == problem.NotFound {
		last, found, err = s.Scans.NewestOf(ctx, a.AccountID, a.Group.Key)
	}
	if !found {
		return nil, err
	}
	return &last, nil
}
