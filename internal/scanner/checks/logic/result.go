package logic

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// result is an attempt that is Shown or Fixed.
type result struct {
	check.Attempt
	// example is the lawful action as it was sent.
	example endpoint.Template
	// doubt is as in Verdict.
	doubt string
}

// judged is the result of a probe and a control that both were observed.
func (s Sequence) judged(broken bool, probe, control effect) result {
	if probe.Reply == nil || control.Reply == nil {
		return result{}
	}
	evidence := fmt.Sprintf("Sent %s, %q %s. Sent lawfully, it %s.", s.manner(), s.Watch, probe, control)
	if !accepted(probe.sent) {
		evidence = fmt.Sprintf("Sent %s, it was refused with status %d. Sent lawfully, %q %s.", s.manner(), probe.Reply.Status, s.Watch, control)
	}
	shown := s.result(broken, probe.sent, control.sent, evidence)
	shown.doubt = s.doubtOfRecord(probe, control)
	return shown
}

func (s Sequence) result(broken bool, probe, control sent, evidence string) result {
	rule := &outcome.BrokenRule{Statement: s.Rule.Text, VouchedBy: s.Voucher, Steps: s.steps(), Effect: evidence}
	if s.Voucher != outcome.ByWording {
		rule.ID, rule.Statement = s.Rule.ID(), s.Rule.Statement()
	}
	return result{example: control.template, Attempt: check.Attempt{
		Shown: broken, Fixed: !broken, Probe: probe.Exchange, Control: &control.Exchange, Evidence: evidence, Rule: rule,
		SentAs: userName(probe.template.As), CurlLimit: "it sends only the last request of the sequence",
		Detail: fmt.Sprintf("The rule is %.200q, yet the request worked when it was sent %s. %s",
			cmp.Or(s.Rule.Text, rule.Statement), s.manner(), s.Voucher.Sentence()),
	}}
}

// steps lists the requests of the probe's run.
func (s Sequence) steps() (steps []string) {
	deviant := s.deviantWay()
	for i, step := range slices.Concat(deviant.Setup, deviant.Each) {
		if i+1 != s.skipped() {
			steps = append(steps, fmt.Sprintf("%s %s as %s", step.Method, step.Route, userName(step.As)))
		}
	}
	action := deviant.Action
	if s.Deviation == OtherUser {
		return append(steps, fmt.Sprintf("%s %s as %s", action.Method, action.Route, userName(action.As)))
	}
	return append(steps, fmt.Sprintf("%s %s as %s, %s", action.Method, action.Route, userName(action.As), s.manner()))
}

// manner says how the probe was sent.
func (s Sequence) manner() string {
	switch s.Deviation {
	case Repeat:
		return "a " + s.Value + " time"
	case OverTotal:
		return fmt.Sprintf("a %s time with %s in %s", s.Value, s.Action.Value(s.Field), leafOf(s.Field.Name))
	case AtOnce:
		return fmt.Sprintf("%d times at once", requestsAtOnce)
	case Skip:
		return "without " + s.Setup[s.Step-1].Route + " before it"
	case Late:
		return "after " + s.Setup[s.Step-1].Route
	case OtherUser:
		return fmt.Sprintf("as the user %q", s.Other)
	case OwnRecord:
		return "by the user who made the record"
	default:
		return fmt.Sprintf("with %s in %s", s.Value, leafOf(s.Field.Name))
	}
}

func ordinal(n int) string {
	if words := []string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh"}; n >= 1 && n <= len(words) {
		return words[n-1]
	} else if n == 21 {
		return "21st"
	}
	return strconv.Itoa(n) + "th"
}

func (s Sequence) noEffect(control effect) error {
	switch {
	case !accepted(control.sent):
		return unproved("the lawful action was refused, with status %d%s", control.Reply.Status, control.says)
	case s.creates() && control.observed == "":
		return unproved("the action's reply lacks what it should save%s", control.says)
	case control.after.text == "":
		return unproved("the observed reply has nothing at %.60q%s", s.Watch, control.changes())
	default:
		return unproved("the lawful action had no effect: %q %s%s", s.Watch, control, control.changes())
	}
}

func (s Sequence) unlike(probe, control effect, remedy string) error {
	return unproved("the deviation was not answered, or did not act, as the lawful action: with it %q %s (status %d), "+
		"without it %s (status %d); unless that is a refusal, %s%s",
		s.Watch, probe, probe.Reply.Status, control, control.Reply.Status, remedy, control.changes())
}

func serverError(s sent) error {
	return unproved("the action met a server error, with status %d", s.Reply.Status)
}
