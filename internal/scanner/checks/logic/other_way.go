package logic

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/page/diff"
)

// tryOtherWay sends the same action in another order or as another user, on a record of its own.
func (s Sequence) tryOtherWay(ctx context.Context, env check.Env) (result, error) {
	deviant, lawful := s.deviantWay(), s
	if s.Deviation == Late {
		lawful.Setup = slices.Delete(slices.Clone(s.Setup), s.Step-1, s.Step)
	}
	runs := [2]*run{newRun(env), newRun(env)}
	if err := runs[0].prepare(ctx, deviant.Setup, s.skipped()); err != nil {
		return result{}, err
	}
	probe, err := runs[0].act(ctx, deviant, deviant.Action.Template)
	if err != nil {
		return result{}, err
	}
	control, err := runs[1].sendLawful(ctx, lawful)
	switch {
	case err != nil:
		return result{}, err
	case !s.creates() && !slices.ContainsFunc(s.records(), func(name string) bool { return runs[0].values[name] != runs[1].values[name] }):
		return result{}, errNoRecord
	case !s.stepTookEffect(probe, control):
		return result{}, unproved("the observed page does not show that step %d took effect: observe a page that has the record's status", s.Step)
	case !probe.changed():
		return s.judged(false, probe, control), s.checkOtherLogin(probe.sent)
	}
	return s.judgeAlike(probe, control)
}

func (s Sequence) skipped() int {
	if s.Deviation == Skip {
		return s.Step
	}
	return 0
}

// deviantWay gives the sequence with the users of the probe's run.
func (s Sequence) deviantWay() Sequence {
	switch s.Deviation {
	case OtherUser:
		if s.Action.As = s.Other; s.creates() && s.Other != spec.Anonymous && s.Observe.As == "" {
			s.Observe.As = s.Other
		}
	case OwnRecord:
		owner, _ := s.owner()
		s.Setup = slices.Clone(s.Setup)
		for i := range s.Setup {
			if s.Setup[i].As == owner {
				s.Setup[i].As = s.Action.As
			}
		}
		if s.Observe.As == owner {
			s.Observe.As = s.Action.As
		}
	}
	return s
}

// stepTookEffect keeps a step that was refused in mild words from passing for one that was done.
func (s Sequence) stepTookEffect(probe, control effect) bool {
	with, without := control.pageBefore, probe.pageBefore
	if s.Deviation == Late {
		with, without = without, with
	} else if s.Deviation != Skip || s.creates() {
		return true
	}
	changes := with.Minus(without).InOrder()
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(f diff.Fragment) bool {
		// A step that closes a record may well be one that rejects it, and that is then its status.
		return refusal.MatchString(f.Text) && !control.isMember(f.Text) && !probe.isMember(f.Text)
	})
}

// judgeAlike needs a probe that changed the watched value. The rule is broken if it did so as the control did.
func (s Sequence) judgeAlike(probe, control effect) (result, error) {
	sameChange := probe.isNumeric() && control.isNumeric() && near(probe.delta(), control.delta())
	if (probe.after.text != control.after.text && !sameChange) || !answeredAlike(probe.sent, control.sent) {
		return result{}, s.unlike(probe, control, "watch a status, or another value that is the same after every lawful action")
	}
	return s.judged(true, probe, control), nil
}

// checkOtherLogin keeps a login that has ended from passing for a rule that holds.
func (s Sequence) checkOtherLogin(probe sent) error {
	asOtherUser := s.Deviation == OtherUser && s.Other != spec.Anonymous
	if asOtherUser && probe.Reply.Status != http.StatusForbidden && monitor.DemandsLogin(probe.Request.URL, probe.Reply) {
		return unproved("the user %q was asked to log in", s.Other)
	}
	return nil
}

// tryReading has the owner store a marker, which nothing but the record can show to the other user.
func (s Sequence) tryReading(ctx context.Context, env check.Env) (result, error) {
	r := newRun(env)
	if err := r.prepare(ctx, s.Setup, 0); err != nil {
		return result{}, err
	}
	shows := func(s sent) bool { return accepted(s) && strings.Contains(s.Reply.Text(), r.marker()) }
	control, err := r.send(ctx, s.Action.Template)
	if err != nil {
		return result{}, err
	}
	if !shows(control) || strings.Contains(control.Request.URL, r.marker()) {
		return result{}, unproved("setup must store {{fresh}} in the record, and the action must show it to its owner without sending it")
	}
	probe, err := r.send(ctx, s.deviantWay().Action.Template)
	switch {
	case err != nil:
		return result{}, err
	case shows(probe):
		shown := s.result(true, probe, control, "The reply holds the marker that the other user had stored: "+r.marker())
		shown.Variant, shown.doubt = "read", s.unmetCondition(membersOf(control.Reply))
		return shown, nil
	case probe.Reply.Status >= http.StatusInternalServerError:
		return result{}, serverError(probe)
	}
	return s.result(false, probe, control, fmt.Sprintf("The other user got status %d, and not the record.", probe.Reply.Status)),
		s.checkOtherLogin(probe)
}

func userName(as string) string { return cmp.Or(as, spec.Primary) }
