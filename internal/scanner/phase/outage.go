package phase

import (
	"context"
	"time"

	"assay/internal/scanner/gate"
)

// RunFunc is a Unit's Run.
type RunFunc = func(ctx context.Context) (commit func(), err error)

// Repeating lets the gate send run's requests again, to verify their replies.
func Repeating(repeats gate.Repeats, run RunFunc) RunFunc {
	return func(ctx context.Context) (func(), error) { return run(gate.WithRepeats(ctx, repeats)) }
}

// ThenCheckHealth follows run with a check of the origin of address, for work that would not notice an outage by itself.
func (t *Target) ThenCheckHealth(address string, run RunFunc) RunFunc {
	return func(ctx context.Context) (func(), error) {
		commit, err := run(ctx)
		if err != nil {
			return commit, err
		}
		// A spent budget shows in the next unit, and a target that stays away in the coverage.
		if err := t.Gate.CheckHealth(ctx, address); err != nil && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return commit, nil
	}
}

// RedoneAfterOutage leaves a unit pending if an outage was noticed while it ran, since its earlier replies may have been the outage's.
func (t *Target) RedoneAfterOutage(run RunFunc) RunFunc {
	return func(ctx context.Context) (func(), error) {
		noticed := t.Gate.Outages()
		commit, err := run(ctx)
		if err == nil && t.Gate.Outages() > noticed {
			return nil, nil
		}
		return commit, err
	}
}

// AwaySince is when the first outage began that the scan did not wait out, or zero.
func (t *Target) AwaySince() (since time.Time) {
	for _, state := range t.Gate.Health() {
		if state.WasSeen() && !state.AwaySince.IsZero() && (since.IsZero() || state.AwaySince.Before(since)) {
			since = state.AwaySince
		}
	}
	return since
}
