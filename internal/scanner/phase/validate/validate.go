// Package validate is a scan's third phase. It replays each candidate's proof,
// which makes it a finding or a lead, and then the proofs of earlier findings.
package validate

import (
	"maps"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/phase/discover"
	"assay/internal/scanner/proof"
)

// State is the phase's part of a checkpoint. Its lists of findings and retests only grow.
type State struct {
	// Replayed counts the candidates that have been decided and removed.
	Replayed int               `json:"replayed"`
	Findings []outcome.Finding `json:"findings"`
	Leads    []outcome.Lead    `json:"leads"`
	// Undecided are the candidates whose proofs could not be replayed.
	Undecided []check.Identity `json:"undecided,omitempty"`
	Retests   []outcome.Retest `json:"retests,omitempty"`
	// Proposals await their replay, by the ids of their rules, and Unconfirmed then a user.
	Proposals   map[string]check.Proposal `json:"proposals,omitempty"`
	Unconfirmed []outcome.Unconfirmed     `json:"deviations,omitempty"`
}

// Phase is validation in progress.
type Phase struct {
	target *phase.Target
	status *phase.Status
	found  *discover.Result
	state  *State
	// advice gives what a model wrote about a check's findings, or nil.
	advice func(checkID string) *outcome.ModelAdvice

	// earlier may still hold keys that have a result; awaited counts the others.
	earlier []earlierFinding
	awaited int
}

// New takes up the phase where state has it.
func New(target *phase.Target, status *phase.Status, found *discover.Result, state *State,
	advice func(checkID string) *outcome.ModelAdvice) *Phase {
	return &Phase{target: target, status: status, found: found, state: state, advice: advice}
}

// Pending puts the scan's own candidates before the recalled findings,
// most of which they settle.
func (p *Phase) Pending() []phase.Unit {
	if len(p.found.Candidates)+len(p.state.Proposals) > 0 {
		return p.PendingCandidates()
	}
	return p.PendingRetests()
}

// Finish turns what a spent budget has left undecided into leads and inconclusive retests.
func (p *Phase) Finish(budgetSpent bool) {
	if !budgetSpent {
		return
	}
	if len(p.found.Candidates)+len(p.state.Proposals) > 0 {
		p.status.Warn(phase.BudgetWarning("The budget was spent before every suspected flaw had been proved; the rest are listed as leads."))
	} else {
		p.status.Warn(phase.BudgetWarning("The budget was spent before every earlier finding had been tested again."))
	}
	p.abandonRetests(outOfBudget)
	const unreplayed = "The budget was spent before the proof could be replayed."
	for _, key := range p.found.Candidates.Keys(p.target.Checks) {
		p.decide(key, nil, p.leadOf(p.found.Candidates[key], unreplayed))
	}
	for _, id := range slices.Sorted(maps.Keys(p.state.Proposals)) {
		p.decideProposal(id, nil, p.leadOf(p.state.Proposals[id].Candidate, unreplayed))
	}
}

// CountProofs counts candidates and earlier findings alike.
func (p *Phase) CountProofs() (replayed, total int) {
	replayed = p.state.Replayed + len(p.state.Retests)
	return replayed, replayed + len(p.found.Candidates) + len(p.state.Proposals) + p.awaited
}

// prover gathers what the scan knows of an origin. None of that changes during validation.
func (p *Phase) prover(u *phase.User, sender gate.Sender, origin string) proof.Prover {
	state := u.LoginState()
	prover := proof.Prover{
		Checks: p.target.Checks, Sender: sender, Env: p.target.CheckEnv(u), Redactor: p.target.Gate.Redactor(), Sealer: p.target.Sealer,
		SiteState:   check.SiteState{LoginCheck: monitor.SessionCheck{URL: state.CheckURL, LoggedIn: state.LoggedIn}},
		Credentials: u.Keeper != nil, LoginLost: state.Lost, Firewall: p.found.Firewall.BlocksNearlyAll(),
	}
	if state.AnonymousBody != 0 {
		// A later scan cannot use a session check that differs only in its content.
		prover.SiteState.LoginCheck = monitor.SessionCheck{}
	}
	prover.SiteState.ReferencePages, prover.Sections = p.found.PagesOf(origin), p.found.PagesOf
	return prover
}
