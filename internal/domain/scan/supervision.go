package scan

import (
	"context"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const (
	admitJob jobs.Kind = "scan.admit"
	startJob jobs.Kind = "scan.start"
	stopJob  jobs.Kind = "scan.stop"
	watchJob jobs.Kind = "scan.watch"

	// presumedDead is the silence after which an execution is replaced. A step
	// commits at least every 30 seconds, and a workflow's retries wait less than this.
	presumedDead = 5 * time.Minute
	maxAttempts  = 3
)

// Handlers returns the jobs that move scans from their queue to their workflow and keep them alive.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{
		admitJob: s.admit, account.LimitsChanged: s.admit, startJob: s.start, stopJob: s.stop, watchJob: s.watch,
		windowJob: s.closeWindowJob,
	}
}

func (s Service) start(ctx context.Context, job jobs.Job) error {
	record, err := s.load(ctx, job.AccountID, job.Subject)
	if err != nil || record.Value.Status != Running {
		return problem.UnlessMissing(err)
	}
	return s.Workflow.Start(ctx, record.Value.Execution())
}

func (s Service) stop(ctx context.Context, job jobs.Job) error {
	record, err := s.load(ctx, job.AccountID, job.Subject)
	if err != nil {
		return problem.UnlessMissing(err)
	}
	return s.Workflow.Stop(ctx, record.Value.Execution())
}

// watch follows a running scan. When its execution has died unseen, the scan
// goes on from its checkpoint in a new one or, after several, fails and frees its slot.
func (s Service) watch(ctx context.Context, job jobs.Job) error {
	scan, err := s.change(ctx, job.AccountID, job.Subject, func(scan *Scan) ([]table.Op, error) {
		if scan.Status != Running || s.Now().Sub(scan.Run.Heartbeat) < presumedDead {
			return nil, errUnchanged
		}
		log := s.Logger.With("scan_id", scan.ID, "attempt", scan.Run.Attempt)
		log.WarnContext(ctx, "a scan's execution fell silent")
		// The epoch fences it off either way, and the slot must not wait for a workflow that cannot be reached.
		if err := s.Workflow.Stop(ctx, scan.Execution()); err != nil {
			log.WarnContext(ctx, "a silent execution could not be stopped", "error", err)
		}
		scan.Run.Epoch++
		if scan.Run.Attempt >= maxAttempts {
			scan.FailureReason = "Its worker stopped responding, and so did those that replaced it. " +
				"Rescan, and tell the operator if it happens again."
			return s.end(ctx, scan, Failed)
		}
		scan.Run.Attempt, scan.Run.Heartbeat = scan.Run.Attempt+1, s.Now()
		return []table.Op{jobs.Enqueue(startJob, scan.AccountID, scan.ID, s.Now())}, nil
	})
	if err != nil || scan.Status != Running {
		return problem.UnlessMissing(err)
	}
	if err := s.wakeLine(ctx); err != nil {
		return err
	}
	return jobs.Snooze(time.Minute)
}

// Resume arranges for every running scan to be started again, for a deployment whose
// workflows die with its process. Call it before any job runs.
func (s Service) Resume(ctx context.Context) error {
	held, err := table.LoadOrNew[slots](ctx, s.Table, slotsKey)
	if err != nil {
		return err
	}
	for _, running := range held.Value.Running {
		_, err := s.change(ctx, running.AccountID, running.ScanID, func(scan *Scan) ([]table.Op, error) {
			scan.Run.Heartbeat = s.Now()
			return []table.Op{jobs.Enqueue(startJob, scan.AccountID, scan.ID, s.Now())}, nil
		})
		if err != nil {
			return err
		}
	}
	return s.wakeLine(ctx)
}

// wakeLine lets a waiting account in if the operator has raised the service's ceiling.
func (s Service) wakeLine(ctx context.Context) error {
	held, err := table.LoadOrNew[slots](ctx, s.Table, slotsKey)
	if err != nil {
		return err
	}
	return s.Table.Write(ctx, s.callNextInLine(held.Value)...)
}
