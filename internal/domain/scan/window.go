package scan

import (
	"context"
	"errors"
	"slices"
	"time"

	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// windowJob ends a scan whose time window has, if no step did: it is still queued, or its worker has died.
const windowJob jobs.Kind = "scan.window"

// ErrWindowEnded means that a scan may send nothing more.
var ErrWindowEnded = errors.New("the scan's time window has ended")

// Window is the end of the time in which a scan may send.
type Window struct {
	EndsAt time.Time `json:"ends_at"`
	// Reserve is how long before that it stops, to remove its records.
	Reserve time.Duration `json:"reserve,omitempty"`
	// Seconds is its time budget, if the window made that shorter.
	Seconds int `json:"seconds,omitempty"`
	// Stopped is set once the window's end has cancelled it.
	Stopped bool `json:"stopped,omitempty"`
}

// fitWindow shortens the budget of a scan that starts now, so that it also proves what it finds in time.
func (s *Scan) fitWindow(now time.Time) {
	if s.Window == nil {
		return
	}
	left := s.Window.EndsAt.Sub(now)
	s.Window.Reserve = min(time.Minute, max(2*time.Second, left/10))
	if seconds := max(1, int((left - 2*s.Window.Reserve).Seconds())); seconds < s.Limits.MaxDurationSeconds {
		s.Window.Seconds, s.Limits.MaxDurationSeconds = seconds, seconds
	}
}

// mustStop goes by the clock, since the budget does not count the time between steps.
func (s Scan) mustStop(now time.Time) bool {
	return s.Window != nil && !s.Status.Ended() && s.IsPastWindow(now.Add(s.Window.Reserve))
}

// IsPastWindow reports whether the scan may send nothing more, not even to remove its records.
func (s Scan) IsPastWindow(now time.Time) bool {
	return s.Window != nil && !now.Before(s.Window.EndsAt)
}

func (s Scan) stoppedByWindow() bool { return s.Window != nil && s.Window.Stopped }

func (s Service) stopForWindow(ctx context.Context, scan *Scan) ([]table.Op, error) {
	wasRunning := scan.Status == Running
	scan.Window.Stopped = true
	ops, err := s.end(ctx, scan, Cancelled)
	if wasRunning {
		ops = append(ops, jobs.Enqueue(stopJob, scan.AccountID, scan.ID, s.Now()))
	}
	return ops, err
}

func (s Service) closeWindow(ctx context.Context, accountID, id string) error {
	_, err := s.change(ctx, accountID, id, func(scan *Scan) ([]table.Op, error) {
		if !scan.mustStop(s.Now()) {
			return nil, errUnchanged
		}
		return s.stopForWindow(ctx, scan)
	})
	return problem.UnlessMissing(err)
}

func (s Service) closeWindowJob(ctx context.Context, job jobs.Job) error {
	return s.closeWindow(ctx, job.AccountID, job.Subject)
}

// WindowWarnings says so if the scan's time window cut it short.
func (s Scan) WindowWarnings() []outcome.Warning {
	var message string
	switch spent := slices.ContainsFunc(s.Warnings, func(w outcome.Warning) bool { return w.Code == "budget_spent" }); {
	case s.stoppedByWindow() && s.StartedAt == nil:
		message = "The scan's time window ended while it waited for its turn."
	case s.stoppedByWindow():
		message = "The scan was stopped at the end of its time window, before it had tested everything."
	case spent && s.Window != nil && s.Window.Seconds > 0:
		message = "The scan's time budget was shortened, so that it would end within its time window."
	default:
		return nil
	}
	return []outcome.Warning{{Code: "window_ended", Incomplete: true, Message: message,
		Remedy: "Start it earlier, or widen the application's window."}}
}
