package logic

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

// result is an attempt that is Shown or Fixed.
type result struct {
	check.Attempt
	// example is the valid action as it was sent.
	example endpoint.Template
}

func try(ctx context.Context, env check.Env, s Sequence) (result, error) {
	if len(env.Users) > 0 {
		// A step that names no user is the scan's own user's, whoever sends the action.
		env, _ = env.As(env.Users[0].Name)
	}
	f, err := fit(env, s)
	if err != nil {
		return result{}, err
	}
	if f.onlyReads() {
		return f.tryReading(ctx, env)
	}
	if f.byField {
		if err := f.checkFieldMatters(ctx, env); err != nil {
			return result{}, err
		}
	}
	effects := f.twoRuns
	if f.Deviation == Repeat {
		effects = f.twice
	} else if f.limitsState {
		effects = f.crossLimit
	}
	probe, control, err := effects(ctx, env)
	if err != nil {
		return result{}, err
	}
	if !accepted(control.sent) || !control.changed() {
		return result{},
			unproved("the lawful action had no effect: it was answered with status %d, and %q %s", control.Reply.Status, f.Watch, control)
	}
	if f.limitsState {
		f.Value = probe.template.Value(f.Field)
	}
	broken, err := f.judge(probe, control)
	if err != nil {
		return result{}, err
	}
	return f.result(broken, probe.sent, control.sent,
		fmt.Sprintf("Sent %s, %q %s. Sent lawfully, it %s.", f.manner(), f.Watch, probe, control)), nil
}

// checkFieldMatters sends the action with nonsense in Field. An effect then would not be the field's.
func (f fitted) checkFieldMatters(ctx context.Context, env check.Env) error {
	r, omitted := newRun(env), 0
	if f.Deviation == Late {
		omitted = f.Step
	}
	if err := r.prepare(ctx, f.Setup, omitted); err != nil {
		return err
	}
	null, err := r.act(ctx, f.Sequence, f.Action.Set(f.Field, env.FreshMarker()))
	if err == nil && null.changed() {
		return unproved("%q changes even with nonsense in the field %q, so the change is not what the rule limits", f.Watch, f.Field.Name)
	}
	return err
}

func (f fitted) twice(ctx context.Context, env check.Env) (probe, control effect, err error) {
	r := newRun(env)
	if control, err = r.sendValid(ctx, f.Sequence); err != nil || !control.changed() {
		return probe, control, err
	}
	probe, err = r.act(ctx, f.Sequence, f.Action)
	return probe, control, err
}

// crossLimit works out from the control the least value that takes the watched
// one past its limit, and sends that. The sequence's Value is the most it may be.
func (f fitted) crossLimit(ctx context.Context, env check.Env) (probe, control effect, err error) {
	r := newRun(env)
	if control, err = r.sendValid(ctx, f.Sequence); err != nil || !control.changed() {
		return probe, control, err
	}
	valid, most := f.numbers()
	unit, limits := control.delta()/valid, f.bounds.beyondDoubt(leafName(f.Watch).meets(money))
	limit := limits.most
	if unit*most < 0 {
		limit = limits.least
	}
	value := math.Copysign(math.Ceil(math.Abs((limit-control.after.number)/unit)), most)
	if !control.isNumeric() || unit == 0 || !f.bounds.hold(control.after.number) || math.Abs(value) > math.Abs(most) {
		return probe, control,
			unproved("after the lawful action %q is %s, which must be within the limit, and near enough to it for value to pass it",
				f.Watch, control.after)
	}
	probe, err = r.act(ctx, f.Sequence, f.Action.Set(f.Field, strconv.FormatFloat(value, 'f', -1, 64)))
	return probe, control, err
}

// numbers gives Field's valid value and its deviant one. fit has seen that both parse.
func (f fitted) numbers() (valid, deviant float64) {
	valid, _ = strconv.ParseFloat(f.Action.Value(f.Field), 64)
	deviant, _ = strconv.ParseFloat(f.Value, 64)
	return valid, deviant
}

// twoRuns sends the probe first, so that a record which both share is left with a valid value.
func (f fitted) twoRuns(ctx context.Context, env check.Env) (probe, control effect, err error) {
	deviant, omitted := f.Action, [2]int{}
	switch f.Deviation {
	case Skip:
		omitted[0] = f.Step
	case Late:
		omitted[1] = f.Step
	case OtherUser:
		deviant.As = f.Other
	default:
		deviant = f.Action.Set(f.Field, f.Value)
	}
	var effects [2]effect
	runs := [2]*run{newRun(env), newRun(env)}
	for i, action := range []endpoint.Template{deviant, f.Action} {
		if err := runs[i].prepare(ctx, f.Setup, omitted[i]); err != nil {
			return probe, control, err
		}
		if effects[i], err = runs[i].act(ctx, f.Sequence, action); err != nil {
			return probe, control, err
		}
	}
	needsRecord := f.Deviation != OutOfRange && f.Deviation != Tamper
	if needsRecord && !slices.ContainsFunc(f.records(), func(name string) bool { return runs[0].values[name] != runs[1].values[name] }) {
		err = errNoRecord
	}
	return effects[0], effects[1], err
}

