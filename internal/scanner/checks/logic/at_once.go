package logic

import (
	"cmp"
	"context"
	"maps"
	"math"
	"sync"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

const (
	// requestsAtOnce is enough to lose a race, and far from a load.
	requestsAtOnce = 4
	// raceRounds are tried before a limit counts as kept, since a race is not lost every time.
	raceRounds = 3
)

// tryAtOnce sends the last action that the rule allows several times at the same moment, each round on a new record.
func (s Sequence) tryAtOnce(ctx context.Context, env check.Env) (shown result, _ error) {
	var control effect
	var err error
	if !s.limitsWatchedValue() {
		control, err = newRun(env).lastLawful(ctx, s)
	}
	for round := 0; round < raceRounds && err == nil && !shown.Shown; round++ {
		if s.limitsWatchedValue() {
			shown, err = s.raceForBalance(ctx, env)
		} else {
			shown, err = s.raceForCount(ctx, env, control)
		}
	}
	return shown, err
}

// lastLawful gives the effect of the last action that the rule allows, which need not be that of the first.
func (r *run) lastLawful(ctx context.Context, s Sequence) (effect, error) {
	allowed, err := r.beginRepeating(ctx, s)
	if err != nil {
		return effect{}, err
	}
	return r.repeatLawfully(ctx, s, allowed)
}

func (s Sequence) raceForCount(ctx context.Context, env check.Env, control effect) (result, error) {
	r := newRun(env)
	allowed, err := r.beginRepeating(ctx, s)
	if err == nil {
		_, err = r.repeatLawfully(ctx, s, allowed-1)
	}
	if err != nil {
		return result{}, err
	}
	effects, err := r.actAtOnce(ctx, s, s.Action.Template, allowed)
	if err != nil {
		return result{}, err
	}
	probe, worked, records := effects[0], 0, map[string]bool{}
	for _, e := range effects {
		if s.actsAgain(e, control) {
			probe, worked, records[e.observed] = e, worked+1, true
		}
	}
	switch {
	case s.creates():
		worked = len(records)
	case !control.isNumeric():
		return result{}, unproved("watch a number or a list that grows with each action")
	default:
		worked = min(worked, int((math.Abs(probe.delta())+cent)/math.Abs(control.delta())))
	}
	return s.judged(worked > 1, probe, control), nil
}

func (s Sequence) raceForBalance(ctx context.Context, env check.Env) (result, error) {
	r := newRun(env)
	control, reach, err := s.approach(ctx, r)
	if err != nil {
		return result{}, err
	}
	rest, err := s.bounded(math.Trunc(reach.amount))
	if err != nil || !isAmount(rest) {
		return result{}, cmp.Or(err, unproved("the lawful action must leave something for a further one"))
	}
	effects, err := r.actAtOnce(ctx, s, s.Action.Set(s.Field, rest), 2)
	if err != nil {
		return result{}, err
	}
	for _, e := range effects {
		if e.after.isNumber && reach.passedBy(e.after.number) && answeredAlike(e.sent, control.sent) {
			return s.judged(true, e, control), nil
		}
	}
	return s.judged(false, effects[0], control), nil
}

// actAtOnce is act for several requests that leave together. The first is the sequence's nth action.
func (r *run) actAtOnce(ctx context.Context, s Sequence, action endpoint.Template, nth int) ([]effect, error) {
	before, err := r.observeBefore(ctx, s)
	if err != nil {
		return nil, err
	}
	barrier := endpoint.NewBarrier(requestsAtOnce)
	runs, replies, failures := make([]*run, requestsAtOnce), make([]sent, requestsAtOnce), make([]error, requestsAtOnce)
	var senders sync.WaitGroup
	for i := range runs {
		runs[i] = &run{env: r.env, values: maps.Clone(r.values), barrier: barrier}
		runs[i].setNth(nth + i)
		senders.Go(func() { replies[i], failures[i] = runs[i].send(ctx, action) })
	}
	senders.Wait()
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	} else if !barrier.Met() {
		return nil, unproved("they could not leave together, since each needs a token of its own or the request rate is too low")
	}
	effects := make([]effect, requestsAtOnce)
	for i, each := range runs {
		each.barrier = nil
		if effects[i], err = each.effectOf(ctx, s, before, replies[i]); err != nil {
			return nil, err
		}
	}
	return effects, nil
}
