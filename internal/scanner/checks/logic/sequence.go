package logic

import (
	"encoding/json"
	"fmt"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
)

// Sequence is a valid series of requests, and one way of departing from it.
// The control and the probe are both derived from it, so they differ in nothing else.
type Sequence struct {
	// Rule is in the user's words.
	Rule      string    `json:"rule"`
	Deviation Deviation `json:"deviation"`
	// Setup leads up to Action, which is what the rule limits.
	Setup  []Step            `json:"-"`
	Action endpoint.Template `json:"-"`
	// Observe reads the state that Action changes, and Watch locates it in the
	// reply. Both are empty when Action only reads.
	Observe endpoint.Template `json:"-"`
	Watch   string            `json:"watch,omitempty"`

	// Step counts from 1 in Setup. It is the step that is skipped, or that closes the record.
	Step int `json:"step,omitempty"`
	// Field is an input of Action: the one that gets Value, or that names what the rule speaks of.
	Field endpoint.Input `json:"field,omitzero"`
	Value string         `json:"value,omitempty"`
	// Other names the user who sends the probe's Action.
	Other string `json:"other,omitempty"`
}

// Step is a request, and the locators of the values that later ones take from its reply, by name.
type Step struct {
	endpoint.Template
	Save map[string]string
}

// MaxSetup bounds a sequence's steps.
const MaxSetup = 8

// stored is the part of a sequence that is not a request.
type stored struct {
	Sequence
	Saves []map[string]string `json:"saves"`
}

const sequenceDetail = "sequence"

// claim stores the sequence. example is Action as it was once sent, and gives the finding its address.
func (s Sequence) claim(example endpoint.Template, marker string) check.Claim {
	claim, rest := check.Claim{Template: example, Technique: string(s.Deviation), Marker: marker}, stored{Sequence: s}
	for _, step := range s.Setup {
		claim.Related, rest.Saves = append(claim.Related, step.Template), append(rest.Saves, step.Save)
	}
	claim.Related = append(claim.Related, s.Action, s.Observe)
	if s.Deviation == OutOfRange || s.Deviation == Tamper {
		claim.Input = s.Field
	}
	text, _ := json.Marshal(rest) // Strings, numbers and their containers always encode.
	claim.Details = map[string]string{sequenceDetail: string(text)}
	return claim
}

func sequenceOf(claim check.Claim, deviation Deviation) (Sequence, error) {
	var rest stored
	err := json.Unmarshal([]byte(claim.Details[sequenceDetail]), &rest)
	s, n := rest.Sequence, len(rest.Saves)
	if err != nil || len(claim.Related) != n+2 || s.Deviation != deviation {
		return s, claim.UnknownTechnique()
	}
	for i, saves := range rest.Saves {
		s.Setup = append(s.Setup, Step{claim.Related[i], saves})
	}
	s.Action, s.Observe = claim.Related[n], claim.Related[n+1]
	if s.Action.RouteKey() != claim.Template.RouteKey() || placeholder.RouteOf(s.Action) != s.Action.Route {
		return s, fmt.Errorf("%w: its action is on another route", check.ErrUnknownTechnique)
	}
	return s, nil
}
