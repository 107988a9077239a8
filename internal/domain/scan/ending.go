package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// EndedJob follows the end, of any kind, of the scan that is its subject.
const EndedJob jobs.Kind = "scan.ended"

// end gives a scan its final status, and returns the operations that free what it held.
func (s Service) end(ctx context.Context, scan *Scan, status Status) ([]table.Op, error) {
	ops, err := s.vacate(ctx, *scan)
	scan.Status, scan.EndedAt = status, new(s.Now())
	if scan.Run.NeedsCleanUp {
		ops = append(ops, s.cleanUpLater(*scan))
	}
	return append(ops, jobs.Enqueue(EndedJob, scan.AccountID, scan.ID, s.Now())), err
}

// Cancel stops a queued or running scan, and keeps its findings so far. Cancelling again changes nothing.
func (s Service) Cancel(ctx context.Context, caller account.Caller, id string) (Scan, error) {
	if err := caller.May(ctx, s.Table, account.ScanCancelled); err != nil {
		return Scan{}, err
	}
	return s.change(ctx, caller.AccountID, id, func(scan *Scan) ([]table.Op, error) {
		ops := caller.Did(s.Now(), account.ScanCancelled, id, scan.Target)
		switch scan.Status {
		case Cancelled:
			return nil, errUnchanged
		case Completed, Failed:
			return nil, problem.New(problem.InvalidState, "the scan has already %s, and only a queued or running one can be cancelled", scan.Status)
		case Running:
			ops = append(ops, jobs.Enqueue(stopJob, scan.AccountID, id, s.Now()))
		case Queued:
		}
		freeing, err := s.end(ctx, scan, Cancelled)
		return append(ops, freeing...), err
	})
}

// Fail ends a scan with a reason that is safe to show. It does nothing once the
// scan has ended or has passed to another execution.
func (s Service) Fail(ctx context.Context, execution platform.Execution, reason string) error {
	_, err := s.change(ctx, execution.AccountID, execution.ScanID, func(scan *Scan) ([]table.Op, error) {
		if scan.Status != Running || scan.Execution() != execution {
			return nil, errUnchanged
		}
		scan.FailureReason = reason
		return s.end(ctx, scan, Failed)
	})
	return problem.UnlessMissing(err)
}

// ReasonFor says to a user why steps of a phase kept failing with err.
func ReasonFor(phase spec.Phase, err error) string {
	if known, ok := errors.AsType[*problem.Error](err); ok {
		return "It could not go on, because " + known.Message + "."
	}
	if errors.Is(err, problem.ErrDiskFull) {
		return "It could not go on, because the service's disk is full. Rescan when its operator has made room."
	}
	return fmt.Sprintf("An internal error stopped it during %s. Rescan, and tell the operator if it happens again.",
		strings.ReplaceAll(string(phase), "_", " "))
}

// DeletedJob follows the deletion of a scan, to remove its findings and blobs.
const DeletedJob jobs.Kind = "scan.deleted"

// Deletion is a DeletedJob's payload.
type Deletion struct {
	// Expired is set when the retention setting deleted the scan, and no person.
	Expired bool `json:"expired,omitempty"`
}

// DeletionOf reads a DeletedJob's. That of an earlier version has none.
func DeletionOf(job jobs.Job) (Deletion, error) {
	if job.Payload == nil {
		return Deletion{}, nil
	}
	return jobs.PayloadOf[Deletion](job)
}

// sweepLater removes all that a scan without a row has, once any request, job or step that might add to it has ended.
func (s Service) sweepLater(scan Scan, deletion Deletion) table.Op {
	return jobs.EnqueueWith(DeletedJob, scan.AccountID, scan.ID, deletion, s.Now().Add(time.Hour))
}

// Delete removes a scan that has ended. It and its findings are gone to callers at once.
func (s Service) Delete(ctx context.Context, caller account.Caller, id string) error {
	return caller.Write(ctx, s.Table, account.ScanDeleted, func() error { return s.remove(ctx, caller, account.ScanDeleted, id) })
}

// Expire is Delete for the account's retention setting, in one transaction with a check of that.
func (s Service) Expire(ctx context.Context, accountID, id string, setting table.Op) error {
	return s.remove(ctx, account.Itself(accountID), account.ScanExpired, id, setting)
}

func (s Service) remove(ctx context.Context, caller account.Caller, action account.Action, id string, also ...table.Op) error {
	record, err := s.load(ctx, caller.AccountID, id)
	if err != nil {
		return err
	}
	scan, deletion := record.Value, Deletion{Expired: action == account.ScanExpired}
	if !scan.Status.Ended() {
		return problem.New(problem.InvalidState, "the scan is %s: cancel it first", scan.Status)
	}
	return s.Table.Write(ctx, append(slices.Concat(caller.Did(s.Now(), action, id, scan.Target), also),
		record.Delete(), table.Remove(scan.summary().Key), table.Increment(totalKey(scan.AccountID), -1),
		jobs.EnqueueWith(DeletedJob, scan.AccountID, id, deletion, s.Now()), s.sweepLater(scan, deletion))...)
}

// Notices gives the scan's warnings as users read them, each with its remedy.
// A scan that ended early says so first.
func (s Scan) Notices() []string {
	warnings := slices.Concat(s.WindowWarnings(), s.ConfirmationWarnings(), s.Warnings)
	switch {
	case s.Status == Cancelled && !s.stoppedByWindow():
		warnings = append([]outcome.Warning{{Message: "The scan was cancelled before it had tested everything.",
			Remedy: "Rescan to test the rest."}}, warnings...)
	case s.Status == Failed:
		warnings = append([]outcome.Warning{{Message: "The scan failed.", Remedy: s.FailureReason}}, warnings...)
	}
	if s.DryRun {
		warnings = append([]outcome.Warning{{
			Message: "This is a dry run: it tests nothing, and so says nothing of the target's flaws.",
			Remedy:  "Scan without dry_run to test the target.",
		}}, warnings...)
	}
	if s.Run.LostWork && s.mayWrite() {
		warnings = append(slices.Clone(warnings), outcome.Warning{
			Message: "The scan was interrupted and went on from a checkpoint, so it may have written more often than its coverage counts.",
			Remedy:  "Search the target for the coverage's marker to find all that was written.",
		})
	}
	return lists.Map(warnings, outcome.Warning.String)
}
