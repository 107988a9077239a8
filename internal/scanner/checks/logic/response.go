package logic

import (
	"context"
	"math"

	"assay/internal/scanner/check"
)

// point is what one value in Field did to the watched number.
type point struct{ sent, effect float64 }

// response is how the watched number follows Field, as two lawful values show it. Two are needed,
// since a total may have a fixed part. With only one it is taken to be in proportion.
type response struct{ lawful, second point }

func (r response) slope() float64 {
	if r.second.sent == r.lawful.sent {
		return r.lawful.effect / r.lawful.sent
	}
	return (r.second.effect - r.lawful.effect) / (r.second.sent - r.lawful.sent)
}

// follows reports whether a probe had the effect of its own value, and not that of a lawful one.
func (r response) follows(probe point) bool {
	expected := r.slope() * (probe.sent - r.second.sent)
	return !r.equalsLawful(probe) && math.Abs(probe.effect-r.second.effect-expected) < math.Abs(expected)/2
}

// equalsLawful reports whether a probe's value was ignored, or clamped to the second.
func (r response) equalsLawful(probe point) bool {
	const exactly = 1e-6
	return math.Abs(probe.effect-r.lawful.effect) < exactly || math.Abs(probe.effect-r.second.effect) < exactly
}

// replacedWithin reports whether a probe had the effect of some whole number that the limits allow, such as a default.
func (r response) replacedWithin(probe point, limits bounds) bool {
	used := r.second.sent + (probe.effect-r.second.effect)/r.slope()
	return limits.hold(used) && near(used, math.Round(used))
}

// secondValue is the lawful value nearest to the limit that is tried or, where there is no limit, one between the other two.
func (s Sequence) secondValue(valid float64, limits bounds) float64 {
	second, inward := limits.most, math.Floor
	switch {
	case s.Deviation == Tamper:
		second, inward = (valid+numberIn(s.Value))/2, math.Round
	case s.Below:
		second, inward = limits.least, math.Ceil
	}
	if valid == math.Trunc(valid) {
		second = inward(second)
	}
	if math.IsInf(second, 0) || second == numberIn(s.Value) {
		return valid
	}
	return second
}

// measure sends the lawful runs for a probe that changed the watched number. The valid value
// goes last, so that a record which all the runs share is left with it.
func (s Sequence) measure(ctx context.Context, env check.Env, probe effect, limits bounds) (response, point, effect, error) {
	valid := numberIn(s.Action.Value(s.Field))
	secondValue, second := s.secondValue(valid, limits), effect{}
	if secondValue != valid {
		r := newRun(env)
		err := r.prepare(ctx, s.Setup, 0)
		if err == nil {
			second, err = r.act(ctx, s, s.Action.Set(s.Field, textOf(secondValue)))
		}
		if check.IsFatal(ctx, err) {
			return response{}, point{}, effect{}, err
		}
	}
	r := newRun(env)
	control, err := r.sendLawful(ctx, s)
	// Where the runs begin alike, either measure serves. A record that they share is one that the value adds to, or replaces.
	adds := !near(control.after.number, valid)
	if err == nil && control.before != probe.before {
		var again effect
		again, err = r.act(ctx, s, s.Action.Template)
		adds = again.changed()
	}
	at := func(sent float64, e effect) point {
		if adds {
			return point{sent, e.delta()}
		}
		return point{sent, e.after.number}
	}
	seen := response{at(valid, control), at(valid, control)}
	if second.Reply != nil && accepted(second.sent) && second.after.isNumber && (second.changed() || secondValue == 0 || !adds) {
		seen.second = at(secondValue, second)
	}
	return seen, at(numberIn(s.Value), probe), control, err
}
