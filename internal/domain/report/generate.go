package report

import (
	"context"
	"errors"
	"fmt"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// GenerateJob makes the file of the report that is its subject.
const GenerateJob jobs.Kind = "report.generate"

// CompletedJob follows the completion of the report that is its subject.
const CompletedJob jobs.Kind = "report.completed"

// maxAttempts is far below the worker's own cap, which leaves attempts for recording the failure.
const maxAttempts = 4

// Handlers gives the handler of every report job.
func (s Service) Handlers(produce Producer) map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{
		GenerateJob: func(ctx context.Context, job jobs.Job) error { return s.generate(ctx, job, produce) },
		purgeJob:    s.purge,
	}
}

func (s Service) generate(ctx context.Context, job jobs.Job, produce Producer) error {
	record, err := s.load(ctx, job.AccountID, job.Subject)
	switch {
	case problem.CodeOf(err) == problem.NotFound: // an earlier attempt may have stored a file since the deletion
		return s.purge(ctx, job)
	case err != nil, record.Value.Status != Generating:
		return err
	case job.Attempts > maxAttempts: // judged before the work, so that it also ends a report that crashes its worker
		return s.fail(ctx, record,
			fmt.Sprintf("the file could not be made in %d attempts; the operator's log has the cause under the report's id", maxAttempts))
	}
	product, err := s.produce(ctx, record.Value, produce)
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		return s.fail(ctx, record, refusal.Message)
	} else if err != nil {
		return err
	}
	report := &record.Value
	report.File = ids.New("file") // so that a worker which has lost its lease cannot replace the file of the one that finished
	if err := s.Blobs.Put(ctx, report.blob(), product.Content); err != nil {
		return err
	}
	report.Summary, report.Warnings, report.FileSize = product.Summary, product.Warnings, len(product.Content)
	return s.end(ctx, record, Completed, jobs.Enqueue(CompletedJob, report.AccountID, report.ID, s.Now()))
}

func (s Service) produce(ctx context.Context, report Report, produce Producer) (Product, error) {
	if _, err := s.Scans.Get(ctx, account.Operator(report.AccountID), report.ScanID); problem.CodeOf(err) == problem.NotFound {
		return Product{}, problem.New(problem.InvalidState, "the scan was deleted before the report was made")
	} else if err != nil {
		return Product{}, err
	}
	branding, err := s.BrandingInForce(ctx, report.AccountID)
	if err != nil {
		return Product{}, err
	}
	return produce(ctx, Order{
		ID: report.ID, AccountID: report.AccountID, ScanID: report.ScanID, Format: report.Format, Template: report.Template,
		Compliance: report.Compliance, Options: report.Options, Branding: branding,
	})
}

func (s Service) fail(ctx context.Context, record table.Record[Report], reason string) error {
	record.Value.FailureReason = reason
	return s.end(ctx, record, Failed)
}

// end conflicts if the report was deleted meanwhile. The job then runs again, and removes the file.
func (s Service) end(ctx context.Context, record table.Record[Report], status Status, also ...table.Op) error {
	record.Value.Status, record.Value.EndedAt = status, new(s.Now())
	return s.Table.Write(ctx, append(also, record.Save())...)
}
