package application

import (
	"context"
	"errors"
	"path"
	"reflect"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// dueJob starts a scheduled scan. Its subject is APPLICATION/RUN.
const dueJob jobs.Kind = "application.due"

// pending is the occurrence that an application waits for. A job that names any other run is void.
type pending struct {
	// Due is the schedule's time, and At the first moment from then that lies in a window.
	Due   time.Time `json:"due"`
	At    time.Time `json:"at"`
	RunID string    `json:"run_id"`
}

// Run is what came of an occurrence.
type Run struct {
	DueAt  time.Time `json:"due_at"`
	At     time.Time `json:"at"`
	Missed int       `json:"missed" doc:"The occurrences just before it that passed while the service was down, or no window was open."`
	ScanID string    `json:"scan_id,omitempty"`
	Reason string    `json:"failure_reason,omitempty" doc:"Why no scan was started, with the remedy."`
}

func (a *Application) await(due, notBefore time.Time) table.Op {
	if notBefore.Before(due) {
		notBefore = due
	}
	a.Next = &pending{Due: due, At: a.Schedule.opening(notBefore).From, RunID: ids.New("run")}
	return jobs.Enqueue(dueJob, a.AccountID, path.Join(a.ID, a.Next.RunID), a.Next.At)
}

// plan sets the next occurrence after an edit. One that waits for a window is kept when only the windows change.
func (a *Application) plan(before Application, now time.Time) []table.Op {
	calendar, err := a.Schedule.timing().Calendar()
	switch {
	case !a.Schedule.Recurs() || a.Schedule.Paused || err != nil:
		a.Next = nil
	case before.Next == nil || a.Schedule.timing() != before.Schedule.timing():
		return []table.Op{a.await(calendar.Next(now), now)}
	case !reflect.DeepEqual(a.Schedule.Windows, before.Schedule.Windows):
		return []table.Op{a.await(before.Next.Due, now)}
	}
	return nil
}

// runWhenDue never runs out of attempts, since nothing else would bring the next occurrence.
func (s Service) runWhenDue(ctx context.Context, job jobs.Job) error {
	err := table.Retry(ctx, func() error { return s.runOnce(ctx, job) })
	if err != nil && job.Attempts >= jobs.MaxAttempts-3 {
		s.Logger.ErrorContext(ctx, "an application's scheduled scan cannot start", "subject", job.Subject, "error", err)
		return jobs.Snooze(time.Hour)
	}
	return err
}

func (s Service) runOnce(ctx context.Context, job jobs.Job) error {
	record, err := table.LoadOrNew[Application](ctx, s.Table, key(job.AccountID, path.Dir(job.Subject)))
	a, now := &record.Value, s.Now()
	if err != nil || a.Next == nil || a.Next.RunID != path.Base(job.Subject) {
		return err
	}
	if a.Schedule.opening(now).From.After(now) { // the service was down for all of the window
		later := a.await(a.Next.Due, now)
		return s.Table.Write(ctx, record.Save(), later)
	}
	calendar, badTiming := a.Schedule.timing().Calendar()
	waiting, err := account.CheckMakers(s.Ports, a.AccountID).Waiting(ctx, a.Makers)
	if err := problem.First(badTiming, err); err != nil {
		return err
	}
	run := Run{At: now}
	if run.DueAt, run.Missed = calendar.Latest(a.Next.Due, now); waiting == "" {
		if run.ScanID, run.Reason, err = s.startScheduled(ctx, *a); err != nil {
			return err
		}
		a.LastRun = &run
	}
	following := a.await(calendar.Next(run.DueAt), now)
	return s.Table.Write(ctx, record.Save(), following)
}

// startScheduled can be repeated, and then gives the same scan.
func (s Service) startScheduled(ctx context.Context, a Application) (scanID, reason string, _ error) {
	caller := account.Caller{AccountID: a.AccountID, Actor: "schedule " + a.ID, As: account.AsSchedule,
		Idempotency: &account.Idempotency{Key: a.Next.RunID}}
	if a.LastRun != nil && a.LastRun.ScanID != "" {
		previous, err := s.Scans.Get(ctx, caller, a.LastRun.ScanID)
		if err := problem.UnlessMissing(err); err != nil {
			return "", "", err
		}
		if previous.ID != "" && !previous.Status.Ended() {
			return previous.ID, "A scheduled scan was left out, since the one before it had not ended. Scan less often, or less deeply.", nil
		}
	}
	started, err := s.start(ctx, caller, a, StartRequest{})
	refusal := refusalOf(err)
	if refusal == "" {
		return started.ID, started.FailureReason, err
	}
	reason = "The scheduled scan could not start: " + refusal + ". Put that right or edit the application, and scan again."
	if started, err = s.launch(ctx, caller, a, false, scan.Start{Refusal: reason}); refusalOf(err) != "" { // as for its webhooks
		return "", reason, nil
	}
	return started.ID, reason, err
}

// refusalOf gives "" for nil, and for a fault that may pass.
func refusalOf(err error) string {
	if refusal, refused := errors.AsType[*problem.Error](err); refused && refusal.Code != problem.Internal {
		return refusal.Message
	}
	return ""
}
