package logic

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/endpoint/placeholder"
	"assay/internal/scanner/lexicon"
)

// A rule names a route and a field, but whoever writes the sequence chooses the rest. This file looks for
// the choices by which a sound application could be made to seem flawed.

// checkInputsMatter sends the action with nonsense in each field that ties it to the rule or to the
// record. An effect then shows the field to be one that the application ignores.
func (s Sequence) checkInputsMatter(ctx context.Context, env check.Env) error {
	omitted := 0
	if s.Deviation == Late {
		omitted = s.Step
	}
	for _, in := range s.Action.Parameters() {
		holdsRecord := len(namesIn(s.Action.Path())) == 0 && slices.ContainsFunc(namesIn(s.Action.Value(in)), func(name string) bool {
			return slices.Contains(s.records(), name)
		})
		if !holdsRecord && (s.Rule.Kind != spec.RuleCount || in != s.Field) {
			continue
		}
		r := newRun(env)
		if err := r.prepare(ctx, slices.Concat(s.Setup, s.Each), omitted); err != nil {
			return err
		}
		if works, err := r.works(ctx, s, s.Action.Set(in, env.FreshMarker())); check.IsFatal(ctx, err) {
			return err
		} else if works {
			return unproved("the action works even with nonsense in the field %q, so the application ignores that field: leave it out", in.Name)
		}
	}
	return nil
}

func (r *run) works(ctx context.Context, s Sequence, action endpoint.Template) (bool, error) {
	if s.onlyReads() {
		read, err := r.send(ctx, action)
		return err == nil && strings.Contains(read.Reply.Text(), r.marker()), err
	}
	e, err := r.act(ctx, s, action)
	return err == nil && e.changed(), err
}

var (
	// bookkeeping matches the values that a refused request changes too.
	bookkeeping = lexicon.MustList("checks", "bookkeeping")
	// sharing matches the steps by which an owner lets others in.
	sharing = lexicon.MustList("checks", "sharing")
)

// doubt gives a reason in the sequence itself to distrust a deviation that worked, or "".
func (s Sequence) doubt(env check.Env) string {
	created := map[string]bool{}
	for _, step := range s.Setup {
		if step.MayWrite() && len(step.Save) > 0 && created[step.RouteKey()] {
			return "its setup makes two records of one kind, so the steps may not concern the same one"
		}
		created[step.RouteKey()] = len(step.Save) > 0
	}
	inPath := len(namesIn(s.Action.Path())) > 0
	observesRecord := s.creates() ||
		slices.ContainsFunc(placeholder.Names(s.Observe), func(name string) bool { return s.creatorOf(name) != nil })
	switch {
	case s.hasWordForID():
		return "its action has a word where the rule's route has an id, and may be another route"
	case inPath && !observesRecord && !s.onlyReads():
		return "the page that it observes is not the record's"
	case s.Rule.Per != spec.PerUser && !inPath && slices.Contains(placeholder.Names(s.Action.Template), placeholder.Nth):
		return "a value in its action differs each time, and may name another record"
	case s.Rule.Watch == "" && bookkeeping.In(leafOf(s.Watch)):
		return fmt.Sprintf("%.60q looks like bookkeeping, which a refused request may change too", s.Watch)
	case s.Deviation == OtherUser:
		return s.doubtOfAccess(env)
	}
	return ""
}

func (s Sequence) hasWordForID() bool {
	shape := strings.Split(strings.Trim(s.Action.Route, "/"), "/")
	return slices.ContainsFunc(spec.Wildcards(s.Rule.Route), func(i int) bool {
		return i >= len(shape) || !strings.Contains(shape[i], pathshape.Variable)
	})
}

