package schedule

import (
	"context"
	"path"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
)

// dueJob begins a run. Its subject is SCHEDULE/RUN.
const dueJob jobs.Kind = "schedule.due"

// keepRuns lets a paused schedule show its last run for as long as a report is kept by default.
const keepRuns = 400 * 24 * time.Hour

// pending is the occurrence that a schedule waits for. A job that names any other run is void.
type pending struct {
	At    time.Time `json:"at"`
	RunID string    `json:"run_id"`
}

func (s *Schedule) await(at time.Time) table.Op {
	s.Next = &pending{At: at, RunID: ids.New("run")}
	return jobs.Enqueue(dueJob, s.AccountID, path.Join(s.ID, s.Next.RunID), at)
}

// begin never runs out of attempts, since nothing else would bring the next occurrence.
func (s Service) begin(ctx context.Context, job jobs.Job) error {
	err := table.Retry(ctx, func() error { return s.beginOnce(ctx, job) })
	if err != nil && job.Attempts >= lastAttempt {
		s.Logger.ErrorContext(ctx, "a schedule cannot begin its run", "subject", job.Subject, "error", err)
		return jobs.Snooze(time.Hour)
	}
	return err
}

// beginOnce stores the run and moves the schedule on in one transaction, which is what makes an occurrence happen once.
func (s Service) beginOnce(ctx context.Context, job jobs.Job) error {
	record, err := s.find(ctx, job.AccountID, path.Dir(job.Subject))
	schedule, now := &record.Value, s.Now()
	if err != nil || schedule.Next == nil || schedule.Next.RunID != path.Base(job.Subject) {
		return err
	}
	calendar, err := schedule.Timing.Calendar()
	if err != nil {
		return err
	}
	if waiting, err := s.Waiting(ctx, *schedule); err != nil {
		return err
	} else if waiting != "" { // the occurrence passes
		latest, _ := calendar.Latest(schedule.Next.At, now)
		following := schedule.await(calendar.Next(latest))
		return s.Table.Write(ctx, record.Save(), following)
	}
	run := table.NewRecord(runKey(job.AccountID, schedule.ID, schedule.Next.RunID),
		Run{ID: schedule.Next.RunID, Status: Running, StartedAt: now})
	run.Value.DueAt, run.Value.Missed = calendar.Latest(schedule.Next.At, now)
	run.ExpiresAt, schedule.LastRunID = now.Add(keepRuns), run.Value.ID
	following := schedule.await(calendar.Next(run.Value.DueAt))
	return s.Table.Write(ctx, record.Save(), run.Save(), following, jobs.Enqueue(runJob, job.AccountID, job.Subject, now))
}
