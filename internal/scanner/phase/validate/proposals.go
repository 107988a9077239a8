package validate

import (
	"context"
	"maps"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/phase"
)

// ProposeUnvouched adds deviations that need confirmation. They are kept apart from the candidates, so that none can become a finding.
func (p *Phase) ProposeUnvouched(proposals []check.Proposal) {
	for _, proposal := range proposals {
		if p.state.Proposals == nil {
			p.state.Proposals = map[string]check.Proposal{}
		}
		p.state.Proposals[proposal.Rule.ID()] = proposal
	}
}

func (p *Phase) pendingProposals() (units []phase.Unit) {
	for _, id := range slices.Sorted(maps.Keys(p.state.Proposals)) {
		proposal := p.state.Proposals[id]
		giveUp := func(reason error) {
			p.decideProposal(id, nil, p.leadOf(proposal.Candidate, "The proof could not be replayed: "+phase.Explain(reason)+"."))
		}
		units = append(units, phase.Unit{Exclusive: true, UsesToken: proposal.Candidate.UsesToken(), GiveUp: giveUp,
			Run: func(ctx context.Context) (func(), error) {
				finding, lead, err := p.validate(ctx, proposal.Candidate)
				if stop := phase.Interruption(ctx, err); stop != nil {
					return nil, stop
				} else if err != nil {
					return func() { giveUp(err) }, nil
				}
				return func() { p.decideProposal(id, finding, lead) }, nil
			}})
	}
	return units
}

func (p *Phase) decideProposal(id string, finding *outcome.Finding, lead *outcome.Lead) {
	proposal := p.state.Proposals[id]
	delete(p.state.Proposals, id)
	p.state.Replayed++
	if finding != nil {
		finding.OnTarget = finding.Origin == p.target.Gate.Scope().Origins()[0]
		p.state.Unconfirmed = slices.DeleteFunc(p.state.Unconfirmed, func(u outcome.Unconfirmed) bool { return u.Rule.ID() == id })
		p.state.Unconfirmed = append(p.state.Unconfirmed, outcome.Unconfirmed{Rule: proposal.Rule, Reason: proposal.Reason, Finding: *finding})
	} else if lead != nil && len(p.state.Leads) < maxLeads {
		p.state.Leads = append(p.state.Leads, *lead)
	}
}

// Unconfirmed lists the replayed deviations that await a user, but for those whose flaw is a finding anyway.
func (p *Phase) Unconfirmed() []outcome.Unconfirmed {
	proved := p.provedIdentities()
	return slices.DeleteFunc(slices.Clone(p.state.Unconfirmed), func(u outcome.Unconfirmed) bool { return proved[identityOf(u.Finding)] })
}

// FindingOfRule gives the finding that a rule's test led to, in this scan or an earlier one. suspected may be nil.
func (p *Phase) FindingOfRule(id string, suspected *check.Identity) (outcome.Finding, bool) {
	return check.Find(p.state.Findings, func(f outcome.Finding) bool {
		return f.Rule != nil && (f.Rule.ID == id || suspected != nil && identityOf(f) == p.asShown(*suspected))
	})
}