// doubtOfRecord gives a reason in what was observed, or "".
func (s Sequence) doubtOfRecord(probe, control effect) string {
	writesToRecord := func(step Step) bool { return step.MayWrite() && len(s.recordsOf(step.Template)) > 0 }
	if s.Deviation == Skip && !s.creates() && probe.before == control.before &&
		slices.ContainsFunc(slices.Concat(s.Setup[:s.Step-1], s.Setup[s.Step:]), writesToRecord) {
		return "another request of its setup may do the skipped step's work"
	}
	return cmp.Or(s.unmetCondition(probe.recordBefore, probe.recordAfter), s.disagreement(probe, control))
}

// unmetCondition requires the record to show what the rule is conditional on, since a request may hold a field that is ignored.
func (s Sequence) unmetCondition(records ...map[string]string) string {
	for _, name := range slices.Sorted(maps.Keys(s.Rule.When)) {
		want, shown := string(spec.Unquoted(s.Rule.When[name])), false
		for _, record := range records {
			for pointer, value := range record {
				shown = shown || leafOf(pointer) == leafOf(name) && value == want
			}
		}
		if !shown {
			return fmt.Sprintf("the record does not show that %s is %s", name, want)
		}
	}
	return ""
}

func (s Sequence) doubtOfAccess(env check.Env) string {
	owner, _ := env.As(cmp.Or(s.Action.As, env.User.Name))
	other, known := env.As(s.Other)
	byOwner := s.Rule.Kind == spec.RuleOwnerOnly
	if byOwner && known && !other.User.Role.IsOrdinary() && other.User.Role != owner.User.Role && len(s.Rule.Roles) == 0 {
		return fmt.Sprintf("the rule does not say whether the role %s may do this", other.User.Role)
	}
	for _, step := range s.Setup {
		says := step.URL[len(step.Origin()):] + " " + step.Body
		if sharing.In(says) || strings.Contains(says, s.Other) || (byOwner && step.As != s.Action.As) {
			return fmt.Sprintf("%s %s may give the other user access to the record", step.Method, step.Route)
		}
	}
	return ""
}

// instant matches the times that a record keeps, which change by the clock.
var instant = regexp.MustCompile(`\d\d:\d\d|^\d{10,}`)

// disagreement looks at the rest of the record when the rule does not say what to watch. A counter, a text or an echo
// of the request may change although the action was refused or clamped; something else that the lawful action changes then stays.
func (s Sequence) disagreement(probe, control effect) string {
	isNumber := s.Deviation == OutOfRange || s.Deviation == Tamper
	if s.Rule.Watch != "" || (control.isNumeric() && !s.echoes(control) && !near(math.Abs(control.delta()), 1)) {
		return ""
	}
	for _, pointer := range slices.Sorted(maps.Keys(control.recordAfter)) {
		lawful, deviant := control.at(pointer), probe.at(pointer)
		_, known := control.recordBefore[pointer]
		var differs bool
		switch {
		case !lawful.changed() || instant.MatchString(lawful.after.text):
		case s.creates():
			differs = !strings.ContainsAny(lawful.after.text, "0123456789") && lawful.after.text != deviant.after.text
		case isNumber && s.Step == 0 && !s.limitsWatchedValue() && lawful.isNumeric() && deviant.isNumeric():
			valid, sent := numberIn(control.template.Value(s.Field)), numberIn(probe.template.Value(s.Field))
			differs = !near(math.Abs(lawful.delta()), 1) && !near(deviant.delta(), lawful.delta()*sent/valid) &&
				!near(deviant.after.number, lawful.after.number*sent/valid)
		default:
			differs = known && !deviant.changed() && (s.repeats() || lawful.after.text != deviant.after.text)
		}
		if differs {
			return fmt.Sprintf("the rule does not say what to watch, and %.60q does not bear out %.60q", pointer, s.Watch)
		}
	}
	return ""
}

func (s Sequence) repeats() bool {
	return s.Deviation == Repeat || s.Deviation == OverTotal || s.Deviation == AtOnce
}

// echoes reports whether the watched value is just what was sent.
func (s Sequence) echoes(e effect) bool {
	sent := numberIn(e.template.Value(s.Field))
	return sent != 0 && (near(e.after.number, sent) || near(e.delta(), sent)) && !s.repeats()
}
