package phase

import (
	"context"
	"errors"

	"assay/internal/scanner/gate"
)

// Work is one phase. Every step begins at its first stage, and passes over those that have no work left.
type Work struct {
	Stages []Stage
	// Finish closes the phase, which a spent budget may have cut short. It is called with the runner locked.
	Finish func(budgetSpent bool)
}

// Stage is a part of a phase that ends before the next begins.
type Stage struct {
	// Share is the part of each budget that may be used up by the stage's end.
	Share float64
	// Extension is set for a stage that may go on, past its share, into what later work will not need.
	Extension *Extension
	// Caps bound the records that may have been created by then.
	Caps gate.Caps
	// Pending gives the units that can run now; none when the stage is over. It is called with the runner locked.
	Pending func() []Unit
	// CutShort is set for a stage that may use up its share without making the scan incomplete.
	CutShort func()
}

// Unit is a piece of work that is either recorded whole or done again.
type Unit struct {
	// Run does the work without the runner's lock, and commit records it with the
	// lock. An error means that the work was interrupted and stays pending;
	// commit, if set, then records only what is safe to record twice. Work with
	// neither a commit nor an error stays pending too.
	Run RunFunc
	// GiveUp records, with the lock, that the unit cannot be done.
	GiveUp func(reason error)
	// UsesToken marks a unit whose requests the gate sends one at a time, unless tokens are seen to last.
	// Such units take turns, so that each ends soon instead of all ending late.
	UsesToken   bool
	UsesBrowser bool
	// Exclusive marks a unit that must not overlap others.
	Exclusive bool
}

// The reasons for which work stops or is given up, besides a spent budget.
var (
	ErrYield    = errors.New("the step yielded")
	ErrTooSlow  = errors.New("the target answered too slowly")
	ErrInternal = errors.New("an internal error occurred")
)

// Interruption gives the reason if err means that work was stopped, not that it failed.
func Interruption(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, gate.ErrBudgetSpent):
		return gate.ErrBudgetSpent
	default:
		return nil
	}
}
