package logic

import (
	"context"
	"strings"

	"assay/internal/scanner/check"
)

// tryField compares a record that was sent the field with one that was not.
func (s Sequence) tryField(ctx context.Context, env check.Env) (result, error) {
	runs := [2]*run{newRun(env), newRun(env)}
	if err := runs[0].prepare(ctx, s.Setup, 0); err != nil {
		return result{}, err
	}
	probe, err := runs[0].act(ctx, s, s.WithField)
	if err == nil {
		err = runs[1].prepare(ctx, s.Setup, 0)
	}
	if err != nil {
		return result{}, err
	}
	// Without the field the action may have nothing to change.
	control, err := runs[1].act(ctx, s, s.Action.Template)
	has := func(e effect) bool {
		return e.after.text == s.Value || e.after.isNumber && plainNumber.MatchString(s.Value) && near(e.after.number, numberIn(s.Value))
	}
	switch {
	case err != nil:
		return result{}, err
	case !accepted(control.sent) || len(control.pageAfter) == 0:
		return result{}, s.noEffect(control)
	case has(control):
		return result{}, unproved("%q is %s without the field too: give a value that the server would not choose", s.Watch, control.after)
	case !has(probe) && probe.changed() && probe.after.text != control.after.text, !has(probe) && control.after.text == "":
		return result{}, s.unlike(probe, control, "watch the place where the record shows the field itself")
	}
	shown := s.judged(has(probe) && accepted(probe.sent), probe, control)
	shown.doubt = s.unmetCondition(probe.recordAfter)
	if s.Rule.Watch == "" && !strings.EqualFold(strings.Trim(s.Watch, "/: "), strings.Trim(s.Field.Name, "/")) {
		shown.doubt = "the rule does not say what to watch, and " + s.Watch + " may only repeat the request"
	}
	return shown, nil
}
