package logic

import (
	"context"
	"maps"
	"math"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint/placeholder"
)

// tryRepeating sends the action as often as the rule allows, and once more.
func (s Sequence) tryRepeating(ctx context.Context, env check.Env) (result, error) {
	r := newRun(env)
	allowed, err := r.beginRepeating(ctx, s)
	if err != nil {
		return result{}, err
	}
	control, err := r.repeatLawfully(ctx, s, allowed)
	if err != nil {
		return result{}, err
	}
	if err := r.beforeRepetition(ctx, s, allowed+1); err != nil {
		return result{}, err
	}
	probe, err := r.act(ctx, s, s.Action.Template)
	if err != nil {
		return result{}, err
	}
	s.Value = ordinal(allowed + 1)
	isSameRecord := s.creates() && probe.observed == control.observed
	isCutShort := s.Deviation == OverTotal && probe.isNumeric() && math.Abs(probe.delta()) < math.Abs(control.delta())-cent
	switch moved := movedAgain(probe, control); {
	case !probe.changed() && moved != "":
		return result{}, unproved("%q stayed, but %.60q moved again as it does for a lawful action: watch that", s.Watch, moved)
	case !probe.changed() || isSameRecord || isCutShort:
		return s.judged(false, probe, control), nil
	case s.Deviation == OverTotal && !s.showsAmount(probe):
		return result{}, unproved("the last part may have been cut short: watch the sum, or a new record that shows its amount%s",
			control.changes())
	}
	if !s.actsAgain(probe, control) {
		return result{}, s.unlike(probe, control, "watch a number or a list that grows with each action, or the status of each new record")
	}
	return s.judged(true, probe, control), nil
}

// movedAgain names a number of the record, other than a counter, that an accepted probe moved as far as the control did.
func movedAgain(probe, control effect) string {
	for _, pointer := range slices.Sorted(maps.Keys(control.recordAfter)) {
		lawful, deviant := control.at(pointer), probe.at(pointer)
		if accepted(probe.sent) && lawful.isNumeric() && deviant.isNumeric() && math.Abs(lawful.delta()) > 1+cent &&
			near(lawful.delta(), deviant.delta()) && !instant.MatchString(lawful.after.text) {
			return pointer
		}
	}
	return ""
}

// showsAmount reports whether an effect says how much was granted, which a list or a counter does not.
func (s Sequence) showsAmount(e effect) bool {
	part := numberIn(s.Action.Value(s.Field))
	if s.hasOwnRecords() {
		return e.showsNumber(part) || near(e.after.number, part)
	}
	return near(part, 1) || !near(math.Abs(e.delta()), 1)
}

// actsAgain reports whether a further action did what a lawful one does, and was answered in the same words.
func (s Sequence) actsAgain(probe, control effect) bool {
	movesAlike := probe.isNumeric() && control.isNumeric() && probe.delta()*control.delta() > 0
	endsAlike := s.hasOwnRecords() && probe.changed() && probe.after.text == control.after.text
	return (movesAlike || endsAlike) && answeredAlike(probe.sent, control.sent) && len(textsOf(probe.Reply).Minus(textsOf(control.Reply))) == 0
}

// hasOwnRecords reports whether each repetition is observed on a record of its own.
func (s Sequence) hasOwnRecords() bool {
	for _, name := range placeholder.Names(s.Observe) {
		if len(s.Each) > 0 && s.Each[0].Save[name] != "" {
			return true
		}
	}
	return s.creates()
}

// beginRepeating sends the setup, and gives the number of actions that the rule allows.
func (r *run) beginRepeating(ctx context.Context, s Sequence) (int, error) {
	if err := r.prepare(ctx, s.Setup, 0); err != nil {
		return 0, err
	}
	limits, err := r.bounds(ctx, s)
	each := 1.0
	if err == nil && s.Rule.Kind == spec.RuleTotal {
		each, err = s.lawfulAmount()
	}
	if err != nil {
		return 0, err
	}
	switch allowed := math.Floor((limits.most + cent) / each); {
	case allowed >= 1 && allowed <= spec.MaxRepetitions:
		return int(allowed), nil
	case s.Rule.Kind == spec.RuleTotal:
		return 0, unproved("the field %.60q must hold a lawful part of the limit of %v: at least a %s of it",
			s.Field.Name, limits.most, ordinal(spec.MaxRepetitions))
	default:
		return 0, unproved("the limit is %v, and a test sends from 1 to %d lawful actions: use a record with a smaller one",
			limits.most, spec.MaxRepetitions)
	}
}

func (r *run) beforeRepetition(ctx context.Context, s Sequence, nth int) error {
	r.setNth(nth)
	return r.prepare(ctx, s.Each, 0)
}

// repeatLawfully gives the effect of the last of so many actions.
func (r *run) repeatLawfully(ctx context.Context, s Sequence, times int) (last effect, _ error) {
	for nth := 1; nth <= times; nth++ {
		if err := r.beforeRepetition(ctx, s, nth); err != nil {
			return last, err
		}
		next, err := r.act(ctx, s, s.Action.Template)
		switch works := err == nil && accepted(next.sent) && next.changed() && (!s.creates() || next.observed != last.observed); {
		case err != nil:
			return last, err
		case !works && nth == 1:
			return last, s.noEffect(next)
		case !works:
			return last, unproved("the %s action had no effect (status %d), although the rule allows it: if equal requests are refused, "+
				"put {{nth}} into a field; if earlier records count, use another user", ordinal(nth), next.Reply.Status)
		}
		last = next
	}
	return last, nil
}
