package report

import (
	"context"

	"assay/internal/domain/account"
	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
)

// purgeJob removes what is left of the deleted or expired report that is its subject.
const purgeJob jobs.Kind = "report.purge"

// Delete removes a report, and with it the use of its share links. A job removes the file.
func (s Service) Delete(ctx context.Context, caller account.Caller, id string) error {
	return caller.Write(ctx, s.Table, account.ReportDeleted, func() error {
		record, err := s.load(ctx, caller.AccountID, id)
		if err != nil {
			return err
		}
		return s.Table.Write(ctx, append(caller.Did(s.Now(), account.ReportDeleted, id, ""),
			record.Delete(), table.Remove(entryKey(caller.AccountID, id)), jobs.Enqueue(purgeJob, caller.AccountID, id, s.Now()))...)
	})
}

func (s Service) purge(ctx context.Context, job jobs.Job) error {
	if err := s.Table.Write(ctx, table.Remove(entryKey(job.AccountID, job.Subject))); err != nil {
		return err
	}
	if err := table.Clear(ctx, s.Table, Partition(job.AccountID, job.Subject)); err != nil {
		return err
	}
	return s.Blobs.Delete(ctx, folder(job.AccountID, job.Subject))
}
