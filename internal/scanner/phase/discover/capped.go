package discover

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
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

// cappedResult is how far a creating form was tested.
type cappedResult struct {
	// probed has the checks that have run on each input.
	probed  map[endpoint.Input][]string
	failure error
	// refusesRepeats is set when the form took a new value, although not its working request a second time.
	refusesRepeats bool
}

// probeCapped tests the inputs of a form that creates a record with each request. Its text fields
// are probed together, and only by the checks that can do so in a request or two.
func (p *Phase) probeCapped(ctx context.Context, env check.Env, r *taskResult) {
	t := r.visit.Claim.Template
	r.capped = &cappedResult{probed: map[endpoint.Input][]string{}}
	var texts, others []endpoint.Input
	for _, in := range t.Inputs {
		switch value := t.Value(in); {
		case isMarker(value, env.Marker):
			texts = append(texts, in)
		case !in.IsName() && in.In != endpoint.Path && value != "" && value != t.Label:
			others = append(others, in)
		}
	}
	blind := len(p.capped) <= fewForms && !p.isRepeatedStep(t)
	err := p.probeTogether(ctx, env, r, texts, blind)
	for _, in := range others[:min(len(others), mostSingleInputs)] {
		if err == nil && blind {
			err = p.probeTogether(ctx, env, r, []endpoint.Input{in}, false)
		}
	}
	var judgeErr error
	if !r.capped.refusesRepeats {
		r.judged, judgeErr = judgeBaseline(ctx, env, r.visit.Route, r.visit.Reply)
	}
	// No record is spent on the working request after the probes.
	r.capped.failure = cmp.Or(err, judgeErr, env.User.Gate.CheckHealth(ctx, t.URL))
}

// withUniqueValues mends the working request of a form that took it in the crawl, and now refuses it as a duplicate.
func withUniqueValues(ctx context.Context, env check.Env, route crawl.Route, visit *check.Visit) (*check.Visit, error) {
	unique, was, now := route.Unique(env.Marker), route.Baseline.Status, visit.Reply.Status
	if was >= http.StatusBadRequest || now == was || now >= http.StatusInternalServerError || unique.Body == route.Body {
		return visit, nil
	}
	again, err := check.Fetch(ctx, env, unique)
	if check.IsFatal(ctx, err) || err == nil && again.Reply.Status == was {
		return again, err
	}
	return visit, nil
}

// isRepeatedStep reports whether t is sent again for each probe of a later step, which then needs its records.
func (p *Phase) isRepeatedStep(t endpoint.Template) bool {
	isIt := func(step endpoint.Template) bool { return step.URL == t.URL && step.Body == t.Body }
	return slices.ContainsFunc(p.surface.Routes, func(r crawl.Route) bool {
		return r.NotTested == "" && r.Wizard != nil && r.Wizard.OneTime && slices.ContainsFunc(r.Wizard.Steps, isIt)
	})
}

// probesCapped reports whether the scan has a check for the inputs of a creating form.
func (p *Phase) probesCapped() bool {
	return slices.ContainsFunc(p.target.Checks, func(c check.Check) bool { return c.Frugal && p.target.UnmetNeed(c) == "" })
}

// probeTogether leaves out, unless blind, the checks that send probes whatever the screening showed.
func (p *Phase) probeTogether(ctx context.Context, env check.Env, r *taskResult, inputs []endpoint.Input, blind bool) error {
	if len(inputs) == 0 || !p.probesCapped() {
		return nil
	}
	screening, err := check.ScreenCapped(ctx, env, r.visit, inputs...)
	if err != nil {
		return err
	}
	r.capped.refusesRepeats = r.capped.refusesRepeats || refusesRepeats(r.visit.Route, screening)
	// Those that read the screening's own probe come first, since they cost nothing unless there is a flaw.
	for _, quotes := range []bool{true, false} {
		for _, c := range p.target.Checks {
			if !c.Frugal || c.Quotes != quotes || p.target.UnmetNeed(c) != "" || (!quotes && !blind) {
				continue
			}
			candidates, err := c.Input(ctx, env, screening)
			for _, candidate := range candidates {
				r.found = append(r.found, candidate.Split(inputs)...)
			}
			if _, skipped := errors.AsType[check.Skipped](err); skipped {
				continue
			} else if err != nil {
				return err
			}
			for _, in := range inputs {
				r.capped.probed[in] = append(r.capped.probed[in], c.ID)
			}
		}
	}
	return nil
}

// recordCapped notes that the checks of inputs have not tested a creating form in full.
func (p *Phase) recordCapped(route int, r *taskResult) {
	failure := r.capped.failure
	isLimited := errors.Is(failure, gate.ErrThrottled) &&
		RefusalByStatus(p.surface.Routes[route], p.surface.Routes[route].Baseline.Status) == nil
	if _, refused := errors.AsType[*gate.RefusedError](failure); refused || failure == nil || isLimited {
		failure = errFewProbes
	}
	for _, c := range p.target.Checks {
		if c.Frugal {
			p.state.Tallies.Count(c.ID, failure)
		}
	}
	gap := gapOf(failure)
	switch {
	case isLimited:
		gap = floodLimit
	case r.judged.refusal != nil:
		gap = *r.judged.refusal
	case r.judged.unconfirmed && !gap.Incomplete:
		gap = unconfirmed
	}
	p.setGaps(route, wholeRoute, []Gap{gap})
	for n, in := range p.surface.Routes[route].Inputs {
		if checks := r.capped.probed[in]; len(checks) > 0 && gap.Status == outcome.InputHeld {
			p.setGaps(route, n, []Gap{{Status: outcome.InputTested, Checks: checks}})
		}
	}
}
