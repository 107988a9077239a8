package notify

import (
	"context"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
)

// source reads the events that a job stands for, still without their ids.
type source func(context.Context, jobs.Job) (scan.Scan, []Event, error)

func (l Log) scanStarted(ctx context.Context, job jobs.Job) (scan.Scan, []Event, error) {
	owner, err := l.Scans.Get(ctx, account.Operator(job.AccountID), job.Subject)
	if err != nil {
		return owner, nil, err
	}
	return owner,
		[]Event{{Kind: ScanStarted, At: *owner.StartedAt,
			Scan: &ScanFacts{Target: owner.Target, Status: scan.Running, DryRun: owner.DryRun}}}, nil
}

var endings = map[scan.Status]Kind{scan.Completed: ScanCompleted, scan.Failed: ScanFailed, scan.Cancelled: ScanCancelled}

func (l Log) scanEnded(ctx context.Context, job jobs.Job) (scan.Scan, []Event, error) {
	owner, err := l.Scans.Get(ctx, account.Operator(job.AccountID), job.Subject)
	if err != nil {
		return owner, nil, err
	}
	return owner, []Event{{Kind: endings[owner.Status], At: *owner.EndedAt, Scan: &ScanFacts{
		Target: owner.Target, Status: owner.Status, Counts: owner.Counts, DryRun: owner.DryRun,
		Complete: owner.Complete(), Warnings: owner.Notices(), FailureReason: owner.FailureReason,
	}}}, nil
}

func (l Log) findingsOpened(ctx context.Context, job jobs.Job) (owner scan.Scan, events []Event, _ error) {
	caller := account.Operator(job.AccountID)
	owner, err := l.Scans.Get(ctx, caller, job.Subject)
	if err != nil {
		return owner, nil, err
	}
	opened, err := jobs.PayloadOf[finding.Opened](job)
	if err != nil {
		return owner, nil, err
	}
	findings, err := l.Findings.Several(ctx, caller, opened.IDs()...)
	for _, found := range findings {
		if found.Alerts() {
			events = append(events, Event{Kind: FindingKind(found.Severity()), At: opened.At, Finding: &FindingFacts{
				ID: found.ID(), Title: found.Title, Severity: found.Severity(), Score: found.Score, Path: found.Path,
				Reopened: opened.IsBack(found.ID()),
			}})
		}
	}
	return owner, events, err
}

func (l Log) reportCompleted(ctx context.Context, job jobs.Job) (scan.Scan, []Event, error) {
	caller := account.Operator(job.AccountID)
	made, err := l.Reports.Get(ctx, caller, job.Subject)
	if err != nil {
		return scan.Scan{}, nil, err
	}
	owner, err := l.Scans.Get(ctx, caller, made.ScanID)
	return owner,
		[]Event{{Kind: ReportCompleted, At: *made.EndedAt, Report: &ReportFacts{ID: made.ID, Format: made.Format, Template: made.Template}}}, err
}
