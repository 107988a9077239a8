package finding

import (
	"context"
	"errors"
	"strconv"

	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// purge removes what a deleted scan left. Triage stays, and an open or accepted flaw keeps its proof and its latest
// evidence. A fixed or dismissed flaw that no scan holds any more loses its evidence. If a person deleted the scan,
// that flaw loses its proof too, and is no longer counted.
func (s Service) purge(ctx context.Context, job jobs.Job) error {
	deletion, err := scan.DeletionOf(job)
	if err != nil {
		return err
	}
	for more := true; more; {
		err := table.Retry(ctx, func() (err error) {
			more, err = s.purgeBatch(ctx, job.AccountID, job.Subject, deletion)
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

func (s Service) purgeBatch(ctx context.Context, accountID, scanID string, deletion scan.Deletion) (more bool, _ error) {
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
	var outliving []Sighting
	for _, record := range batch.Items {
		sighting, triage := record.Value, ledger.triage(record.Value.Fingerprint)
		ops = append(ops, record.Delete(), table.Remove(sighting.summary(accountID).Key))
		if triage.Latest == nil {
			triage.see(sighting)
		}
		triage.Sightings--
		status := triage.overall()
		switch closed := triage.Sightings == 0 && (status == Fixed || status == FalsePositive); {
		case closed && deletion.Expired:
			latest := *triage.Latest
			latest.EvidenceExpired = true
			outliving = append(outliving, latest)
		case closed:
			ops, triage.Latest = append(ops, table.Remove(sighting.proofKey(accountID))), nil
		case triage.Latest.ScanID == scanID:
			outliving = append(outliving, sighting)
		}
	}
	if err := s.keepEvidence(ctx, ledger, outliving); err != nil {
		return false, err
	}
	return true, ledger.commit(ctx, ops...)
}

// keptFolder holds the evidence of a flaw's latest sighting, once that scan is deleted.
func keptFolder(accountID string, sighting Sighting) string {
	name := ids.Digest(sighting.Fingerprint, sighting.CreatedAt.String(), strconv.FormatBool(sighting.EvidenceExpired))
	return scan.Folder(accountID, "kept") + "/" + name
}

// keepEvidence copies sightings' advice and evidence out of their scan's folder. Doing it again writes the same blobs.
func (s Service) keepEvidence(ctx context.Context, ledger *ledger, sightings []Sighting) error {
	contents, err := s.readReports(ctx, sightings)
	if err != nil {
		return err
	}
	for _, kept := range sightings {
		kept.ScanID, kept.Blob = "", keptFolder(ledger.accountID, kept)+"/finding"
		report := contents[kept.Fingerprint]
		if kept.EvidenceExpired {
			report.Evidence = outcome.Evidence{Request: outcome.RecordedRequest{Headers: map[string]string{}}}
		}
		if err := platform.PutDocument(ctx, s.Blobs, kept.Blob, reports{kept.Fingerprint: report}); err != nil {
			return err
		}
		ledger.triage(kept.Fingerprint).Latest = &kept
	}
	return nil
}

// dropEvidenceJob follows when a flaw, its subject, no longer shows the kept evidence of the sighting in its payload.
const dropEvidenceJob jobs.Kind = "finding.drop_evidence"

func (s Service) dropEvidence(ctx context.Context, job jobs.Job, replaced Sighting) error {
	triage, err := table.LoadOrNew[Triage](ctx, s.Table, triageKey(job.AccountID, job.Subject))
	if latest := triage.Value.Latest; err != nil || latest != nil && latest.Blob == replaced.Blob {
		return err
	}
	return s.Blobs.Delete(ctx, keptFolder(job.AccountID, replaced))
}
