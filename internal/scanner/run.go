package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
)

// Run works on a phase until it is done or yieldAt comes. After yieldAt it
// takes no new work and returns within about 15 seconds, leaving unfinished
// units pending; it settles at least one unit even if yieldAt has passed. When
// ctx ends it stops sending at once and returns the context's error.
//
// Phases run in order, and running a finished one again returns true. The error
// is an *outcome.Failure when nothing could be tested or the credentials never
// worked.
func (s *Scan) Run(ctx context.Context, phase spec.Phase, yieldAt time.Time) (done bool, err error) {
	err = s.recovering(func() (err error) {
		done, err = s.run(ctx, phase, yieldAt)
		return err
	})
	return done, err
}

func (s *Scan) run(ctx context.Context, phase spec.Phase, yieldAt time.Time) (done bool, err error) {
	if done, err := s.begin(phase); done || err != nil {
		return done, err
	}
	defer s.stopClock()
	work := s.work(phase)
	err = s.runStages(ctx, work.stages, yieldAt)
	if phase == spec.Validation && (err == nil || errors.Is(err, gate.ErrBudgetSpent)) {
		err = cmp.Or(s.cleanUp(ctx, yieldAt), err)
	}
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case errors.Is(err, errYield):
		return false, nil
	case errors.Is(err, errInternal):
		return false, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	work.finish(errors.Is(err, gate.ErrBudgetSpent))
	if s.state.Failure != "" {
		return false, &outcome.Failure{Reason: s.state.Failure}
	}
	s.state.Finished++
	return true, nil
}

// runStages gives gate.ErrBudgetSpent if that left work undone for good.
func (s *Scan) runStages(ctx context.Context, stages []stage, yieldAt time.Time) (spent error) {
	for _, each := range stages {
		s.gate.LimitRecords(each.caps)
		switch err := s.runStage(ctx, each.share, each.pending, yieldAt); {
		case err == nil:
		case !errors.Is(err, gate.ErrBudgetSpent):
			return err
		case each.cutShort == nil:
			spent = err
		default:
			each.cutShort()
		}
	}
	return spent
}

func (s *Scan) runStage(ctx context.Context, share float64, pending func() []unit, yieldAt time.Time) error {
	budgeted, cancel := s.withBudget(ctx, share)
	defer cancel()
	err := s.drain(budgeted, pending, yieldAt)
	if err == nil && s.recheckLogins(budgeted) {
		return s.drain(budgeted, pending, yieldAt)
	}
	return err
}

func (s *Scan) begin(phase spec.Phase) (done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch i := slices.Index(spec.Phases, phase); {
	case s.state.Failure != "":
		return false, &outcome.Failure{Reason: s.state.Failure}
	case i < 0 || i > s.state.Finished:
		return false, fmt.Errorf("engine: phase %q is unknown, or follows one that has not finished", phase)
	case i < s.state.Finished:
		return true, nil
	}
	s.state.Phase, s.runningSince = phase, time.Now()
	return false, nil
}

func (s *Scan) stopClock() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Elapsed += time.Since(s.runningSince)
	s.runningSince = time.Time{}
}

// elapsed is the running time of all steps. It needs the lock.
func (s *Scan) elapsed() time.Duration {
	if s.runningSince.IsZero() {
		return s.state.Elapsed
	}
	return s.state.Elapsed + time.Since(s.runningSince)
}

// withBudget lets the scan go on until it has used share of its requests and time.
func (s *Scan) withBudget(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	most := s.cfg.Limits.MaxRequests
	s.gate.LimitRequests(min(int(math.Ceil(share*float64(most))), most-s.cleanUpRequests()))
	total := time.Duration(s.cfg.Limits.MaxDurationSeconds) * time.Second
	if total <= 0 {
		total = s.cfg.Mode.MaxDuration()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return context.WithTimeoutCause(ctx, time.Duration(share*float64(total))-s.elapsed(), gate.ErrBudgetSpent)
}
