package finding

import (
	"context"
	"errors"
	"slices"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// ErrIndexing is the answer, in place of a part of the list, while a job indexes the many flaws that an earlier version stored.
var ErrIndexing = problem.New(problem.InvalidState,
	"the flaws that the earlier version stored are still being gathered: try again in a minute")

const (
	backfillJob jobs.Kind = "finding.backfill"
	// The scans and batches that a request, and one run of the job, get through.
	requestBudget, jobBudget = 100, 2000
)

// backfill is how far an account is with indexing the flaws that 0.1.0 stored. It walks the scans from the newest.
type backfill struct {
	// Ready is set once the index has them all.
	Ready bool `json:"ready"`
	// Walking is set during a walk, which goes on after this finding of this scan.
	Walking     bool   `json:"walking,omitempty"`
	ScanID      string `json:"scan_id,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	// Running are scans that may still be on the earlier version's code, as on AWS. A second walk follows their end.
	Running []string `json:"running,omitempty"`
}

func (s Service) loadBackfill(ctx context.Context, accountID string) (table.Record[backfill], error) {
	return table.LoadOrNew[backfill](ctx, s.Table, table.Key{Partition: accountID, Sort: "backfill"})
}

// requireIndex does a request's share of the backfill, which is all of it in most accounts, and leaves the rest to a job.
func (s Service) requireIndex(ctx context.Context, accountID string) error {
	state, err := s.loadBackfill(ctx, accountID)
	if err != nil || state.Value.Ready {
		return err
	}
	if !state.Exists() {
		if state.Value, err = s.beginBackfill(ctx, accountID); err != nil {
			return err
		}
	}
	if err := s.walk(ctx, accountID, &state.Value, requestBudget); err != nil {
		return err
	}
	ops := []table.Op{state.Save()}
	if !state.Exists() && (state.Value.Walking || len(state.Value.Running) > 0) {
		ops = append(ops, jobs.Enqueue(backfillJob, accountID, "", s.Now()))
	}
	switch err := s.Table.Write(ctx, ops...); {
	case state.Value.Ready: // if that was not stored, the next request finds it again
		return nil
	case err == nil, errors.Is(err, table.ErrConflict): // another has done the same work
		return ErrIndexing
	default:
		return err
	}
}

func (s Service) beginBackfill(ctx context.Context, accountID string) (b backfill, _ error) {
	active, err := s.Scans.Active(ctx, accountID)
	if err != nil {
		return b, err
	}
	b.Running = lists.Map(lists.Filter(active, func(a scan.Scan) bool { return a.Status == scan.Running }),
		func(a scan.Scan) string { return a.ID })
	counts := tally{}
	groups, err := s.groups(ctx, accountID, "")
	if err := problem.First(err, s.readCounters(ctx, accountID, counts)); err != nil {
		return b, err
	}
	missing := counts.stats(s.Now()).Total
	for _, g := range groups {
		missing -= g.size
	}
	b.Ready, b.Walking = missing == 0, missing != 0
	return b, nil
}

func (s Service) finishBackfill(ctx context.Context, job jobs.Job) error {
	state, err := s.loadBackfill(ctx, job.AccountID)
	b := &state.Value
	if err != nil || !b.Walking && len(b.Running) == 0 {
		return err
	}
	if !b.Walking {
		scans, err := s.Scans.Several(ctx, job.AccountID, b.Running...)
		if err != nil || slices.ContainsFunc(scans, func(a scan.Scan) bool { return !a.Status.Ended() }) {
			return problem.First(err, jobs.Snooze(time.Minute))
		}
		b.Walking, b.Running = true, nil
	}
	if err := s.walk(ctx, job.AccountID, b, jobBudget); err != nil {
		return err
	}
	if err := s.Table.Write(ctx, state.Save()); !errors.Is(err, table.ErrConflict) && err != nil {
		return err
	}
	return jobs.Snooze(0)
}

// walk indexes flaws by their latest sightings, until there are no more or its budget is spent. It can be repeated.
func (s Service) walk(ctx context.Context, accountID string, b *backfill, budget int) error {
	if !b.Walking {
		return nil
	}
	done := map[string]bool{}
	for scanID, err := range s.Scans.IDs(ctx, accountID, b.ScanID) {
		if err != nil {
			return err
		}
		if scanID != b.ScanID {
			b.ScanID, b.Fingerprint = scanID, ""
		}
		if budget--; budget < 0 {
			return nil
		}
		sightings, err := table.Values[Sighting](ctx, s.Table, table.Query{Partition: sightingPartition(accountID, scanID), From: b.Fingerprint})
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(lists.Filter(sightings, func(f Sighting) bool { return !done[f.Fingerprint] }), batchSize) {
			if budget--; budget < 0 {
				return nil
			}
			if err := s.index(ctx, accountID, batch); err != nil {
				return err
			}
			for _, sighting := range batch {
				done[sighting.Fingerprint], b.Fingerprint = true, sighting.Fingerprint
			}
		}
	}
	*b = backfill{Ready: true, Running: b.Running}
	return nil
}

func (s Service) index(ctx context.Context, accountID string, batch []Sighting) error {
	return s.amend(ctx, accountID, fingerprintsOf(batch), func(ledger *ledger) ([]table.Op, error) {
		// Read after the triage, these show whether a scan's deletion has been there meanwhile.
		stored, err := table.LoadAll[Sighting](ctx, s.Table, lists.Map(batch, func(f Sighting) table.Key {
			return sightingKey(accountID, f.ScanID, f.Fingerprint)
		})...)
		for _, sighting := range table.Existing(stored) {
			if triage := ledger.triage(sighting.Fingerprint); triage.Latest == nil || triage.Latest.CreatedAt.Before(sighting.CreatedAt) {
				triage.see(sighting)
			}
		}
		return nil, err
	})
}
