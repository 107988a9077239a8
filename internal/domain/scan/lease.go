package scan

import (
	"context"
	"errors"
	"slices"

	"assay/internal/platform"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/spec"
)

// ErrLeaseLost means that a step may no longer work on its scan: the scan has
// ended or is gone, or a later step has taken over.
var ErrLeaseLost = errors.New("the scan has ended or passed to another step")

// Lease is one step's right to work on a scan.
type Lease struct {
	service Service
	// Scan is the row as it stood when the lease was taken.
	Scan Scan
}

// ErrPhaseOver means that the scan is not in the phase that a step came for.
var ErrPhaseOver = errors.New("the scan is in another phase")

// Claim takes a new epoch, which ends every earlier lease on the scan. If too many steps in a row have died, it fails the scan instead.
func (s Service) Claim(ctx context.Context, execution platform.Execution, phase spec.Phase) (Lease, error) {
	scan, err := s.change(ctx, execution.AccountID, execution.ScanID, func(scan *Scan) ([]table.Op, error) {
		if scan.Status != Running || scan.Execution() != execution {
			return nil, ErrLeaseLost
		}
		if scan.Phase != phase {
			return nil, ErrPhaseOver
		}
		if scan.mustStop(s.Now()) {
			return s.stopForWindow(ctx, scan)
		}
		scan.Run.Epoch, scan.Run.Heartbeat = scan.Run.Epoch+1, s.Now()
		scan.Run.LostWork, scan.Run.Unsaved = scan.Run.LostWork || scan.Run.Unsaved, true
		if scan.Run.Deaths, scan.Run.Working = scan.Run.deaths(), true; scan.Run.Deaths >= maxDeaths {
			scan.FailureReason = scan.keptDying()
			return s.end(ctx, scan, Failed)
		}
		return nil, nil
	})
	if err == nil && scan.Status == Failed {
		s.Logger.ErrorContext(ctx, "a scan has failed because its process kept dying", "account_id", scan.AccountID, "scan_id", scan.ID)
	}
	if err == nil && scan.Status.Ended() {
		err = ErrLeaseLost
	}
	return Lease{service: s, Scan: scan}, lostIfDeleted(err)
}

func lostIfDeleted(err error) error {
	if problem.CodeOf(err) == problem.NotFound {
		return ErrLeaseLost
	}
	return err
}

// Check returns ErrLeaseLost once the lease is, and otherwise the number of
// scans, this one included, that are running against the busiest of its servers.
func (l Lease) Check(ctx context.Context) (sharing int, _ error) {
	rows, err := l.service.Table.Get(ctx, scanKey(l.Scan.AccountID, l.Scan.ID), slotsKey)
	if err != nil {
		return 0, err
	}
	current, err := table.Decode[Scan](rows[0])
	if err != nil {
		return 0, err
	}
	if current.Value.Status != Running || current.Value.Run.Epoch != l.Scan.Run.Epoch {
		return 0, ErrLeaseLost
	}
	if current.Value.mustStop(l.service.Now()) {
		return 0, problem.First(l.service.closeWindow(ctx, l.Scan.AccountID, l.Scan.ID), ErrLeaseLost)
	}
	held, err := table.Decode[slots](rows[1])
	return max(1, held.Value.sharing(l.Scan.Servers)), err
}

// Commit stores what edit does to the scan, with the operations it returns,
// unless the lease is lost. Edit may be called more than once.
func (l Lease) Commit(ctx context.Context, edit func(*Scan) ([]table.Op, error)) error {
	return l.commit(ctx, []Status{Running}, edit)
}

// CommitRecord is Commit for the account of what was done, which a cancelled scan still takes, and any ended scan from its clean-up.
func (l Lease) CommitRecord(ctx context.Context, edit func(*Scan) ([]table.Op, error)) error {
	return l.commit(ctx, []Status{Running, Cancelled, l.Scan.Status}, edit)
}

func (l Lease) commit(ctx context.Context, while []Status, edit func(*Scan) ([]table.Op, error)) error {
	_, err := l.service.change(ctx, l.Scan.AccountID, l.Scan.ID, func(scan *Scan) ([]table.Op, error) {
		if scan.Run.Epoch != l.Scan.Run.Epoch || !slices.Contains(while, scan.Status) {
			return nil, ErrLeaseLost
		}
		scan.Run.Heartbeat = l.service.Now()
		return edit(scan)
	})
	return lostIfDeleted(err)
}

// FinishPhase moves the scan to its next phase, or completes it after the last.
func (l Lease) FinishPhase(ctx context.Context) error {
	return l.Commit(ctx, func(scan *Scan) ([]table.Op, error) {
		next := slices.Index(spec.Phases, scan.Phase) + 1
		if next == len(spec.Phases) {
			scan.Percent = 100
			return l.service.end(ctx, scan, Completed)
		}
		scan.Phase, scan.Run.PhaseBegan, scan.Work.PhaseDone = spec.Phases[next], scan.Run.Elapsed, 0
		scan.Run.Working, scan.Run.Deaths = false, 0
		scan.Advance(scan.Work)
		return nil, nil
	})
}

// Fail ends the scan with a reason that is safe to show.
func (l Lease) Fail(ctx context.Context, reason string) error {
	return l.Commit(ctx, func(scan *Scan) ([]table.Op, error) {
		scan.FailureReason = reason
		return l.service.end(ctx, scan, Failed)
	})
}
