package pipeline

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
)

// maxCleanUps is how often a job tries before the scan's records are left.
const maxCleanUps = 3

// cleanUpIfCancelled has the step that stopped for a cancel remove the scan's records.
// Whatever keeps it from that leaves them to the scan's clean-up job.
func (s *step) cleanUpIfCancelled(ctx context.Context) {
	if !s.scanner.NeedsCleanUp() {
		return
	}
	preparing, cancel := context.WithTimeout(ctx, savingTime)
	defer cancel()
	current, err := s.service.Scans.Get(preparing, account.Operator(s.lease.Scan.AccountID), s.lease.Scan.ID)
	if err != nil || current.Status != scan.Cancelled {
		return
	}
	// The save fails for a step that has lost its epoch.
	if s.save(preparing, false) == nil && s.reauthorise(preparing) == nil {
		if err := s.cleanUp(ctx); err != nil {
			s.log.WarnContext(ctx, "a cancelled scan's step could not clean up", "error", err)
		}
	}
}

// cleanUp removes the records of a scan that has ended, for as long as the lease holds.
func (s *step) cleanUp(ctx context.Context) error {
	if s.lease.Scan.IsPastWindow(s.service.Now()) {
		return scan.ErrWindowEnded
	}
	others, err := s.service.Scans.Sharing(ctx, s.authorised)
	if err != nil {
		return err
	}
	s.scanner.SharePace(others + 1) // the scan has given up its slot

	cleaning, stop := context.WithCancelCause(ctx)
	var helper sync.WaitGroup
	defer helper.Wait()
	defer stop(nil)
	helper.Go(func() {
		for pause(cleaning, s.timing.Poll) {
			if s.lease.Scan.IsPastWindow(s.service.Now().Add(s.timing.Poll)) {
				stop(scan.ErrWindowEnded)
			} else if err := s.lease.Heartbeat(cleaning); errors.Is(err, scan.ErrLeaseLost) {
				stop(err)
			}
		}
	})
	s.scanner.CleanUp(cleaning)
	err = context.Cause(cleaning)
	s.cleanedUp = err == nil
	return err
}

// cleanUpJob is for a scan that failed, that was cancelled between steps, or whose step could not clean up.
func (p Pipeline) cleanUpJob(ctx context.Context, job jobs.Job) error {
	lease, err := p.service.Scans.ClaimCleanUp(ctx, job.AccountID, job.Subject)
	switch {
	case errors.Is(err, scan.ErrLeaseHeld):
		return jobs.Snooze(time.Second)
	case err != nil:
	case lease.Scan.IsPastWindow(p.service.Now()):
		err = lease.SkipCleanUp(ctx, "Its time window had ended.")
	case lease.Scan.Run.CleanUps > maxCleanUps:
		err = lease.SkipCleanUp(ctx, "An internal error stopped each attempt.")
	default:
		err = p.cleanUpFromCheckpoint(ctx, lease)
		if reason := finalReason(err); reason != "" || problem.CodeOf(err) == problem.InvalidTarget {
			err = lease.SkipCleanUp(ctx, cmp.Or(reason, scan.ReasonFor("", err)))
		}
	}
	if errors.Is(err, scan.ErrLeaseLost) {
		return nil
	}
	return err
}

func (p Pipeline) cleanUpFromCheckpoint(ctx context.Context, lease scan.Lease) (err error) {
	s := &step{Pipeline: p, lease: lease, log: p.service.Logger.With("scan_id", lease.Scan.ID)}
	if s.authorised, err = p.service.Scans.Authorise(ctx, lease.Scan); err != nil {
		return err
	}
	checkpoint, checkpointErr := lease.Checkpoint(ctx)
	coverage, ledger, coverageErr := lease.Coverage(ctx)
	if err := problem.First(checkpointErr, coverageErr); err != nil {
		return err
	}
	if err := s.openScanner(checkpoint); err != nil {
		return err
	}
	defer s.scanner.Close()
	cleanErr := s.cleanUp(ctx)

	snapshot, err := s.snapshot()
	if err != nil {
		return err
	}
	// What was tested stays as the last step saw it: a job has no model, and the ceilings may have changed.
	after := snapshot.Coverage
	coverage.Requests, coverage.Writes, coverage.Blocked, coverage.Records = after.Requests, after.Writes, after.Blocked, after.Records
	snapshot.Coverage, snapshot.Ledger = coverage, ledger
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), savingTime)
	defer cancel()
	return problem.First(lease.Save(saving, snapshot, func(current *scan.Scan) {
		current.Work.Requests, current.Run.Unsaved = max(current.Work.Requests, coverage.Requests), false
	}), cleanErr)
}
