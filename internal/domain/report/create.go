package report

import (
	"context"
	"fmt"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Create stores a report as generating, with the job that makes its file.
func (s Service) Create(ctx context.Context, caller account.Caller, request Request) (Report, error) {
	load := func(id string) (Report, error) { return s.Get(ctx, caller, id) }
	return account.CreateOnce(ctx, s.Table, caller, account.ReportCreated, load, func() (Report, error) {
		report, err := s.draft(ctx, caller, request)
		if err != nil {
			return Report{}, err
		}
		record := table.NewRecord(reportKey(report.AccountID, report.ID), report)
		record.ExpiresAt = report.ExpiresAt
		detail := fmt.Sprintf("%s %s of %s", report.Template, report.Format, report.ScanID)
		return report, s.Table.Write(ctx, append(caller.Did(s.Now(), account.ReportCreated, report.ID, detail),
			record.Save(), report.entry().Overwrite(),
			jobs.Enqueue(GenerateJob, report.AccountID, report.ID, s.Now()),
			jobs.Enqueue(purgeJob, report.AccountID, report.ID, report.ExpiresAt))...)
	})
}

func (s Service) draft(ctx context.Context, caller account.Caller, request Request) (Report, error) {
	request, err := request.Normalised()
	if err != nil {
		return Report{}, err
	}
	source, err := s.Scans.Get(ctx, caller, request.ScanID)
	if err != nil {
		return Report{}, err
	}
	if source.Status != scan.Completed {
		return Report{}, problem.New(problem.InvalidState, "a report needs a completed scan, and this one's status is %s", source.Status)
	}
	if source.DryRun {
		return Report{}, problem.New(problem.InvalidState,
			"a dry run tests nothing, so there is nothing to report; its coverage lists what a scan would send and hold")
	}
	now := s.Now()
	return Report{
		ID: ids.New(IDPrefix), AccountID: caller.AccountID, ScanID: source.ID,
		Format: request.Format, Template: request.Template, Compliance: request.Compliance, Options: request.options(),
		Status: Generating, CreatedBy: caller.Actor, CreatedAt: now,
		EstimatedCompletion: now.Add(estimate(source.Counts.Total())), ExpiresAt: now.Add(s.Retention),
	}, nil
}

func estimate(findings int) time.Duration {
	const toStart, findingsPerSecond = 5, 100
	return time.Duration(toStart+findings/findingsPerSecond) * time.Second
}
