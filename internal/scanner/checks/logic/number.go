package logic

import (
	"context"
	"errors"
	"math"
	"slices"

	"assay/internal/scanner/check"
)

// tryNumber sends the probe first, so that a record which both share is left with a lawful value.
func (s Sequence) tryNumber(ctx context.Context, env check.Env) (result, error) {
	valid, err := s.lawfulAmount()
	if err != nil {
		return result{}, err
	}
	r, before := newRun(env), s.Setup
	if s.Deviation == OutOfRange && s.Step > 0 {
		before = s.Setup[:s.Step-1]
	}
	if err := r.prepare(ctx, before, 0); err != nil {
		return result{}, err
	}
	limits, err := r.bounds(ctx, s)
	if err != nil {
		return result{}, err
	}
	if s.Value, err = s.excludedValue(valid, limits); err != nil {
		return result{}, err
	}
	if len(before) < len(s.Setup) {
		return s.tryEarlierNumber(ctx, r)
	}
	probe, err := r.act(ctx, s, s.Action.Set(s.Field, s.Value))
	if err != nil {
		return result{}, err
	}
	control, err := newRun(env).sendLawful(ctx, s)
	if err != nil || !probe.changed() {
		return s.judged(false, probe, control), err
	}
	broken, kept := s.judgeNumber(probe, control, limits)
	if !kept && (!broken || !answeredAlike(probe.sent, control.sent)) {
		return result{}, s.unlike(probe, control, "watch a number that is in proportion to the field")
	}
	return s.judged(broken, probe, control), nil
}

// excludedValue gives Value, or else the first whole number past the limit that can have an effect.
func (s Sequence) excludedValue(valid float64, limits bounds) (string, error) {
	value := s.Value
	if value == "" {
		past, away := math.Ceil(limits.most)+1, 1.0
		if s.Below {
			past, away = math.Floor(limits.least)-1, -1
		}
		if past == 0 {
			past = away
		}
		value = textOf(past)
	}
	switch {
	case !plainNumber.MatchString(value) || near(numberIn(value), valid):
		return "", unproved("value must be a number that differs from the lawful one")
	case s.Deviation == OutOfRange && !limits.hold(valid):
		return "", unproved("the field %.60q must hold a lawful number, from %v to %v", s.Field.Name, limits.least, limits.most)
	case s.Deviation == OutOfRange && limits.hold(numberIn(value)):
		return "", unproved("value must be one that the rule excludes: leave it out to have one chosen")
	}
	return value, nil
}

// judgeNumber works out from the effect which value the application used, so that one which is clamped or ignored is no flaw.
func (s Sequence) judgeNumber(probe, control effect, limits bounds) (broken, kept bool) {
	if !probe.after.isNumber || !control.after.isNumber {
		return false, false
	}
	valid, deviant := numberIn(s.Action.Value(s.Field)), numberIn(s.Value)
	// The value may add to the state, or replace it.
	for _, pair := range [][2]float64{{probe.delta(), control.delta()}, {probe.after.number, control.after.number}} {
		unit := pair[1] / valid
		if near(pair[1], 0) {
			continue
		}
		if math.Abs(pair[0]-unit*deviant) < cent*max(1, math.Abs(deviant/valid)) {
			return true, false
		}
		kept = kept || near(pair[0], pair[1]) || (s.Deviation == OutOfRange && limits.hold(pair[0]/unit))
	}
	return false, kept
}

// tryEarlierNumber goes on with a run from the step that takes the excluded value. The action must then be refused.
func (s Sequence) tryEarlierNumber(ctx context.Context, r *run) (result, error) {
	rest := slices.Clone(s.Setup[s.Step-1:])
	rest[0].Template = rest[0].Set(s.Field, s.Value)
	var probe effect
	err := r.prepare(ctx, rest, 0)
	if refused, ok := errors.AsType[*refusedStep](err); ok {
		probe.sent, err = refused.sent, nil
	} else if err == nil {
		probe, err = r.act(ctx, s, s.Action.Template)
	}
	if err != nil {
		return result{}, err
	}
	control, err := newRun(r.env).sendLawful(ctx, s)
	if err != nil || !probe.changed() {
		return s.judged(false, probe, control), err
	}
	if !probe.showsNumber(numberIn(s.Value)) {
		return result{}, unproved("the observed record does not show the value %s, so the step may have changed it", s.Value)
	}
	return s.judgeAlike(probe, control)
}
