package scanner

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
)

// Coverage says what has been tested so far, what has not, and why. Its lists
// are never nil.
func (s *Scan) Coverage() outcome.Coverage {
	s.mu.Lock()
	defer s.mu.Unlock()
	ledger, limits, agents := s.gate.Ledger(), s.limitingWarnings(), s.agentCoverage()
	coverage := outcome.Coverage{
		Requests: ledger.Requests, Marker: s.marker, Writes: writesOf(ledger), Blocked: ledger.Blocked,
		Records: s.records.Account(ledger), WouldSend: ledger.WouldSend,
		Matrix: slices.Clone(s.state.Matrix), Identities: s.identityCoverage(), Descriptions: slices.Clone(s.state.Descriptions),
		Leads:  append([]outcome.Lead{}, slices.Concat(s.state.Leads, s.team.Leads())...),
		Agents: agents, ModelUsage: s.team.Usage(), NotApplied: s.notApplied(),
		Warnings: append([]outcome.Warning{}, slices.Concat(s.configurationWarnings(), limits, s.failedCheckWarnings(), agentWarnings(agents))...),
	}
	heldRoutes := s.countHeld()
	for _, c := range s.checks {
		class := s.classOf(c, limits, heldRoutes)
		switch i := slices.IndexFunc(coverage.Classes, isNamed(c.Class)); {
		case i < 0:
			coverage.Classes = append(coverage.Classes, class)
		case coverage.Classes[i].Status != class.Status:
			coverage.Classes[i] = outcome.Class{Name: c.Class, Status: outcome.Partial, Reason: cmp.Or(coverage.Classes[i].Reason, class.Reason)}
		}
	}
	return coverage
}

func isNamed(name string) func(outcome.Class) bool {
	return func(class outcome.Class) bool { return class.Name == name }
}

// classOf says how far one check got, given the warnings that limit every check.
func (s *Scan) classOf(c check.Check, limits []outcome.Warning, heldRoutes held) outcome.Class {
	if c.Proposed {
		return s.logicClass()
	}
	t := s.state.Tallies[c.ID]
	limit := slices.IndexFunc(limits, func(w outcome.Warning) bool { return w.Incomplete })
	class := outcome.Class{Name: c.Class, Status: outcome.Partial}
	switch {
	case s.unmetNeed(c) != "":
		class.Reason = s.unmetNeed(c)
	case t.Failed > 0:
		class.Reason = fmt.Sprintf("%d of its tests failed: %s.", t.Failed, t.Failure)
		return class
	case s.state.Finished < len(spec.Phases):
		class.Reason = "The scan did not run to its end."
	case heldRoutes.reasonFor(c) != "" && limit < 0:
		class.Reason = heldRoutes.reasonFor(c)
		return class
	case t.Ran == 0 && t.Refused == 0 && t.Skip != "":
		class.Reason = t.Skip
	case limit >= 0:
		class.Reason = limits[limit].Message
	case t.Refused > 0:
		class.Reason = fmt.Sprintf("%d of its tests were not sent in full: %s.", t.Refused, t.Refusal)
		return class
	case t.Ran == 0:
		class.Reason = "The crawl found nothing that it applies to."
	default:
		class.Status = outcome.Tested
	}
	if t.Ran == 0 {
		class.Status = outcome.Skipped
	}
	return class
}
