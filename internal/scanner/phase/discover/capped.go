package discover

import (
	"context"
	"errors"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const (
	// fewForms is how many creating forms the caps leave room to probe blindly. Of more, each gets only what its replies call for.
	fewForms = 5
	// mostSingleInputs bounds the inputs of a creating form, besides its text fields, that get a request each.
	mostSingleInputs = 2
)

// errFewProbes is how a check ends on the inputs of a creating form, unless it finds its flaw.
var errFewProbes = &gate.RefusedError{Rule: gate.RuleWrites,
	Reason: "a form that creates records gets few probes, unless allow_writes names it"}

// probeCapped tests the inputs of a form that creates a record with each request. Its text fields
// are probed together, and only by the checks that can do so in a request or two.
func (p *Phase) probeCapped(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	t := visit.Claim.Template
	var texts, others []endpoint.Input
	for _, in := range t.Inputs {
		switch value := t.Value(in); {
		case value == env.Marker:
			texts = append(texts, in)
		case !in.IsName() && in.In != endpoint.Path && value != "" && value != t.Label:
			others = append(others, in)
		}
	}
	blind := len(p.capped) <= fewForms
	found, err := p.probeTogether(ctx, env, visit, texts, blind)
	for _, in := range others[:min(len(others), mostSingleInputs)] {
		if err != nil || !blind {
			break
		}
		var more []check.Candidate
		more, err = p.probeTogether(ctx, env, visit, []endpoint.Input{in}, false)
		found = append(found, more...)
	}
	return found, err
}

// probeTogether leaves out, unless blind, the checks that send probes whatever the screening showed.
func (p *Phase) probeTogether(ctx context.Context, env check.Env, visit *check.Visit, inputs []endpoint.Input,
	blind bool) ([]check.Candidate, error) {
	if len(inputs) == 0 {
		return nil, nil
	}
	screening, err := check.ScreenCapped(ctx, env, visit, inputs...)
	if err != nil {
		return nil, err
	}
	var found []check.Candidate
	// Those that read the screening's own probe come first, since they cost nothing unless there is a flaw.
	for _, quotes := range []bool{true, false} {
		for _, c := range p.target.Checks {
			if !c.Frugal || c.Quotes != quotes || p.target.UnmetNeed(c) != "" || (!quotes && !blind) {
				continue
			}
			candidates, err := c.Input(ctx, env, screening)
			for _, candidate := range candidates {
				found = append(found, candidate.Split(inputs)...)
			}
			if err != nil {
				return found, err
			}
		}
	}
	return found, nil
}

// countCapped notes that the checks of inputs have not tested a creating form in full. failure is probeCapped's.
func (p *Phase) countCapped(failure error) {
	_, refused := errors.AsType[*gate.RefusedError](failure)
	for _, c := range p.target.Checks {
		if c.Input != nil && c.Frugal && failure != nil && !refused {
			p.state.Tallies.Count(c.ID, failure)
		} else if c.Input != nil {
			p.state.Tallies.Count(c.ID, errFewProbes)
		}
	}
}
