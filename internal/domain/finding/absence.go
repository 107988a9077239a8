package finding

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// Absence is what a scan learned of an earlier finding that it did not prove again.
type Absence struct {
	Fingerprint string         `json:"fingerprint"`
	Result      outcome.Result `json:"result" enum:"fixed,inconclusive"`
	Reason      string         `json:"reason"`
	Origin      string         `json:"origin,omitempty" doc:"Where it was tried."`
	Closed      bool           `json:"closed,omitempty" doc:"Set when this scan is the one that marked it fixed."`
	OpenAs      Severity       `json:"open_as,omitempty" enum:"critical,high,medium,low,info" doc:"The flaw's severity, if this scan left it open on one of its origins."`
}

func retestPartition(accountID, scanID string) string { return accountID + "#" + scanID + "#retests" }

// RecordRetests stores what a step learned of earlier findings. Those that are
// still there arrive through Record, which must come first. It can be repeated.
func (s Service) RecordRetests(ctx context.Context, lease scan.Lease, origins []string, retests []outcome.Retest) error {
	absent := slices.DeleteFunc(slices.Clone(retests), func(r outcome.Retest) bool { return r.Result == outcome.Vulnerable })
	for batch := range slices.Chunk(absent, batchSize) {
		add := func(owner *scan.Scan) ([]table.Op, error) { return s.addAbsences(ctx, *owner, origins, batch) }
		if err := lease.Commit(ctx, add); err != nil {
			return err
		}
	}
	return nil
}

func (s Service) addAbsences(ctx context.Context, owner scan.Scan, origins []string, batch []outcome.Retest) (ops []table.Op, _ error) {
	var keys []table.Key
	for _, retest := range batch {
		keys = append(keys, table.Key{Partition: retestPartition(owner.AccountID, owner.ID), Sort: retest.Key},
			sightingKey(owner.AccountID, owner.ID, retest.Key))
	}
	rows, err := s.Table.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	ledger, err := s.openLedger(ctx, owner.AccountID, lists.Map(batch, func(r outcome.Retest) string { return r.Key }))
	if err != nil {
		return nil, err
	}
	onTarget, err := s.Scans.IsOfSavedTarget(ctx, owner)
	if err != nil {
		return nil, err
	}
	for i, retest := range batch {
		if recorded, sighted := rows[2*i], rows[2*i+1]; recorded.Version != "" || sighted.Version != "" {
			continue
		}
		triage := ledger.triage(retest.Key)
		result := Retest{Result: retest.Result, At: s.Now(), Origin: retest.Origin, Reason: retest.Reason}
		absence := Absence{Fingerprint: retest.Key, Result: retest.Result, Reason: retest.Reason, Origin: retest.Origin}
		var moved *Event
		if triage.noteFix(result, owner.ID); triage.hostIndex(retest.Origin) >= 0 {
			triage.LastRetest, moved = &result, triage.tested(result, owner.ID)
		}
		for _, origin := range origins {
			triage.keepOpen(origin, s.Now())
		}
		if onTarget {
			moved = cmp.Or(moved, triage.testedOnTarget(result, owner.ID))
		}
		ledger.note(retest.Key, moved)
		absence.Closed = moved != nil
		if slices.ContainsFunc(origins, func(origin string) bool {
			return triage.hostIndex(origin) >= 0 && triage.StatusOn(origin, s.Now()) == Open
		}) {
			absence.OpenAs = triage.Severity
		}
		ops = append(ops, table.NewRecord(keys[2*i], absence).Save())
	}
	return ledger.ops(ctx, ops...)
}

func (s Service) absences(ctx context.Context, owner scan.Scan) ([]Absence, error) {
	return table.Values[Absence](ctx, s.Table, table.Query{Partition: retestPartition(owner.AccountID, owner.ID)})
}

// Absences lists the earlier findings that a scan looked for and did not prove again.
func (s Service) Absences(ctx context.Context, caller account.Caller, scanID string, window table.Window) (table.List[Absence], error) {
	owner, err := s.Scans.Get(ctx, caller, scanID)
	if err != nil {
		return table.List[Absence]{}, err
	}
	absences, err := s.absences(ctx, owner)
	return table.Slice(absences, window), err
}
