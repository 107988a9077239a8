package logic

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/access/authorization"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/endpoint/placeholder"
)

var errNoRecord = Unproved("the action must work on a record that a step of setup creates and saves, or create and save one itself, " +
	"so that each run begins afresh")

// deviations holds a lawful sequence against the fields of its rule, and gives it with each deviation that the rule forbids.
// It sends nothing.
func (s Sequence) deviations(env check.Env) ([]Sequence, error) {
	if !isOn(s.Rule.Route, s.Action.Template) {
		return nil, unproved("the action must be a request of the rule's route, %s", s.Rule.Route)
	}
	if len(s.Each) > 0 && s.Rule.Per != spec.PerUser {
		return nil, unproved("each is only for a count or total per user: move its requests to setup")
	}
	if err := cmp.Or(s.findStep(), s.checkConditions(), s.checkLimitRequest()); err != nil {
		return nil, err
	}
	switch s.Rule.Kind {
	case spec.RuleCount:
		return s.repetitions(Repeat)
	case spec.RuleTotal:
		return s.repetitions(OverTotal)
	case spec.RuleRange, spec.RuleBalance:
		return s.pastLimits()
	case spec.RuleServerSets:
		return s.chosenByClient()
	case spec.RuleAfter:
		return s.as(Skip), nil
	case spec.RuleNotAfter:
		if s.creates() {
			return nil, unproved("observe must show the record that the step closes, and watch a value there that the action changes")
		}
		return s.as(Late), nil
	case spec.RuleNotOwn:
		return s.as(OwnRecord), s.checkTwoUsers()
	default:
		return s.as(OtherUser), s.checkOther(env)
	}
}

func (s Sequence) as(deviations ...Deviation) (sequences []Sequence) {
	for _, s.Deviation = range deviations {
		sequences = append(sequences, s)
	}
	return sequences
}

func isOn(route string, t endpoint.Template) bool { return spec.OnRoute(route, t.Method, t.URL) }

func (s *Sequence) findStep() error {
	if s.Rule.Step == "" {
		return nil
	}
	isStep := func(step Step) bool { return isOn(s.Rule.Step, step.Template) }
	i := slices.IndexFunc(s.Setup, isStep)
	// Many routers ignore case.
	likeStep := func(step Step) bool {
		return spec.OnRoute(strings.ToLower(s.Rule.Step), step.Method, strings.ToLower(step.URL))
	}
	if i < 0 || slices.ContainsFunc(slices.Concat(s.Setup[:i], s.Setup[i+1:]), likeStep) {
		return unproved("setup must have exactly one request of the rule's step, %s", s.Rule.Step)
	}
	s.Step = i + 1
	shared := s.recordsOf(s.Setup[i].Template)
	if s.Rule.Kind == spec.RuleRange {
		shared = slices.AppendSeq(shared, maps.Keys(s.Setup[i].Save))
	}
	if !slices.ContainsFunc(s.records(), func(name string) bool { return slices.Contains(shared, name) }) {
		return unproved("the step and the action must both work on one record that an earlier request of setup creates and saves")
	}
	return nil
}

// findField requires the rule's field in the request that should hold it.
func (s *Sequence) findField(holder endpoint.Template) error {
	var found bool
	if s.Field, found = endpoint.Named(holder.Parameters(), s.Rule.Field); !found && s.Rule.Field != "" {
		return unproved("%s %s must have the rule's field %.60q, with a lawful value", holder.Method, holder.Route, s.Rule.Field)
	}
	return nil
}

func (s Sequence) checkConditions() error {
	requests := slices.Concat(s.Setup, s.Each, []Step{s.Action})
	for _, name := range slices.Sorted(maps.Keys(s.Rule.When)) {
		want := string(spec.Unquoted(s.Rule.When[name]))
		var values []string
		for _, step := range requests {
			if in, found := endpoint.Named(step.Parameters(), name); found {
				values = append(values, step.Value(in))
			}
		}
		if !slices.Equal(slices.Compact(values), []string{want}) {
			return unproved("the rule applies when %s is %q: send that, and no other value, in the action or in setup", name, want)
		}
	}
	return nil
}

// checkLimitRequest keeps another record's limit from passing for this one's.
func (s Sequence) checkLimitRequest() error {
	for _, limit := range []*spec.RuleLimit{s.Rule.MinFrom, s.Rule.MaxFrom} {
		switch {
		case limit == nil:
		case limit.Route == "" && s.creates():
			return unproved("the limit must be read before the action makes its record: give the route that shows it, and a limit request")
		case limit.Route != "" && !isOn(limit.Route, s.Limit):
			return unproved("limit must be a request of %s", limit.Route)
		}
	}
	named := pathAndValues(s.Action.Template)
	for _, name := range s.records() {
		creator := s.creatorOf(name)
		named = append(named, pathAndValues(creator.Template)...)
		for saved := range creator.Save {
			named = append(named, placeholder.Encode("{{"+saved+"}}"))
		}
	}
	shape := strings.Split(s.Limit.Route, "/")
	for i, segment := range strings.Split(s.Limit.Path(), "/") {
		if i < len(shape) && strings.Contains(shape[i], pathshape.Variable) && !slices.Contains(named, segment) {
			return unproved("limit must show a record that the action, or the request that made its record, names")
		}
	}
	return nil
}

