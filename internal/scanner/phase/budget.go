package phase

import (
	"cmp"
	"context"
	"math"
	"time"

	"assay/internal/scanner/gate"
)

// Cost is an estimate of some work: its requests, and the time that it waits besides.
type Cost struct {
	Requests int
	Waiting  time.Duration
}

// Plus adds two costs.
func (c Cost) Plus(other Cost) Cost {
	return Cost{c.Requests + other.Requests, c.Waiting + other.Waiting}
}

func (r *Runner) totalTime() time.Duration {
	return cmp.Or(time.Duration(max(0, r.target.Config.Limits.MaxDurationSeconds))*time.Second, r.target.Config.Mode.MaxDuration())
}

// Extension hands a stage the budget that later work will not need.
type Extension struct {
	// UpTo bounds the share.
	UpTo float64
	// Reserve estimates the later work. It is called with the runner locked.
	Reserve func() Cost
}

// extendedShare gives the part of each budget that may be used up by the end of an extension.
func (r *Runner) extendedShare(e Extension) float64 {
	r.Lock()
	defer r.Unlock()
	cost := e.Reserve()
	// The scan's own pace so far has the target's latency, the tokens and the browser in it.
	perRequest := max(r.Elapsed().Seconds()/float64(max(1, r.target.Gate.Requests())), 1/r.target.Gate.Rate())
	ofTime := (float64(cost.Requests)*perRequest + cost.Waiting.Seconds()) / r.totalTime().Seconds()
	ofRequests := float64(cost.Requests+r.cleanUpRequests()) / float64(r.target.Config.Limits.MaxRequests)
	return min(e.UpTo, 1-max(ofTime, ofRequests))
}

// withBudget lets the scan go on until it has used share of its requests and time.
func (r *Runner) withBudget(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	most := r.target.Config.Limits.MaxRequests
	r.target.Gate.LimitRequests(min(int(math.Ceil(share*float64(most))), most-r.cleanUpRequests()))
	r.Lock()
	defer r.Unlock()
	return context.WithTimeoutCause(ctx, time.Duration(share*float64(r.totalTime()))-r.Elapsed(), gate.ErrBudgetSpent)
}
