package scanner

import (
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
)

// The caps on records by the end of each part of a scan. Every part keeps a share, so that a flaw which is found can be proved.
var (
	crawlCaps     = gate.Caps{PerForm: 4, InAll: 30}
	discoveryCaps = gate.Caps{PerForm: 11, InAll: 55}
	agentCaps     = gate.Caps{PerForm: 15, InAll: 70}
	storedCaps    = gate.Caps{PerForm: 15, InAll: 78}
	wholeCaps     = gate.Caps{PerForm: gate.MaxRecordsPerForm, InAll: gate.MaxRecords}
)

// work divides the budgets between the stages. It leaves discovery something however large
// the site, and validation up to a fifth. Agents get their turn when the built-in work is done or
// has had most of the phase, and whatever they leave of their share goes back to that work.
func (s *Scan) work(name spec.Phase) phase.Work {
	var work phase.Work
	var first, withAgents []phase.Stage
	switch name {
	case spec.Reconnaissance:
		withAgents = []phase.Stage{
			beforeAgents(0.26, crawlCaps, s.recon.Pending),
			s.agents.Stage(0.34, crawlCaps, agent.Explorer),
		}
		work.Stages = []phase.Stage{{Share: 0.4, Extension: s.extension(0.6, s.costAfterCrawl), Caps: crawlCaps, Pending: s.recon.Pending}}
		work.Finish = func(budgetSpent bool) {
			s.recon.Finish(budgetSpent)
			s.discovery.Plan()
		}
	case spec.Discovery:
		if s.agents.On() || s.agents.HasTests() {
			first = []phase.Stage{beforeAgents(0.56, discoveryCaps, s.discovery.Pending)}
		}
		if s.agents.HasTests() {
			first = append(first, s.agents.TestStage(0.66, agentCaps))
		}
		withAgents = []phase.Stage{s.agents.Stage(0.68, agentCaps, agent.Specialists...)}
		work.Stages = []phase.Stage{
			{Share: 0.72, Extension: s.extension(0.95, s.costAfterProbes), Caps: discoveryCaps, Pending: s.discovery.Pending,
				CutShort: func() {}},
			{Share: 0.72, Extension: s.extension(0.95, s.costAfterProbes), Caps: discoveryCaps, Pending: s.discovery.PendingStored,
				CutShort: func() {}},
			{Share: 0.8, Extension: s.extension(0.97, s.costOfValidation), Caps: storedCaps, Pending: s.discovery.PendingLast},
			// What the last checks did not need goes back to the others.
			{Share: 0.8, Extension: s.extension(0.97, s.costOfValidation), Caps: storedCaps, Pending: s.discovery.Pending},
			{Share: 0.8, Extension: s.extension(0.97, s.costOfValidation), Caps: storedCaps, Pending: s.discovery.PendingStored},
		}
		work.Finish = s.discovery.Finish
	default:
		// A finding does not change once it has appeared, so the adviser comes first.
		withAgents = []phase.Stage{
			s.agents.Stage(0.83, storedCaps, agent.Adviser),
			beforeAgents(1, wholeCaps, s.validation.PendingCandidates),
			s.agents.Stage(0.92, wholeCaps, agent.Leads),
		}
		work.Stages = []phase.Stage{{Share: 1, Caps: wholeCaps, Pending: s.validation.Pending}}
		work.Finish = s.validation.Finish
	}
	if s.agents.On() {
		first = append(first, withAgents...)
	}
	work.Stages = append(first, work.Stages...)
	return work
}

// beforeAgents is a stage that stops to make way for agents, and whose work a later stage takes up.
func beforeAgents(share float64, caps gate.Caps, pending func() []phase.Unit) phase.Stage {
	return phase.Stage{Share: share, Caps: caps, Pending: pending, CutShort: func() {}}
}
