package phase

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/memory"
)

const (
	fewestWorkers  = 2
	mostWorkers    = 64
	browserWorkers = 2
	// spareWorkers stand in for those that compute, or wait for a delay or a callback.
	spareWorkers = 16
)

// lane has workers of its own, so that units which wait for something scarce hold up no others.
type lane int

const (
	mainLane lane = iota
	tokenLane
	browserLane
	laneCount
)

func (u Unit) lane() lane {
	switch {
	case u.UsesToken:
		return tokenLane
	case u.UsesBrowser:
		return browserLane
	default:
		return mainLane
	}
}

// precedesBrowser is true of a unit that would otherwise wait for one of the browser's, which are long, and hold up all others meanwhile.
func (u Unit) precedesBrowser() bool { return u.Exclusive && u.lane() != browserLane }

// drain runs units until none is pending. It returns nil then, and otherwise
// ErrYield, errInternal, gate.ErrBudgetSpent or the cause of ctx's end.
func (r *Runner) drain(ctx context.Context, pending func() []Unit, yieldAt time.Time) error {
	hardStop := time.Now().Add(max(0, time.Until(yieldAt)) + r.Grace)
	ctx, cancel := context.WithDeadlineCause(ctx, hardStop, ErrYield)
	defer cancel()
	p := pool{runner: r, yieldAt: yieldAt}
	for {
		units := r.locked(pending)
		if len(units) == 0 {
			return nil
		}
		if err := p.runAll(ctx, units); err != nil {
			return err
		}
	}
}

func (r *Runner) locked(pending func() []Unit) []Unit {
	r.Lock()
	defer r.Unlock()
	return pending()
}

// pool runs the units of one call to Run.
type pool struct {
	runner           *Runner
	yieldAt          time.Time
	started, settled int
}

type result struct {
	index int
	err   error
}

func (p *pool) runAll(ctx context.Context, units []Unit) error {
	results := make(chan result)
	interrupted := map[int]bool{}
	var stop error
	var waiting [laneCount][]int
	var running [laneCount]int
	beforeBrowser := 0
	for i, u := range units {
		waiting[u.lane()] = append(waiting[u.lane()], i)
		if u.precedesBrowser() {
			beforeBrowser++
		}
	}
	for {
		for l := range laneCount {
			for stop == nil && len(waiting[l]) > 0 && running[l] < p.workers(l) && (l != browserLane || beforeBrowser == 0) {
				if stop = p.reasonToStop(ctx); stop == nil {
					go func(i int) { results <- result{i, p.runner.runUnit(ctx, units[i])} }(waiting[l][0])
					waiting[l], running[l], p.started = waiting[l][1:], running[l]+1, p.started+1
				}
			}
		}
		if running == [laneCount]int{} {
			break
		}
		ended := <-results
		running[units[ended.index].lane()]--
		if units[ended.index].precedesBrowser() {
			beforeBrowser--
		}
		if ended.err == nil {
			p.settled++
			continue
		}
		interrupted[ended.index] = true
		if stop == nil || errors.Is(ended.err, gate.ErrBudgetSpent) {
			stop = ended.err
		}
	}
	if errors.Is(stop, ErrYield) && errors.Is(context.Cause(ctx), ErrYield) && p.settled == 0 && len(interrupted) > 0 {
		// A whole step was not enough, and the next would fare no better.
		p.runner.giveUp(units[slices.Min(slices.Collect(maps.Keys(interrupted)))], ErrTooSlow)
	}
	return stop
}

func (p *pool) reasonToStop(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if p.started > 0 && !time.Now().Before(p.yieldAt) {
		return ErrYield
	}
	return nil
}

func (p *pool) workers(l lane) int {
	g := p.runner.target.Gate
	switch {
	case l == tokenLane && !g.TokensLast():
		return 1
	case l == browserLane:
		return browserWorkers
	default:
		return min(workersFor(g.Rate(), g.Latency()), p.runner.mostWorkers())
	}
}

// workersFor keeps the rate up to half a second of latency, while each unit still
// gets about two requests a second and so ends soon. A prompt target needs fewer.
// More would starve the long units, which would then finish alone, far below the rate.
func workersFor(rate float64, latency time.Duration) int {
	enough := spareWorkers + 3*rate*latency.Seconds()
	return max(int(min(rate/2, enough)), fewestWorkers)
}

// mostWorkers keeps units from queueing for the gate's window, which only probes pass.
func (r *Runner) mostWorkers() int {
	r.Lock()
	defer r.Unlock()
	if r.status.Phase == spec.Reconnaissance {
		return mostWorkers
	}
	return 2 * r.target.Gate.Window()
}

// runUnit waits for the memory that the unit is expected to need. One that needs more than is free is stopped, and waits for that.
func (r *Runner) runUnit(ctx context.Context, u Unit) error {
	for need := 0; ; {
		holding, hold, err := r.memory.Begin(ctx, need)
		if err != nil {
			return err
		}
		if u.UsesBrowser {
			hold.Pin()
		}
		err = r.runHolding(holding, u)
		hadNoRoom := errors.Is(context.Cause(holding), memory.ErrNoRoom)
		if needed := hold.End(); err != nil && hadNoRoom {
			need = needed
			continue
		}
		return err
	}
}

func (r *Runner) runHolding(ctx context.Context, u Unit) error {
	if u.Exclusive {
		r.exclusive.Lock()
		defer r.exclusive.Unlock()
	} else {
		r.exclusive.RLock()
		defer r.exclusive.RUnlock()
	}
	err := r.target.Recover(func() error {
		commit, err := u.Run(ctx)
		if commit != nil {
			r.Lock()
			defer r.Unlock()
			commit()
		}
		return err
	})
	if errors.Is(err, ErrInternal) {
		return r.target.Recover(func() error {
			r.giveUp(u, err)
			return nil
		})
	}
	return err
}

func (r *Runner) giveUp(u Unit, reason error) {
	r.Lock()
	defer r.Unlock()
	u.GiveUp(reason)
}
