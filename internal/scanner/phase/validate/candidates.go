package validate

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
)

const (
	maxLeads = 200
	// replayAttempts keeps one dropped connection or stray reply from costing a finding.
	replayAttempts = 2
)

// Propose adds candidates that an agent found, but for those that are findings already.
func (p *Phase) Propose(candidates []check.Candidate) {
	proved := p.provedIdentities()
	p.found.Candidates.Add(slices.DeleteFunc(candidates, func(c check.Candidate) bool { return proved[p.asShown(c.Identity)] }))
}

// PendingCandidates gives a unit for each candidate and each proposal.
func (p *Phase) PendingCandidates() []phase.Unit {
	var units []phase.Unit
	for _, key := range p.found.Candidates.Keys(p.target.Checks) {
		units = append(units, p.candidateUnit(key))
	}
	return append(units, p.pendingProposals()...)
}

func (p *Phase) candidateUnit(key string) phase.Unit {
	candidate := p.found.Candidates[key]
	u := p.target.Users.Of(candidate.As())
	giveUp := func(reason error) {
		p.found.Tallies.Count(candidate.Identity.Check, reason)
		p.state.Undecided = append(p.state.Undecided, p.asShown(candidate.Identity))
		p.decide(key, nil, p.leadOf(candidate, "The proof could not be replayed: "+phase.Explain(reason)+"."))
	}
	continued := p.isContinued(p.asShown(candidate.Identity))
	run := func(ctx context.Context) (func(), error) {
		if continued {
			return func() { p.decide(key, nil, nil) }, nil
		}
		for attempt := 1; ; attempt++ {
			finding, lead, err := p.validate(ctx, candidate)
			// A short outage may have taken the probe, so a proof that fails gets one more try when the target is up.
			if err == nil && (lead == nil || attempt == replayAttempts || candidate.Tentative) {
				return func() { p.decide(key, finding, lead) }, nil
			} else if err == nil {
				err = u.Gate.CheckHealth(ctx, candidate.URL)
			}
			if stop := phase.Interruption(ctx, err); stop != nil {
				return nil, stop
			}
			if attempt == replayAttempts {
				return func() { giveUp(err) }, nil
			}
		}
	}
	owner, kind, _ := p.target.Checks.Kind(candidate.Proof.Kind, candidate.Proof.Version)
	switch {
	case owner.Needs.Browser:
	case owner.Input != nil:
		run = phase.Repeating(gate.RepeatProbes, run)
	default:
		run = phase.Repeating(gate.RepeatPages, run)
	}
	return phase.Unit{Run: run, GiveUp: giveUp, Exclusive: kind.Exclusive, UsesBrowser: owner.Needs.Browser, UsesToken: candidate.UsesToken()}
}

// isContinued reports whether an earlier finding has this flaw under another check's id. Its
// retest then stands for the candidate, so that it keeps its triage and its place in baselines.
func (p *Phase) isContinued(id check.Identity) bool {
	continues := p.target.Checks.ByID(id.Check).Continues
	return continues != nil && slices.ContainsFunc(p.earlier, func(e earlierFinding) bool {
		id.Check = e.identity.Check
		return e.identity == id && e.stored != nil && continues(e.identity.Check, e.stored.Claim())
	})
}

// validate tries the candidate's claims until one holds, each as the user who made it. Failing that it gives the first error or lead.
func (p *Phase) validate(ctx context.Context, candidate check.Candidate) (_ *outcome.Finding, lead *outcome.Lead, failure error) {
	for _, each := range append([]check.Candidate{candidate}, candidate.Fallbacks()...) {
		u := p.target.Users.Of(each.As())
		finding, next, err := p.prover(u, u.Sender, each.Identity.Origin).Validate(ctx, each)
		if finding != nil || phase.Interruption(ctx, err) != nil {
			return finding, nil, err
		}
		lead, failure = cmp.Or(lead, next), cmp.Or(failure, err)
	}
	return nil, lead, failure
}

// decide replaces a candidate with its finding or its lead.
func (p *Phase) decide(key string, finding *outcome.Finding, lead *outcome.Lead) {
	delete(p.found.Candidates, key)
	p.state.Replayed++
	if finding != nil {
		p.addFinding(*finding)
	} else if lead != nil && len(p.state.Leads) < maxLeads {
		p.state.Leads = append(p.state.Leads, *lead)
	}
}

func (p *Phase) addFinding(finding outcome.Finding) {
	id := identityOf(finding)
	// Routes that differ only in a secret are one.
	if slices.ContainsFunc(p.state.Findings, func(f outcome.Finding) bool { return identityOf(f) == id }) {
		return
	}
	if earlier, keeps := check.Find(p.earlier, func(e earlierFinding) bool { return e.keepsKey && e.identity == id }); keeps {
		finding.Fingerprint = earlier.key
	}
	finding.OnTarget = finding.Origin == p.target.Gate.Scope().Origins()[0]
	finding.ModelAdvice = p.advice(finding.Check)
	p.state.Findings = append(p.state.Findings, finding)
	p.state.Leads = slices.DeleteFunc(p.state.Leads, func(lead outcome.Lead) bool {
		page := check.Page(lead.URL)
		return lead.Check == finding.Check && lead.Method == finding.Method && lead.Parameter == finding.Input.Name &&
			page.Origin() == finding.Origin && page.Route == finding.Route
	})
}

func (p *Phase) leadOf(candidate check.Candidate, reason string) *outcome.Lead {
	lead, redactor := candidate.Lead(reason), p.target.Gate.Redactor()
	lead.URL, lead.Parameter = redactor.Text(lead.URL), redactor.Name(lead.Parameter)
	return &lead
}

func (p *Phase) provedIdentities() map[check.Identity]bool {
	proved := make(map[check.Identity]bool, len(p.state.Findings))
	for _, f := range p.state.Findings {
		proved[identityOf(f)] = true
	}
	return proved
}

func identityOf(f outcome.Finding) check.Identity {
	return check.Identity{Origin: f.Origin, Check: f.Check, Method: f.Method, Route: f.Route, Input: f.Input}
}

// Suspected lists the checks that have candidates, gravest first.
func (p *Phase) Suspected() (checkIDs []string) {
	for _, key := range p.found.Candidates.Keys(p.target.Checks) {
		if id := p.found.Candidates[key].Identity.Check; !slices.Contains(checkIDs, id) {
			checkIDs = append(checkIDs, id)
		}
	}
	return checkIDs
}

// Leads lists the candidates whose proofs did not hold.
func (p *Phase) Leads() []outcome.Lead { return slices.Clone(p.state.Leads) }
