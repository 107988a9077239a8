package scanner

import (
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/gate"
)

// phaseWork is one phase. Every step begins at its first stage, and passes over those that have no work left.
type phaseWork struct {
	stages []stage
	// finish closes the phase, which a spent budget may have cut short. It is called with the scan locked.
	finish func(budgetSpent bool)
}

// stage is a part of a phase that ends before the next begins.
type stage struct {
	// share is the part of each budget that may be used up by the stage's end.
	share float64
	// caps bound the records that may have been created by then.
	caps gate.Caps
	// pending gives the units that can run now; none when the stage is over. It is called with the scan locked.
	pending func() []unit
	// cutShort is set for a stage that may use up its share without making the scan incomplete.
	cutShort func()
}

// paused is a stage that only makes way for agents, and whose work a later stage takes up.
func paused(share float64, caps gate.Caps, pending func() []unit) stage {
	return stage{share, caps, pending, func() {}}
}

// work leaves discovery something however large the site, and validation a fifth.
// Agents get their turn when the built-in work is done or has had most of the
// phase, and whatever they leave of their share goes back to that work.
func (s *Scan) work(phase spec.Phase) phaseWork {
	var withAgents []stage
	var work phaseWork
	switch phase {
	case spec.Reconnaissance:
		withAgents = []stage{paused(0.26, crawlCaps, s.pendingReconnaissance), s.agentStage(0.34, crawlCaps, agent.Explorer)}
		work = phaseWork{[]stage{{share: 0.4, caps: crawlCaps, pending: s.pendingReconnaissance}}, s.finishReconnaissance}
	case spec.Discovery:
		withAgents = []stage{paused(0.56, discoveryCaps, s.pendingTasks), s.agentStage(0.68, agentCaps, agent.Specialists...)}
		last := stage{share: 0.8, caps: storedCaps, pending: func() []unit { return s.pendingParts(true) }}
		work = phaseWork{[]stage{{share: 0.72, caps: discoveryCaps, pending: s.pendingTasks}, last}, s.finishDiscovery}
	default:
		// A finding does not change once it has appeared, so the adviser comes first.
		withAgents = []stage{
			s.agentStage(0.83, storedCaps, agent.Adviser), paused(1, wholeCaps, s.pendingCandidates), s.agentStage(0.92, wholeCaps, agent.Leads),
		}
		work = phaseWork{[]stage{{share: 1, caps: wholeCaps, pending: s.pendingProofs}}, s.finishValidation}
	}
	if s.noAgents == "" {
		work.stages = append(withAgents, work.stages...)
	}
	return work
}
