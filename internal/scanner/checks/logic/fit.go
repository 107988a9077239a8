package logic

import (
	"cmp"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/access/authorization"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
	"assay/internal/scanner/lexicon"
)

// fitted is a sequence that its rule forbids, if the attempt bears out what it says.
type fitted struct {
	Sequence
	parsedRule
	// byField is set when only Field ties the action to the rule, so the attempt must show that the field matters.
	byField bool
	// limitsState is set when the bounds are those of the watched value, and not of Field.
	limitsState bool
}

// bookkeeping matches the values that a refused request changes too.
var bookkeeping = stemList("bookkeeping")

// fit holds a sequence against its rule. It sends nothing.
func fit(env check.Env, s Sequence) (f fitted, err error) {
	f.Sequence = s
	if err := s.checkShape(); err != nil {
		return f, err
	}
	if err := f.fitDeviation(env); err != nil {
		return f, err
	}
	if missing := subjects(normal(s.Rule)).without(f.vocabulary(env)); len(missing) > 0 {
		return f,
			unproved("the rule also speaks of %q, which no path, field or test datum of the sequence names, so it may not apply here", missing[0])
	}
	return f, nil
}

// denial matches the values by which a field such as "private" says the opposite of its name.
var denial = lexicon.MustPattern("checks", "false_value")

// vocabulary gives the words that the sequence is known by.
func (f *fitted) vocabulary(env check.Env) stems {
	words := slices.Concat(stemsOf(f.Watch), f.origins(env), stemsOf(f.Action.Value(f.Field)), actionWords(f.Action))
	for _, step := range append(slices.Clone(f.Setup), Step{Template: f.Action}, Step{Template: f.Observe}) {
		words = append(words, stemsOf(step.Route)...)
		for _, in := range step.Parameters() {
			if !denial.MatchString(step.Value(in)) {
				words = append(words, stemsOf(in.Name)...)
			}
		}
	}
	return words
}

func (f *fitted) fitDeviation(env check.Env) (err error) {
	rule := normal(f.Rule)
	switch f.Deviation {
	case Repeat:
		if f.parsedRule, err = readOnce(rule); err == nil {
			return f.fitRepeat(env)
		}
	case Skip, Late:
		var needs bool
		if f.parsedRule, needs, err = readOrder(rule); err == nil && needs == (f.Deviation == Skip) {
			return f.fitOrder(env)
		}
	case OutOfRange:
		if f.parsedRule, err = readBounds(rule); err == nil {
			return f.fitNumber()
		}
	case Tamper:
		if f.parsedRule, err = readFixedValue(rule); err == nil {
			return f.fitNumber()
		}
	case OtherUser:
		if f.parsedRule, err = readWho(rule); err == nil {
			return f.fitUsers(env)
		}
	default:
		return unproved("the deviation %.40q is unknown", f.Deviation)
	}
	return unproved("the rule's words do not plainly forbid the deviation %s", f.Deviation)
}

func (s Sequence) onlyReads() bool {
	return s.Deviation == OtherUser && !s.Action.MayWrite() && s.Watch == ""
}

func (s Sequence) checkShape() error {
	switch {
	case len(s.Setup) > MaxSetup:
		return unproved("setup can have at most %d steps", MaxSetup)
	case s.Step < 0 || s.Step > len(s.Setup):
		return unproved("step must be the number of one of the %d steps of setup", len(s.Setup))
	case s.Field != endpoint.Input{} && !slices.Contains(s.Action.Parameters(), s.Field):
		return unproved("the action has no field %.60q", s.Field.Name)
	case s.onlyReads():
		return nil
	case s.Observe.Method != http.MethodGet || strings.TrimSpace(s.Watch) == "":
		return unproved("observe must be a GET, and watch must locate in its reply the value that the action changes")
	case leafName(s.Watch).meets(bookkeeping):
		return unproved("%.60q looks like bookkeeping, which a refused request may change too: watch a balance, a total or a status", s.Watch)
	}
	return nil
}

// records names the values that the action takes from what setup created.
func (s Sequence) records() []string {
	return slices.DeleteFunc(placeholder.Names(s.Action), func(name string) bool {
		return !slices.ContainsFunc(s.Setup, func(step Step) bool { return step.Save[name] != "" && step.MayWrite() })
	})
}

var errNoRecord = Unproved("the action must work on a record that a step of setup creates and saves, so that each run begins afresh")

// fitAction makes sure that the action is what the rule's guarded clause speaks of.
func (f *fitted) fitAction(env check.Env) error {
	does, c := actionWords(f.Action), f.guarded
	named, valued := leafName(f.Field.Name), stemsOf(f.Action.Value(f.Field))
	switch {
	case c.verb != "" && does.has(c.verb):
	case c.verb != "" && len(valued) == 1 && valued.has(c.verb):
		f.byField = true
	case c.verb == "" && viewing.has(c.vagueVerb) != f.onlyReads():
		return unproved("the rule and the action do not both speak of reading, or both of changing")
	case c.verb == "" && c.thing != "" && does.has(c.thing):
	case c.verb == "" && using.has(c.vagueVerb) && does.meets(using) && f.origins(env).has(c.thing):
	case c.verb == "" && c.thing != "" && named.has(c.thing) && !f.onlyReads():
		f.byField = true
	default:
		return unproved("neither the end of the action's path nor its field names what the rule limits (%q)", cmp.Or(c.verb, c.thing))
	}
	return nil
}

