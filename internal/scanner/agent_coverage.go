package scanner

import (
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/checks/logic"
)

func (s *Scan) agentCoverage() outcome.Agents {
	agents := outcome.Agents{Status: outcome.AgentsFinished, Runs: s.team.Runs()}
	stopped := slices.IndexFunc(agents.Runs, func(r outcome.AgentRun) bool { return r.Status == outcome.AgentsStopped })
	switch {
	case s.noAgents != "" && len(agents.Runs) == 0:
		agents.Status, agents.Reason = outcome.AgentsOff, s.noAgents
	case s.noAgents != "":
		agents.Status, agents.Reason = outcome.AgentsStopped, s.noAgents
	case stopped >= 0:
		agents.Status, agents.Reason = outcome.AgentsStopped, fmt.Sprintf("The %s agent stopped early. %s", agents.Runs[stopped].Name, agents.Runs[stopped].Reason)
	case s.state.Finished < len(spec.Phases):
		agents.Status = outcome.AgentsRunning
	}
	return agents
}

// agentWarnings leave the scan complete, since every built-in check runs without agents.
func agentWarnings(agents outcome.Agents) []outcome.Warning {
	if agents.Status != outcome.AgentsStopped {
		return nil
	}
	return []outcome.Warning{{Code: "agents_stopped", Message: "The agents did not finish their work.", Remedy: agents.Reason}}
}

// logicClass counts rules, since nothing else says what business logic there is to test.
func (s *Scan) logicClass() outcome.Class {
	class := outcome.Class{Name: logic.Class, Status: outcome.Skipped}
	switch rules, untested := len(s.plan.Rules), len(s.untestedRules()); {
	case s.noAgents != "" && untested == rules:
		class.Reason = "It needs agents, which were off. " + s.noAgents
	case rules == 0:
		class.Reason = `It tests the rules that the instructions state, such as "a coupon works once": give some.`
	case untested == rules:
		class.Reason = "No agent put any of the rules to the test."
	case untested > 0:
		class.Status, class.Reason = outcome.Partial, fmt.Sprintf("Of the %d rules, %d were not put to the test.", rules, untested)
	case s.state.Finished < len(spec.Phases):
		class.Status, class.Reason = outcome.Partial, "The scan did not run to its end."
	default:
		class.Status = outcome.Tested
	}
	return class
}

func (s *Scan) untestedRules() []string {
	return slices.DeleteFunc(slices.Clone(s.plan.Rules), s.team.Tested)
}

// agentsRead reports whether a model has been shown the instructions.
func (s *Scan) agentsRead() bool {
	return slices.ContainsFunc(s.team.Runs(), func(r outcome.AgentRun) bool { return r.Calls > 0 && r.Name != string(agent.Adviser) })
}
