package scanner

import (
	"context"
	"errors"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// The caps on records by the end of each part of a scan. Every part keeps a share, so that a flaw which is found can be proved.
var (
	crawlCaps     = gate.Caps{PerForm: 4, InAll: 30}
	discoveryCaps = gate.Caps{PerForm: 11, InAll: 55}
	agentCaps     = gate.Caps{PerForm: 13, InAll: 65}
	storedCaps    = gate.Caps{PerForm: 15, InAll: 78}
	wholeCaps     = gate.Caps{PerForm: gate.MaxRecordsPerForm, InAll: gate.MaxRecords}
)

const (
	// fewForms is how many creating forms the caps leave room to probe blindly. Of more, each gets only what its replies call for.
	fewForms = 5
	// mostSingleInputs bounds the inputs of a creating form, besides its text fields, that get a request each.
	mostSingleInputs = 2
)

// errFewProbes is how a check ends on the inputs of a creating form, unless it finds its flaw.
var errFewProbes = &gate.RefusedError{Rule: gate.RuleWrites, Reason: "a form that creates records gets few probes, unless allow_writes names it"}

// probeCapped tests the inputs of a form that creates a record with each request. Its text fields
// are probed together, and only by the checks that can do so in a request or two.
func (s *Scan) probeCapped(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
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
	blind := len(s.capped) <= fewForms
	found, err := s.probeTogether(ctx, env, visit, texts, blind)
	for _, in := range others[:min(len(others), mostSingleInputs)] {
		if err != nil || !blind {
			break
		}
		var more []check.Candidate
		more, err = s.probeTogether(ctx, env, visit, []endpoint.Input{in}, false)
		found = append(found, more...)
	}
	return found, err
}

// probeTogether leaves out, unless blind, the checks that send probes whatever the screening showed.
func (s *Scan) probeTogether(ctx context.Context, env check.Env, visit *check.Visit, inputs []endpoint.Input, blind bool) ([]check.Candidate, error) {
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
		for _, c := range s.checks {
			if !c.Frugal || c.Quotes != quotes || s.unmetNeed(c) != "" || (!quotes && !blind) {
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
func (s *Scan) countCapped(failure error) {
	_, refused := errors.AsType[*gate.RefusedError](failure)
	for _, c := range s.checks {
		if c.Input != nil && c.Frugal && failure != nil && !refused {
			s.count(c.ID, failure)
		} else if c.Input != nil {
			s.count(c.ID, errFewProbes)
		}
	}
}
