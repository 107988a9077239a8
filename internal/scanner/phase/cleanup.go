package phase

import (
	"context"
	"errors"
	"time"

	"assay/internal/scanner/gate"
)

// cleanUpTime is given on top of the scan's own time.
const cleanUpTime = time.Minute

// CleanUp removes what it can of the scan's records, in a minute at most.
func (r *Runner) CleanUp(ctx context.Context) {
	_ = r.cleanUp(ctx, never()) // What remains is in the coverage.
}

// cleanUp gives errYield or the cause of ctx's end if it should be called again, and otherwise nil.
func (r *Runner) cleanUp(ctx context.Context, yieldAt time.Time) error {
	r.target.Gate.LimitRequests(r.target.Config.Limits.MaxRequests)
	timed, cancel := context.WithTimeoutCause(ctx, cleanUpTime, gate.ErrBudgetSpent)
	defer cancel()
	if err := r.drain(timed, r.pendingRemovals, yieldAt); !errors.Is(err, gate.ErrBudgetSpent) {
		return err
	}
	for _, key := range r.target.Records.Pending() {
		r.target.Records.Abandon(key)
	}
	return nil
}

func (r *Runner) pendingRemovals() []Unit {
	var units []Unit
	forms := r.target.Records.Forms()
	for _, key := range r.target.Records.Pending() {
		u := r.target.Users.Of(forms[key].User)
		units = append(units, Unit{
			// Two forms may fill one list, whose tokens each reading replaces.
			Exclusive: true,
			GiveUp:    func(error) { r.target.Records.Abandon(key) },
			Run: func(ctx context.Context) (func(), error) {
				return nil, Interruption(ctx, r.target.Records.Remove(ctx, key, u.Untracked()))
			},
		})
	}
	return units
}

// cleanUpRequests is the part of the request budget that is kept for removing the scan's records.
func (r *Runner) cleanUpRequests() int {
	// A record's list, its page, the link that deletes it and the confirmation.
	const perRecord = 4
	if len(r.target.Records.Pending()) == 0 {
		return 0
	}
	return min(perRecord*gate.MaxRecords, r.target.Config.Limits.MaxRequests/10)
}