func pathAndValues(t endpoint.Template) []string {
	texts := strings.Split(t.Path(), "/")
	for _, in := range t.Parameters() {
		texts = append(texts, t.Value(in))
	}
	return texts
}

func (s Sequence) repetitions(deviation Deviation) ([]Sequence, error) {
	if err := s.findField(s.Action.Template); err != nil {
		return nil, err
	}
	switch {
	case slices.Contains(namesIn(s.Action.Path()+s.Action.Value(s.Field)), placeholder.Nth):
		return nil, unproved("{{nth}} can stand neither in the action's path nor in the rule's field")
	case len(s.Each) > 0 && !slices.ContainsFunc(s.records(), func(name string) bool { return s.Each[0].Save[name] != "" }):
		return nil, unproved("the first request of each must create and save the record that the action works on")
	case s.Rule.Per == spec.PerUser || len(s.records()) == 0:
		// What one run uses up, the next would lack.
		return s.as(deviation), nil
	}
	return s.as(deviation, AtOnce), nil
}

func (s Sequence) pastLimits() ([]Sequence, error) {
	s.Deviation = OutOfRange
	if err := s.findField(s.holder()); err != nil {
		return nil, err
	}
	if s.limitsWatchedValue() && len(s.records()) > 0 {
		return s.as(OutOfRange, AtOnce), nil
	} else if s.limitsWatchedValue() {
		return s.as(OutOfRange), nil
	}
	var sequences []Sequence
	if s.Value != "" {
		s.Below = numberIn(s.Value) < numberIn(s.holder().Value(s.Field))
		sequences, s.Value = append(sequences, s), ""
	}
	for _, s.Below = range []bool{true, false} {
		hasLimit := s.Below && (s.Rule.Min != nil || s.Rule.MinFrom != nil) || !s.Below && (s.Rule.Max != nil || s.Rule.MaxFrom != nil)
		if hasLimit && !slices.ContainsFunc(sequences, func(other Sequence) bool { return other.Below == s.Below }) {
			sequences = append(sequences, s)
		}
	}
	if s.Value, s.Below = "0", true; s.Rule.Min != nil && *s.Rule.Min > cent && *s.Rule.Min <= 1 {
		sequences = append(sequences, s)
	}
	return sequences, nil
}

func (s Sequence) chosenByClient() ([]Sequence, error) {
	if s.Value == "" {
		return nil, unproved("give value: what a client might put into %.60q", s.Rule.Field)
	}
	if s.findField(s.Action.Template) == nil && isAmount(s.Action.Value(s.Field)) && isAmount(s.Value) {
		return s.as(Tamper), nil
	}
	if len(s.records()) == 0 && !s.creates() {
		return nil, errNoRecord
	}
	err := s.findField(s.WithField)
	return s.as(ForbiddenField), err
}

// owner names who made the newest of the action's records.
func (s Sequence) owner() (name string, found bool) {
	records := s.records()
	for _, step := range slices.Backward(s.Setup) {
		if step.MayWrite() && slices.ContainsFunc(records, func(name string) bool { return step.Save[name] != "" }) {
			return step.As, true
		}
	}
	return "", false
}

func (s Sequence) checkTwoUsers() error {
	if owner, found := s.owner(); !found {
		return errNoRecord
	} else if owner == s.Action.As {
		return unproved("give the lawful way: one user creates the record in setup, and another, who may also create one, sends the action")
	}
	return nil
}

func (s Sequence) checkOther(env check.Env) error {
	first, known := env.As(cmp.Or(s.Action.As, env.User.Name))
	other, otherKnown := env.As(s.Other)
	owner, hasOwner := s.owner()
	may := func(u check.User) bool { return slices.Contains(s.Rule.Roles, string(u.Role)) }
	switch {
	case !known || first.User.Authentication == nil:
		return unproved("the action must be sent as a user who is logged in")
	case s.Other != spec.Anonymous && (!otherKnown || s.Other == first.User.Name):
		return unproved("other must name anonymous, or a user who is not the action's")
	case s.Other != spec.Anonymous && (may(other.User) || other.User.Role == spec.RoleAdmin ||
		other.User.Role.IsOrdinary() && !authorization.IsUnprivileged(other.User)):
		return unproved("other must be a user whom the rule forbids the action: %q has one of its roles, or is an administrator", s.Other)
	case s.Rule.Kind == spec.RuleRoleOnly && !may(first.User):
		return unproved("the action must be sent as an identity whose role is %s", strings.Join(s.Rule.Roles, " or "))
	case !hasOwner && (s.Rule.Kind == spec.RuleOwnerOnly || !s.creates()):
		return errNoRecord
	case s.Rule.Kind == spec.RuleOwnerOnly && owner != s.Action.As:
		return unproved("the action must be sent as the user who creates the record in setup")
	}
	return nil
}
