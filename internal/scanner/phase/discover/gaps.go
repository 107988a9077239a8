package discover

import (
	"errors"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/health"
	"assay/internal/scanner/phase"
)

// Gap says why an input was not tested. Its texts are whole sentences that hold nothing of a reply.
type Gap struct {
	Status outcome.InputStatus `json:"status"`
	Reason string              `json:"reason,omitempty"`
	Remedy string              `json:"remedy,omitempty"`
	// Checks are those that it holds for; none means all. Of an input's gaps, the first that holds counts.
	Checks []string `json:"checks,omitempty"`
	// Incomplete is set when it makes the scan incomplete.
	Incomplete bool `json:"incomplete,omitempty"`
}

// HoldsFor reports whether the gap bears on a check.
func (g Gap) HoldsFor(checkID string) bool {
	return len(g.Checks) == 0 || slices.Contains(g.Checks, checkID)
}

// The remedies that several gaps share.
const (
	RemedyAllowWrites = "Name the routes that may be written to in allow_writes (--allow-write)."
	remedyValues      = "Give values that the application accepts as test data in instructions, or as examples in api_description; " +
		"or put the route in scope.exclude."
	RemedyTarget = "Check that the target is the application itself, and that the route is deployed there."
)

// notStarted is the gap of an input whose task has not ended. Only a spent budget closes the phase with such inputs.
func (p *Phase) notStarted() Gap {
	gap := Gap{Status: outcome.InputNotReached, Reason: "The scan did not get to the input, or did not finish with it.", Incomplete: true}
	if p.status.Finished > slices.Index(spec.Phases, spec.Discovery) {
		gap.Remedy = phase.BudgetWarning("").Remedy
	}
	return gap
}

// gapOf gives the gap that a check's error leaves.
func gapOf(err error, checkIDs ...string) Gap {
	gap := Gap{
		Status: outcome.InputNotReached, Checks: checkIDs, Incomplete: true,
		Reason: "Its probes could not be finished: " + phase.Explain(err) + ".", Remedy: phase.SteadyRemedy,
	}
	skipped, wasSkipped := errors.AsType[check.Skipped](err)
	switch refusal, refused := errors.AsType[*gate.RefusedError](err); {
	case wasSkipped:
		gap.Reason, gap.Remedy, gap.Incomplete = string(skipped), "", false
	case refused && refusal.Rule != gate.RuleAddress:
		gap.Status, gap.Reason, gap.Remedy, gap.Incomplete = outcome.InputHeld, "Probes were held: "+refusal.Reason+".", "", false
		if refusal.AllowWrite != "" || errors.Is(err, errFewProbes) {
			gap.Remedy = RemedyAllowWrites
		}
	case errors.Is(err, gate.ErrThrottled):
		gap = throttled
		gap.Checks = checkIDs
	case errors.Is(err, health.ErrAway):
		gap.Reason = "The target had stopped answering as the application."
	}
	return gap
}

// gapsOf lists what the checks of one input left untested. A check that suspects a flaw has tested it, whatever else happened.
func gapsOf(checks []check.Check, failures []error, found []check.Candidate, refusal *Gap) []Gap {
	var gaps []Gap
	for i, err := range failures {
		if err == nil {
			continue
		}
		gap := gapOf(err, checks[i].ID)
		if known := slices.IndexFunc(gaps, func(g Gap) bool { return g.Reason == gap.Reason }); known >= 0 {
			gaps[known].Checks = append(gaps[known].Checks, checks[i].ID)
		} else {
			gaps = append(gaps, gap)
		}
	}
	if refusal != nil {
		gaps = []Gap{*refusal}
	}
	if len(gaps) == 0 || len(found) == 0 {
		return gaps
	}
	suspected := Gap{Status: outcome.InputTested}
	for _, candidate := range found {
		suspected.Checks = append(suspected.Checks, candidate.Identity.Check)
	}
	return append([]Gap{suspected}, gaps...)
}

func inputKey(route, input int) string { return fmt.Sprint(route, " ", input) }

func (p *Phase) setGaps(route, input int, gaps []Gap) {
	if delete(p.state.Gaps, inputKey(route, input)); len(gaps) > 0 {
		p.state.Gaps[inputKey(route, input)] = gaps
	}
}

// GapsOf says what is untested of an input, given its index and that of its route. The route must be one that gets probes.
func (p *Phase) GapsOf(route, input int) []Gap {
	key := inputKey(route, input)
	if p.capped[route] {
		key = inputKey(route, wholeRoute)
	}
	if index, planned := p.taskIndex[key]; !planned || !p.state.TasksDone.has(index) {
		return []Gap{p.notStarted()}
	}
	gaps := slices.Concat(p.state.Gaps[inputKey(route, input)], p.state.Gaps[inputKey(route, wholeRoute)])
	if p.state.Unconfirmed.has(route) && !p.state.Responsive.has(route) {
		gaps = append(gaps, unconfirmed)
	}
	return gaps
}
