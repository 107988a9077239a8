package phase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/memory"
)

// Status is what every phase knows of the scan as a whole.
type Status struct {
	// Phase is the one that ran last, and Finished counts those that are over.
	Phase    spec.Phase    `json:"phase"`
	Finished int           `json:"finished"`
	Elapsed  time.Duration `json:"Elapsed"`
	Failure  string        `json:"failure,omitempty"`
	// Warnings are those that the finished phases left.
	Warnings []outcome.Warning `json:"warnings"`
}

// Warn adds to the warnings.
func (s *Status) Warn(warnings ...outcome.Warning) { s.Warnings = append(s.Warnings, warnings...) }

// Over reports whether the scan has run to its end, or failed.
func (s *Status) Over() bool { return s.Finished == len(spec.Phases) || s.Failure != "" }

// Runner runs phases' units within the scan's budgets.
type Runner struct {
	// The mutex guards the status and the state of every phase. A phase's methods expect it to be held, and so do not lock.
	sync.Mutex
	// Grace is how long units in flight may go on after the time to yield.
	Grace time.Duration

	target *Target
	status *Status
	memory *memory.Share
	// exclusive is write-locked by units that must not overlap others.
	exclusive sync.RWMutex
	// runningSince is zero between runs.
	runningSince time.Time
}

// NewRunner gives a runner that keeps status up to date.
func NewRunner(target *Target, status *Status) *Runner {
	return &Runner{Grace: 12 * time.Second, target: target, status: status, memory: cmp.Or(target.Memory, memory.Process).Share()}
}

// Run works on a phase until it is done or yieldAt comes. Validation ends with the clean-up.
func (r *Runner) Run(ctx context.Context, name spec.Phase, work Work, yieldAt time.Time) (done bool, err error) {
	if done, err := r.begin(name); done || err != nil {
		return done, err
	}
	defer r.stopClock()
	err = r.runStages(ctx, work.Stages, yieldAt)
	if name == spec.Validation && (err == nil || errors.Is(err, gate.ErrBudgetSpent)) {
		err = cmp.Or(r.cleanUp(ctx, yieldAt), err)
	}
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case errors.Is(err, ErrYield):
		return false, nil
	case errors.Is(err, ErrInternal):
		return false, err
	}

	r.Lock()
	defer r.Unlock()
	work.Finish(errors.Is(err, gate.ErrBudgetSpent))
	if r.status.Failure != "" {
		return false, &outcome.Failure{Reason: r.status.Failure}
	}
	r.status.Finished++
	return true, nil
}

// RunAll runs units outside any phase, with the whole budget and no time to yield.
func (r *Runner) RunAll(ctx context.Context, pending func() []Unit) error {
	budgeted, cancel := r.withBudget(ctx, 1)
	defer cancel()
	return r.drain(budgeted, pending, never())
}

// never is a time to yield that lies beyond any budget.
func never() time.Time { return time.Now().AddDate(1, 0, 0) }

// runStages gives gate.ErrBudgetSpent if that left work undone for good.
func (r *Runner) runStages(ctx context.Context, stages []Stage, yieldAt time.Time) (spent error) {
	for _, each := range stages {
		r.target.Gate.LimitRecords(each.Caps)
		err := r.runStage(ctx, each.Share, each.Pending, yieldAt)
		if errors.Is(err, gate.ErrBudgetSpent) && each.Extension != nil {
			if share := r.extendedShare(*each.Extension); share > each.Share {
				err = r.runStage(ctx, share, each.Pending, yieldAt)
			}
		}
		switch {
		case err == nil:
		case !errors.Is(err, gate.ErrBudgetSpent):
			return err
		case each.CutShort == nil:
			spent = err
		default:
			each.CutShort()
		}
	}
	return spent
}

func (r *Runner) runStage(ctx context.Context, share float64, pending func() []Unit, yieldAt time.Time) error {
	budgeted, cancel := r.withBudget(ctx, share)
	defer cancel()
	err := r.drain(budgeted, pending, yieldAt)
	if err == nil && r.target.Users.recheckLogins(budgeted) {
		return r.drain(budgeted, pending, yieldAt)
	}
	return err
}

func (r *Runner) begin(name spec.Phase) (done bool, err error) {
	r.Lock()
	defer r.Unlock()
	switch i := slices.Index(spec.Phases, name); {
	case r.status.Failure != "":
		return false, &outcome.Failure{Reason: r.status.Failure}
	case i < 0 || i > r.status.Finished:
		return false, fmt.Errorf("scanner: phase %q is unknown, or follows one that has not finished", name)
	case i < r.status.Finished:
		return true, nil
	}
	r.status.Phase, r.runningSince = name, time.Now()
	return false, nil
}

func (r *Runner) stopClock() {
	r.Lock()
	defer r.Unlock()
	r.status.Elapsed += time.Since(r.runningSince)
	r.runningSince = time.Time{}
}

// Elapsed is the running time of all steps. It needs the lock.
func (r *Runner) Elapsed() time.Duration {
	if r.runningSince.IsZero() {
		return r.status.Elapsed
	}
	return r.status.Elapsed + time.Since(r.runningSince)
}
