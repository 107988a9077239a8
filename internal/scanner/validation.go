package scanner

import (
	"context"
	"maps"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks"
)

const (
	maxLeads = 200
	// replayAttempts keeps one dropped connection from costing a finding.
	replayAttempts = 2
)

// candidateKeys orders the candidates as their checks are, gravest first.
func (s *Scan) candidateKeys() []string {
	rank := func(key string) int {
		return slices.IndexFunc(s.checks, func(c check.Check) bool { return c.ID == s.state.Candidates[key].Identity.Check })
	}
	keys := slices.Sorted(maps.Keys(s.state.Candidates))
	slices.SortStableFunc(keys, func(a, b string) int { return rank(a) - rank(b) })
	return keys
}

// pendingProofs puts the scan's own candidates before the recalled findings,
// most of which they settle.
func (s *Scan) pendingProofs() []unit {
	if len(s.state.Candidates) > 0 {
		return s.pendingCandidates()
	}
	return s.pendingRetests()
}

func (s *Scan) pendingCandidates() []unit {
	var units []unit
	for _, key := range s.candidateKeys() {
		candidate := s.state.Candidates[key]
		owner, kind, _ := checks.Kind(candidate.Proof.Kind, candidate.Proof.Version)
		u := s.userOf(candidate.As())
		giveUp := func(reason error) {
			s.count(candidate.Identity.Check, reason)
			s.state.Undecided = append(s.state.Undecided, candidate.Identity)
			s.decide(key, nil, s.leadOf(candidate, "The proof could not be replayed: "+explain(reason)+"."))
		}
		units = append(units, unit{alone: kind.Alone, usesBrowser: owner.Needs.Browser, usesToken: candidate.UsesToken(), giveUp: giveUp, run: func(ctx context.Context) (func(), error) {
			for attempt := 1; ; attempt++ {
				finding, lead, err := s.prover(u, u.sender, candidate.Identity.Origin).Validate(ctx, candidate)
				if err == nil {
					return func() { s.decide(key, finding, lead) }, nil
				}
				if stop := interruption(ctx, err); stop != nil {
					return nil, stop
				}
				if attempt == replayAttempts {
					return func() { giveUp(err) }, nil
				}
			}
		}})
	}
	return units
}

// decide replaces a candidate with its finding or its lead.
func (s *Scan) decide(key string, finding *outcome.Finding, lead *outcome.Lead) {
	// A proof that was held is worth a lead, as the flaw is in one of the inputs.
	refuted := s.state.Candidates[key].Tentative && lead != nil && !strings.Contains(lead.Reason, "not sent")
	delete(s.state.Candidates, key)
	s.state.Replayed++
	if finding != nil {
		s.addFinding(*finding)
	} else if len(s.state.Leads) < maxLeads && !refuted {
		s.state.Leads = append(s.state.Leads, *lead)
	}
}

func (s *Scan) addFinding(finding outcome.Finding) {
	finding.OnTarget = finding.Origin == s.gate.Scope().Origins()[0]
	finding.ModelAdvice = s.team.Advice(finding.Check)
	s.state.Findings = append(s.state.Findings, finding)
	s.state.Leads = slices.DeleteFunc(s.state.Leads, func(lead outcome.Lead) bool {
		page := check.Page(lead.URL)
		return lead.Check == finding.Check && lead.Method == finding.Method && lead.Parameter == finding.Input.Name &&
			page.Origin() == finding.Origin && page.Route == finding.Route
	})
}

func (s *Scan) leadOf(candidate check.Candidate, reason string) *outcome.Lead {
	lead, redactor := candidate.Lead(reason), s.gate.Redactor()
	lead.URL, lead.Parameter = redactor.Text(lead.URL), redactor.Secrets(lead.Parameter)
	return &lead
}

func (s *Scan) finishValidation(budgetSpent bool) {
	if !budgetSpent {
		return
	}
	if len(s.state.Candidates) > 0 {
		s.warn(budgetWarning("The budget was spent before every suspected flaw had been proved; the rest are listed as leads."))
	} else {
		s.warn(budgetWarning("The budget was spent before every earlier finding had been tested again."))
	}
	s.abandonRetests(outOfBudget)
	for _, key := range s.candidateKeys() {
		s.decide(key, nil, s.leadOf(s.state.Candidates[key], "The budget was spent before the proof could be replayed."))
	}
}
