package finding

import (
	"context"
	"errors"

	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// purge removes what a deleted scan left. Triage stays for the next scan, but a
// flaw that no scan holds any more leaves the statistics and loses its proof.
func (s Service) purge(ctx context.Context, job jobs.Job) error {
	for more := true; more; {
		err := table.Retry(ctx, func() (err error) {
			more, err = s.purgeBatch(ctx, job.AccountID, job.Subject)
			return err
		})
		if err != nil {
			return err
		}
	}
	return errors.Join(
		table.Clear(ctx, s.Table, retestPartition(job.AccountID, job.Subject)),
		s.Blobs.Delete(ctx, scan.Folder(job.AccountID, job.Subject)))
}

func (s Service) purgeBatch(ctx context.Context, accountID, scanID string) (more bool, _ error) {
	window := table.Window{Page: 1, Limit: batchSize}
	batch, err := table.ReadWindow[Sighting](ctx, s.Table, table.Query{Partition: sightingPartition(accountID, scanID)}, window, batchSize)
	if err != nil || len(batch.Items) == 0 {
		return false, err
	}
	ledger, err := s.openLedger(ctx, accountID, lists.Map(batch.Items, func(r table.Record[Sighting]) string { return r.Value.Fingerprint }))
	if err != nil {
		return false, err
	}
	var ops []table.Op
	for _, record := range batch.Items {
		sighting, triage := record.Value, ledger.triage(record.Value.Fingerprint)
		ops = append(ops, record.Delete(), table.Remove(sighting.summary(accountID).Key))
		if triage.Sightings--; triage.Sightings == 0 {
			ops = append(ops, table.Remove(sighting.proofKey(accountID)))
		}
	}
	return true, s.Table.Write(ctx, append(ops, ledger.ops()...)...)
}
