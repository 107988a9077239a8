package logic

import (
	"context"
	"math"

	"assay/internal/scanner/check"
)

// tryCrossing works out from the control the least value that takes the watched one past its limit, and sends that.
func (s Sequence) tryCrossing(ctx context.Context, env check.Env) (result, error) {
	r := newRun(env)
	control, reach, err := s.approach(ctx, r)
	if err != nil {
		return result{}, err
	}
	if s.Value, err = s.bounded(math.Copysign(math.Ceil(math.Abs(reach.amount)+1/math.Abs(reach.unit)), reach.amount)); err != nil {
		return result{}, err
	}
	probe, err := r.act(ctx, s, s.Action.Set(s.Field, s.Value))
	if err != nil {
		return result{}, err
	}
	broken := probe.after.isNumber && reach.passedBy(probe.after.number)
	if !probe.after.isNumber || (broken && !answeredAlike(probe.sent, control.sent)) {
		return result{}, s.unlike(probe, control, "watch the number that the rule limits")
	}
	return s.judged(broken, probe, control), nil
}

// reach is how far the watched value is from the limit that Field moves it towards.
type reach struct {
	// amount is what Field must hold to take it just to limit, and unit how far 1 there moves it.
	amount, unit, limit float64
	falls               bool
}

func (r reach) passedBy(value float64) bool {
	return !near(value, r.limit) && (value < r.limit) == r.falls
}

// approach sends the lawful sequence, and says how far that leaves the watched value from its limit.
func (s Sequence) approach(ctx context.Context, r *run) (control effect, left reach, err error) {
	if control, err = r.sendLawful(ctx, s); err == nil {
		left, err = s.reachOf(ctx, r, control)
	}
	return control, left, err
}

func (s Sequence) reachOf(ctx context.Context, r *run, control effect) (reach, error) {
	valid, err := s.lawfulAmount()
	if err != nil {
		return reach{}, err
	}
	limits, err := r.bounds(ctx, s)
	if err != nil {
		return reach{}, err
	}
	sign := math.Copysign(1, valid)
	if s.Value != "" {
		sign = math.Copysign(1, numberIn(s.Value))
	}
	to := reach{unit: control.delta() / valid, limit: limits.most}
	if to.falls = to.unit*sign < 0; to.falls {
		to.limit = limits.least
	}
	if !control.isNumeric() || to.unit == 0 || math.IsInf(to.limit, 0) || to.passedBy(control.after.number) {
		return to, unproved("the lawful action must move %q towards the rule's limit and leave it within that, but it %s", s.Watch, control)
	}
	to.amount = math.Copysign((to.limit-control.after.number)/to.unit, sign)
	return to, nil
}

// bounded keeps a probe from emptying a balance that the sequence did not make. Value is the most that it may send.
func (s Sequence) bounded(amount float64) (string, error) {
	if (s.Value == "" && len(s.records()) > 0) || math.Abs(amount) <= math.Abs(numberIn(s.Value)) {
		return textOf(amount), nil
	}
	return "", unproved("passing the limit takes %s in %q: work on a record that setup creates, or give as value the most that may be sent",
		textOf(amount), s.Field.Name)
}