// judge reports whether the probe broke the rule or kept it. Anything between is Unproved.
func (f fitted) judge(probe, control effect) (broken bool, _ error) {
	if f.Deviation == Skip || f.Deviation == Late {
		with, without := control.pageTexts, probe.pageTexts
		if f.Deviation == Late {
			with, without = without, with
		}
		changes := with.Minus(without).InOrder()
		if len(changes) == 0 || slices.ContainsFunc(changes, func(f diff.Fragment) bool { return refusal.MatchString(f.Text) }) {
			return false, unproved("the observed page does not show that step %d took effect", f.Step)
		}
	}
	if !probe.changed() {
		return false, f.checkOtherLogin(probe.sent)
	}
	switch f.Deviation {
	case Repeat:
		sameDirection := probe.isNumeric() && control.isNumeric() && probe.delta()*control.delta() > 0
		broken = sameDirection && len(textsOf(probe.Reply).Minus(textsOf(control.Reply))) == 0
	case OutOfRange, Tamper:
		var kept bool
		if broken, kept = f.judgeNumber(probe, control); kept {
			return false, nil
		}
	default:
		sameChange := probe.isNumeric() && control.isNumeric() && near(probe.delta(), control.delta())
		broken = probe.after.text == control.after.text || sameChange
	}
	if !broken || !answeredAlike(probe.sent, control.sent) {
		return false,
			unproved("the deviation was not answered, or did not act, as the lawful action: with it %q %s (status %d), without it %s (status %d)",
				f.Watch, probe, probe.Reply.Status, control, control.Reply.Status)
	}
	return true, nil
}

// near allows for a sum that is rounded to cents.
func near(a, b float64) bool { return math.Abs(a-b) < 0.011 }

// judgeNumber works out from the effect which value the application used, so that one which is clamped or ignored is no flaw.
func (f fitted) judgeNumber(probe, control effect) (broken, kept bool) {
	if !probe.isNumeric() || !control.isNumeric() {
		return false, false
	}
	if f.limitsState {
		return f.bounds.beyondDoubt(leafName(f.Watch).meets(money)).reachedBy(probe.after.number), f.bounds.hold(probe.after.number)
	}
	valid, deviant := f.numbers()
	// The value may add to the state, or replace it.
	for _, pair := range [][2]float64{{probe.delta(), control.delta()}, {probe.after.number, control.after.number}} {
		if unit := pair[1] / valid; !near(unit, 0) {
			broken = broken || near(pair[0], unit*deviant)
			kept = kept || near(pair[0], pair[1]) || (f.Deviation == OutOfRange && f.bounds.hold(pair[0]/unit))
		}
	}
	return broken && !kept, kept && !broken
}

// checkOtherLogin keeps a login that has ended from passing for a rule that holds.
func (f fitted) checkOtherLogin(probe sent) error {
	asOtherUser := f.Deviation == OtherUser && f.Other != spec.Anonymous
	if asOtherUser && probe.Reply.Status != http.StatusForbidden && monitor.DemandsLogin(probe.Request.URL, probe.Reply) {
		return unproved("the user %q was asked to log in", f.Other)
	}
	return nil
}

// tryReading has the owner store a marker, which nothing but the record can show to the other user.
func (f fitted) tryReading(ctx context.Context, env check.Env) (result, error) {
	r := newRun(env)
	if err := r.prepare(ctx, f.Setup, 0); err != nil {
		return result{}, err
	}
	shows := func(s sent) bool { return accepted(s) && strings.Contains(s.Reply.Text(), r.marker()) }
	control, err := r.send(ctx, f.Action)
	if err != nil {
		return result{}, err
	}
	if !shows(control) || strings.Contains(control.Request.URL, r.marker()) {
		return result{}, unproved("setup must store {{fresh}} in the record, and the action must show it to its owner without sending it")
	}
	deviant := f.Action
	deviant.As = f.Other
	probe, err := r.send(ctx, deviant)
	switch {
	case err != nil:
		return result{}, err
	case shows(probe):
		shown := f.result(true, probe, control, "The reply holds the marker that the other user had stored: "+r.marker())
		shown.Variant = "read"
		return shown, nil
	case probe.Reply.Status >= http.StatusInternalServerError:
		return result{}, unproved("the action met a server error, with status %d", probe.Reply.Status)
	}
	return f.result(false, probe, control, fmt.Sprintf("The other user got status %d, and not the record.", probe.Reply.Status)),
		f.checkOtherLogin(probe)
}

func (f fitted) result(broken bool, probe, control sent, evidence string) result {
	var steps []string
	for _, step := range append(slices.Clone(f.Setup), Step{Template: f.Action}) {
		steps = append(steps, step.Method+" "+step.Route)
	}
	return result{example: control.template, Attempt: check.Attempt{
		Shown: broken, Fixed: !broken, Probe: probe.Exchange, Control: &control.Exchange, Evidence: evidence,
		SentAs: cmp.Or(probe.template.As, spec.Primary), CurlLimit: "it sends only the last request of the sequence",
		Detail: fmt.Sprintf("The rule is %.200q, yet the request worked when it was sent %s. The whole sequence is %s.",
			f.Rule, f.manner(), strings.Join(steps, ", then ")),
	}}
}

// manner says how the probe was sent.
func (f fitted) manner() string {
	switch f.Deviation {
	case Repeat:
		return "a second time"
	case Skip:
		return "without " + f.Setup[f.Step-1].Route + " before it"
	case Late:
		return "after " + f.Setup[f.Step-1].Route
	case OtherUser:
		return fmt.Sprintf("as the user %q", f.Other)
	default:
		return "with the value " + f.Value
	}
}
