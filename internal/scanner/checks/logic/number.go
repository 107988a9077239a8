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
	if !probe.changed() {
		control, err := newRun(env).sendLawful(ctx, s)
		return s.judged(false, probe, control), err
	}
	return s.judgeNumber(ctx, env, probe, limits)
}

// excludedValue gives Value, or else one just past the limit: far enough that rounding would not hide its effect.
func (s Sequence) excludedValue(valid float64, limits bounds) (string, error) {
	value := s.Value
	if value == "" {
		limit, away := s.secondValue(valid, limits), 1.0
		if s.Below {
			away = -1
		}
		step := max(1, math.Floor(math.Abs(limit)/100))
		if valid != math.Trunc(valid) && math.Abs(limit) < 10 {
			step = 0.1
		}
		if near(limit+away*step, 0) {
			// Nothing added shows no effect. Zero has a try of its own.
			step *= 2
		}
		value = textOf(limit + away*step)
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
func (s Sequence) judgeNumber(ctx context.Context, env check.Env, probe effect, limits bounds) (result, error) {
	lawful, deviant, control, err := s.measure(ctx, env, probe, limits)
	switch {
	case err != nil:
		return result{}, err
	case !probe.after.isNumber || !control.after.isNumber:
	case lawful.follows(deviant) && answeredAlike(probe.sent, control.sent):
		return s.judged(true, probe, control), nil
	case lawful.equalsLawful(deviant), s.Deviation == OutOfRange && lawful.replacedWithin(deviant, limits):
		return s.judged(false, probe, control), nil
	}
	return result{}, s.unlike(probe, control, "watch a number that rises and falls with the field")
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
