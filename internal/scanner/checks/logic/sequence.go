package logic

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
)

// Sequence is a lawful series of requests, and one way of departing from it.
// The control and the probe are both derived from it, so they differ in nothing else.
type Sequence struct {
	// Rule has no Test. Voucher is who vouches for it by the time that the sequence is a finding's.
	Rule    spec.Rule       `json:"typed_rule"`
	Voucher outcome.Voucher `json:"voucher"`

	// Setup leads up to Action, which is what the rule limits. Each comes before every repetition of Action.
	Setup  []Step `json:"-"`
	Each   []Step `json:"-"`
	Action Step   `json:"-"`
	// Observe reads the state that Action changes, and Watch locates it in the reply. Both are empty when Action only reads.
	Observe endpoint.Template `json:"-"`
	Watch   string            `json:"watch,omitempty"`
	// Limit shows a limit of the rule's that Observe does not.
	Limit endpoint.Template `json:"-"`
	// WithField is Action with Value in the rule's field, for a rule that the server sets it.
	WithField endpoint.Template `json:"-"`
	Value     string            `json:"value,omitempty"`
	// Other names the user who sends the probe's Action.
	Other string `json:"other,omitempty"`

	// The rest is derived from the rule.
	Deviation Deviation `json:"deviation"`
	// Step counts from 1 in Setup. It is the one of the rule's other route.
	Step int `json:"step,omitempty"`
	// Field is the input that the rule names.
	Field endpoint.Input `json:"field,omitzero"`
	// Below is set when a number is tried below the lower limit, and not above the upper.
	Below bool `json:"below,omitempty"`
}

// Step is a request, and the locators of the values that later ones take from its reply, by name.
type Step struct {
	endpoint.Template
	Save map[string]string
}

func (s Sequence) onlyReads() bool {
	return s.Deviation == OtherUser && !s.Action.MayWrite() && s.Watch == ""
}

func (s Sequence) limitsWatchedValue() bool { return s.Rule.Kind == spec.RuleBalance }

// creates reports whether the observed record is one that the action makes.
func (s Sequence) creates() bool {
	return slices.ContainsFunc(placeholder.Names(s.Observe), func(name string) bool { return s.Action.Save[name] != "" })
}

// recordsOf names the values that a request takes from what earlier steps created. Those in its path
// are all that count if there are any, since a field may be one that the application ignores.
func (s Sequence) recordsOf(t endpoint.Template) []string {
	created := func(names []string) []string {
		return slices.DeleteFunc(names, func(name string) bool { return s.creatorOf(name) == nil })
	}
	if inPath := created(namesIn(t.Path())); len(inPath) > 0 {
		return inPath
	}
	return created(placeholder.Names(t))
}

func namesIn(text string) []string { return placeholder.Names(endpoint.Template{Body: text}) }

func (s Sequence) records() []string { return s.recordsOf(s.Action.Template) }

// creatorOf gives the last write that saves a value, or nil.
func (s Sequence) creatorOf(name string) *Step {
	for _, step := range slices.Backward(slices.Concat(s.Setup, s.Each)) {
		if step.Save[name] != "" && step.MayWrite() {
			return &step
		}
	}
	return nil
}

// holder is the request that has Field.
func (s Sequence) holder() endpoint.Template {
	if s.Deviation == OutOfRange && s.Step > 0 {
		return s.Setup[s.Step-1].Template
	}
	return s.Action.Template
}

func (s Sequence) checkShape() error {
	switch needsStep := s.Deviation == Skip || s.Deviation == Late; {
	case len(s.Setup)+len(s.Each) > spec.MaxTestSteps:
		return unproved("setup and each can have %d requests together", spec.MaxTestSteps)
	case s.Step < 0 || s.Step > len(s.Setup) || (needsStep && s.Step == 0):
		return unproved("setup lacks the rule's step")
	case s.Field != endpoint.Input{} && s.Deviation != ForbiddenField && !slices.Contains(s.holder().Parameters(), s.Field):
		return unproved("the action has no field %.60q", s.Field.Name)
	case s.onlyReads():
		return nil
	case s.Observe.Method != http.MethodGet || strings.TrimSpace(s.Watch) == "":
		return unproved("give observe, a GET of the record, and watch, which locates in its reply the value that the action changes")
	case s.Limit.URL != "" && s.Limit.Method != http.MethodGet:
		return unproved("limit must be a GET")
	}
	return nil
}

// stored is the part of a sequence that is not a request. Saves has an entry for each step of Setup, of Each, and for Action.
type stored struct {
	Sequence
	Saves     []map[string]string `json:"saves"`
	EachSteps int                 `json:"each,omitempty"`
}

const sequenceDetail = "sequence"

// claim stores the sequence. example is Action as it was once sent, and gives the finding its address.
func (s Sequence) claim(example endpoint.Template, marker string) check.Claim {
	claim := check.Claim{Template: example, Technique: string(s.Deviation), Marker: marker}
	rest := stored{Sequence: s, EachSteps: len(s.Each)}
	for _, step := range slices.Concat(s.Setup, s.Each, []Step{s.Action}) {
		claim.Related, rest.Saves = append(claim.Related, step.Template), append(rest.Saves, step.Save)
	}
	claim.Related = append(claim.Related, s.Observe, s.Limit, s.WithField)
	if slices.Contains([]Deviation{OutOfRange, Tamper, ForbiddenField, OverTotal}, s.Deviation) {
		claim.Input = s.Field
	}
	text, _ := json.Marshal(rest) // Its raw values were decoded from JSON.
	claim.Details = map[string]string{sequenceDetail: string(text)}
	return claim
}

func sequenceOf(claim check.Claim, deviation Deviation) (Sequence, error) {
	var rest stored
	err := json.Unmarshal([]byte(claim.Details[sequenceDetail]), &rest)
	s, n := rest.Sequence, len(rest.Saves)
	if err != nil || len(claim.Related) != n+3 || rest.EachSteps < 0 || rest.EachSteps >= n || s.Deviation != deviation {
		return s, claim.UnknownTechnique()
	}
	for i, saves := range rest.Saves {
		switch step := (Step{claim.Related[i], saves}); {
		case i == n-1:
			s.Action = step
		case i < n-1-rest.EachSteps:
			s.Setup = append(s.Setup, step)
		default:
			s.Each = append(s.Each, step)
		}
	}
	s.Observe, s.Limit, s.WithField = claim.Related[n], claim.Related[n+1], claim.Related[n+2]
	return s, s.checkRoute(claim)
}

func (s Sequence) checkRoute(claim check.Claim) error {
	for _, action := range []endpoint.Template{s.Action.Template, s.WithField} {
		isElsewhere := action.RouteKey() != claim.Template.RouteKey() || placeholder.RouteOf(action) != action.Route
		if isElsewhere && (action.URL != "" || s.Action.URL == "") {
			return fmt.Errorf("%w: its action is on another route", check.ErrUnknownTechnique)
		}
	}
	return nil
}

// TypedRuleOf gives the rule of a stored proof, if a user typed that.
func TypedRuleOf(claim check.Claim) (spec.Rule, bool) {
	var s Sequence
	err := json.Unmarshal([]byte(claim.Details[sequenceDetail]), &s)
	return s.Rule, err == nil && s.Voucher == outcome.Typed
}
