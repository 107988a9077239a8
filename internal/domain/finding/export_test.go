package finding

import (
	"context"
	"slices"

	"assay/internal/platform/table"
)

// Plant stores many flaws at once, through the ledger but with no evidence and in no one transaction.
// A triage without Latest is stored as 0.1.0 did, beside its sighting.
func (s Service) Plant(ctx context.Context, accountID string, flaws []Finding) error {
	var fingerprints []string
	var ops []table.Op
	for _, f := range flaws {
		if fingerprints = append(fingerprints, f.Fingerprint); f.Triage.Latest == nil {
			ops = append(ops, table.NewRecord(sightingKey(accountID, f.ScanID, f.Fingerprint), f.Sighting).Overwrite())
		}
	}
	ledger, err := s.openLedger(ctx, accountID, fingerprints)
	if err != nil {
		return err
	}
	for _, f := range flaws {
		f.Triage.Severity, f.Triage.Category, f.Triage.Sightings = f.Severity(), f.Category, 1
		f.Triage.Hosts = []host{{
			Origin: originSum(f.Origin), SeenAt: f.CreatedAt, Fixed: f.Triage.FixedAt != nil, Verified: f.Triage.LastRetest != nil,
		}}
		*ledger.triage(f.Fingerprint) = f.Triage
	}
	ops, err = ledger.ops(ctx, ops...)
	for part := range slices.Chunk(ops, table.MaxWriteOps) {
		if err == nil {
			err = s.Table.Write(ctx, part...)
		}
	}
	return err
}
