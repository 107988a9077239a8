package scan

import (
	"context"
	"errors"
	"time"

	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// CleanUpJob removes the records of the ended scan that is its subject, unless the scan's last step does.
const CleanUpJob jobs.Kind = "scan.clean_up"

const (
	// cleanerSilence is how long the holder of an ended scan's lease may show no sign of life before a job takes over.
	cleanerSilence = 30 * time.Second
	// longestCleanUp is how long users are told to wait for one.
	longestCleanUp = 10 * time.Minute
)

// ErrLeaseHeld means that a step or another job may still be at work on an ended scan.
var ErrLeaseHeld = errors.New("the scan's lease is still held")

func (s Service) cleanUpLater(scan Scan) table.Op {
	return jobs.Enqueue(CleanUpJob, scan.AccountID, scan.ID, s.Now())
}

// CleaningUp reports whether the scan has ended and has yet to remove its records.
func (s Scan) CleaningUp(now time.Time) bool {
	return s.Status.Ended() && s.Run.NeedsCleanUp && now.Sub(*s.EndedAt) < longestCleanUp
}

// ClaimCleanUp takes a new epoch on an ended scan. It gives ErrLeaseLost when there is nothing to clean up.
func (s Service) ClaimCleanUp(ctx context.Context, accountID, id string) (Lease, error) {
	scan, err := s.change(ctx, accountID, id, func(scan *Scan) ([]table.Op, error) {
		if !scan.Status.Ended() || !scan.Run.NeedsCleanUp {
			return nil, ErrLeaseLost
		}
		run, now := &scan.Run, s.Now()
		justCancelled := scan.Status == Cancelled && now.Sub(*scan.EndedAt) < cleanerSilence
		if run.Unsaved && (justCancelled || now.Sub(run.Heartbeat) < cleanerSilence) {
			return nil, ErrLeaseHeld
		}
		run.LostWork = run.LostWork || run.Unsaved && run.CleanUps == 0
		run.Epoch, run.CleanUps, run.Heartbeat, run.Unsaved = run.Epoch+1, run.CleanUps+1, now, true
		return nil, nil
	})
	return Lease{service: s, Scan: scan}, lostIfDeleted(err)
}

// Heartbeat shows that a clean-up is alive. It returns ErrLeaseLost once the lease is.
func (l Lease) Heartbeat(ctx context.Context) error {
	return l.CommitRecord(ctx, func(*Scan) ([]table.Op, error) { return nil, nil })
}

// SkipCleanUp leaves the scan's records where they are, and warns of it with a reason that is safe to show.
func (l Lease) SkipCleanUp(ctx context.Context, reason string) error {
	return l.CommitRecord(ctx, func(scan *Scan) ([]table.Op, error) {
		scan.Run.NeedsCleanUp, scan.Run.Unsaved = false, false
		scan.Warnings = append(scan.Warnings, outcome.Warning{
			Code: "not_cleaned_up", Message: "The scan could not remove what it had created. " + reason,
			Remedy: "Search the target for the coverage's marker, and remove what you find.",
		})
		return nil, nil
	})
}