// origins gives the words of the action's route, and of where Field's value is from: a step of setup, or the test data.
func (f *fitted) origins(env check.Env) stems {
	words, value := stemsOf(f.Action.Route), f.Action.Value(f.Field)
	for _, name := range placeholder.Names(endpoint.Template{Body: value}) {
		for _, step := range f.Setup {
			if step.Save[name] != "" {
				words = append(words, actionWords(step.Template)...)
			}
		}
	}
	for _, datum := range env.TestData {
		if datum.Value == value {
			words = append(words, stemsOf(datum.Name)...)
		}
	}
	return words
}

func (f *fitted) fitRepeat(env check.Env) error {
	if err := f.fitAction(env); err != nil {
		return err
	}
	// Using one coupon twice is not making two.
	_, err := strconv.ParseFloat(f.Action.Value(f.Field), 64)
	namesThing := f.Field != endpoint.Input{} && err != nil
	switch usesThing := using.has(f.guarded.vagueVerb); {
	case usesThing && namesThing:
		f.byField = true
	case usesThing && len(f.records()) == 0:
		return unproved("field must name the input of the action that holds the code of what may be used once")
	}
	if f.Step > 0 {
		// Many shops use a coupon up only at payment, so a second cart that takes it shows nothing.
		return unproved("a repeat takes no step: it sends the action twice on one record")
	}
	return nil
}

func (f *fitted) fitOrder(env check.Env) error {
	if f.Step == 0 {
		return unproved("step must give the number of the step of setup that the rule speaks of")
	}
	for i, step := range f.Setup {
		if isCondition := step.MayWrite() && actionWords(step.Template).meets(f.condition); isCondition != (i+1 == f.Step) {
			return unproved("step %d of setup, and no other, must be a write whose path ends in the rule's condition (%s)",
				f.Step, strings.Join(f.condition, ", "))
		}
	}
	records := f.records()
	isRecord := func(name string) bool { return slices.Contains(records, name) }
	if !slices.ContainsFunc(placeholder.Names(f.Setup[f.Step-1].Template), isRecord) {
		return errNoRecord
	}
	return f.fitAction(env)
}

var money = stemList("money")

func (f *fitted) fitNumber() error {
	usual := f.Action.Value(f.Field)
	valid, validErr := strconv.ParseFloat(usual, 64)
	deviant, deviantErr := strconv.ParseFloat(f.Value, 64)
	field := leafName(f.Field.Name)
	f.limitsState = f.Deviation == OutOfRange && !field.has(f.guarded.thing) && leafName(f.Watch).has(f.guarded.thing)
	bothNumbers := validErr == nil && deviantErr == nil && plainNumber.MatchString(f.Value)
	switch {
	case !bothNumbers || valid == 0 || deviant == 0 || math.Abs(valid-deviant) < 1:
		return unproved("field must hold a lawful number in the action, and value another that differs by at least 1; neither may be 0")
	case f.limitsState:
		return nil
	case !field.has(f.guarded.thing):
		return unproved("the field is not named like what the rule limits (%q)", f.guarded.thing)
	case f.Deviation == Tamper:
		return nil
	case !f.bounds.hold(valid) || f.bounds.hold(deviant):
		return unproved("the action's own value must be one that the rule allows, and value one that it excludes")
	case !f.bounds.beyondDoubt(field.meets(money) && !strings.Contains(usual, ".")).reachedBy(deviant):
		return unproved("value is too near the limit to rule out rounding, or a sum that is counted in cents")
	}
	return nil
}

var plainNumber = regexp.MustCompile(`^-?\d{1,12}(?:\.\d{1,2})?$`)

// sharing matches the steps by which an owner lets others in.
var sharing = stemList("sharing")

func (f *fitted) fitUsers(env check.Env) error {
	first, known := env.As(cmp.Or(f.Action.As, env.User.Name))
	other, otherKnown := env.As(f.Other)
	switch {
	case !known || first.User.Authentication == nil:
		return unproved("the action must be sent as a user who is logged in")
	case f.Other != spec.Anonymous && (!otherKnown || f.Other == first.User.Name || !authorization.IsUnprivileged(other.User)):
		return unproved("other must name anonymous, or an ordinary user who is not the action's")
	case len(f.records()) == 0:
		return errNoRecord
	case f.forAdministrators && authorization.IsUnprivileged(first.User):
		return unproved("the rule reserves the action for a role, so send it as an identity whose role is admin")
	}
	for _, step := range f.Setup {
		if !f.forAdministrators && step.As != f.Action.As {
			return unproved("every step of setup must be sent as the action's user, who owns the record")
		}
		words := stemsOf(step.URL[len(step.Origin()):] + " " + step.Body)
		if words.meets(sharing) || strings.Contains(step.URL+step.Body, f.Other) {
			return unproved("a step of setup may give the other user access to the record")
		}
	}
	return f.fitAction(env)
}
