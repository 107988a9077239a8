package scanner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
)

const (
	// yieldGrace is how long units in flight may go on after the time to yield.
	yieldGrace = 12 * time.Second

	fewestWorkers  = 2
	mostWorkers    = 64
	browserWorkers = 2
	// spareWorkers stand in for those that compute, or wait for a delay or a callback.
	spareWorkers = 16
)

var (
	errYield    = errors.New("the step yielded")
	errTooSlow  = errors.New("the target answered too slowly")
	errInternal = errors.New("an internal error occurred")
)

// unit is a piece of work that is either recorded whole or done again.
type unit struct {
	// run does the work without the scan's lock, and commit records it with the
	// lock. An error means that the work was interrupted and stays pending;
	// commit, if set, then records only what is safe to record twice.
	run func(ctx context.Context) (commit func(), err error)
	// giveUp records, with the lock, that the unit cannot be done.
	giveUp func(reason error)
	// usesToken marks a unit whose requests the gate sends one at a time. Such
	// units take turns, so that each ends soon instead of all ending late.
	usesToken bool
	// alone marks a unit beside which no other may run.
	alone       bool
	usesBrowser bool
}

// lane has workers of its own, so that units which wait for something scarce hold up no others.
type lane int

const (
	mainLane lane = iota
	tokenLane
	browserLane
	laneCount
)

func (u unit) lane() lane {
	switch {
	case u.usesToken:
		return tokenLane
	case u.usesBrowser:
		return browserLane
	default:
		return mainLane
	}
}

// drain runs units until none is pending. It returns nil then, and otherwise
// errYield, errInternal, gate.ErrBudgetSpent or the cause of ctx's end.
func (s *Scan) drain(ctx context.Context, pending func() []unit, yieldAt time.Time) error {
	hardStop := time.Now().Add(max(0, time.Until(yieldAt)) + s.grace)
	ctx, cancel := context.WithDeadlineCause(ctx, hardStop, errYield)
	defer cancel()
	p := pool{scan: s, yieldAt: yieldAt}
	for {
		units := s.locked(pending)
		if len(units) == 0 {
			return nil
		}
		if err := p.runAll(ctx, units); err != nil {
			return err
		}
	}
}

func (s *Scan) locked(pending func() []unit) []unit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return pending()
}

// pool runs the units of one call to Run.
type pool struct {
	scan             *Scan
	yieldAt          time.Time
	started, settled int
}

type result struct {
	index int
	err   error
}

func (p *pool) runAll(ctx context.Context, units []unit) error {
	results := make(chan result)
	interrupted := map[int]bool{}
	var stop error
	var waiting [laneCount][]int
	var running [laneCount]int
	for i, u := range units {
		waiting[u.lane()] = append(waiting[u.lane()], i)
	}
	for {
		for l := range laneCount {
			for stop == nil && len(waiting[l]) > 0 && running[l] < p.workers(l) {
				if stop = p.reasonToStop(ctx); stop == nil {
					go func(i int) { results <- result{i, p.scan.runUnit(ctx, units[i])} }(waiting[l][0])
					waiting[l], running[l], p.started = waiting[l][1:], running[l]+1, p.started+1
				}
			}
		}
		if running == [laneCount]int{} {
			break
		}
		r := <-results
		running[units[r.index].lane()]--
		if r.err == nil {
			p.settled++
			continue
		}
		interrupted[r.index] = true
		if stop == nil || errors.Is(r.err, gate.ErrBudgetSpent) {
			stop = r.err
		}
	}
	if errors.Is(stop, errYield) && errors.Is(context.Cause(ctx), errYield) && p.settled == 0 && len(interrupted) > 0 {
		// A whole step was not enough, and the next would fare no better.
		p.scan.giveUp(units[slices.Min(slices.Collect(maps.Keys(interrupted)))], errTooSlow)
	}
	return stop
}

func (p *pool) reasonToStop(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if p.started > 0 && !time.Now().Before(p.yieldAt) {
		return errYield
	}
	return nil
}

func (p *pool) workers(l lane) int {
	switch l {
	case tokenLane:
		return 1
	case browserLane:
		return browserWorkers
	default:
		return min(workersFor(p.scan.gate.Rate(), p.scan.gate.Latency()), p.scan.mostWorkers())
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
func (s *Scan) mostWorkers() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state.Phase == spec.Reconnaissance {
		return mostWorkers
	}
	return 2 * s.gate.Window()
}

// triesAgain reports whether a unit whose requests came too late gets its one
// further try, which follows the units that are pending now.
func (s *Scan) triesAgain(unitKey string, failures ...error) bool {
	if s.state.Late[unitKey] || !slices.ContainsFunc(failures, gate.IsLate) {
		return false
	}
	s.state.Late[unitKey] = true
	return true
}

func (s *Scan) runUnit(ctx context.Context, u unit) error {
	if u.alone {
		s.floor.Lock()
		defer s.floor.Unlock()
	} else {
		s.floor.RLock()
		defer s.floor.RUnlock()
	}
	err := s.recovering(func() error {
		commit, err := u.run(ctx)
		if commit != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			commit()
		}
		return err
	})
	if errors.Is(err, errInternal) {
		return s.recovering(func() error {
			s.giveUp(u, err)
			return nil
		})
	}
	return err
}

func (s *Scan) giveUp(u unit, reason error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u.giveUp(reason)
}

// recovering turns a panic into errInternal: what a target sends is arbitrary,
// and must not take down a process that runs other scans.
func (s *Scan) recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.logger.Error("scan work panicked", "scan_id", s.cfg.ID,
				"panic", s.gate.Redactor().Text(fmt.Sprint(cause)), "stack", string(debug.Stack()))
			err = errInternal
		}
	}()
	return work()
}

// interruption gives the reason if err means that work was stopped, not that it failed.
func interruption(ctx context.Context, err error) error {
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

// explain puts the error of a unit or a check in words that are safe to show.
func explain(err error) string {
	for _, plain := range []error{browser.ErrUnavailable, browser.ErrCutShort} {
		if errors.Is(err, plain) {
			return plain.Error()
		}
	}
	if errors.Is(err, errInternal) || errors.Is(err, errTooSlow) {
		return err.Error()
	}
	return gate.Explain(err).Error()
}
