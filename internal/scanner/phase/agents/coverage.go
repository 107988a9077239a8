package agents

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/checks/logic"
)

// Coverage says how far the agents got.
func (a *Agents) Coverage() outcome.Agents {
	agents := outcome.Agents{Status: outcome.AgentsFinished, Runs: a.team.Runs()}
	stopped := slices.IndexFunc(agents.Runs, func(r outcome.AgentRun) bool { return r.Status == outcome.AgentsStopped })
	switch {
	case a.off != "" && len(agents.Runs) == 0:
		agents.Status, agents.Reason = outcome.AgentsOff, a.off
	case a.off != "":
		agents.Status, agents.Reason = outcome.AgentsStopped, a.off
	case stopped >= 0:
		agents.Status, agents.Reason = outcome.AgentsStopped, fmt.Sprintf("The %s agent stopped early. %s",
			agents.Runs[stopped].Name, agents.Runs[stopped].Reason)
	case a.status.Finished < len(spec.Phases):
		agents.Status = outcome.AgentsRunning
	}
	return agents
}

// Warnings leave the scan complete, since every built-in check runs without agents.
func Warnings(agents outcome.Agents) []outcome.Warning {
	if agents.Status != outcome.AgentsStopped {
		return nil
	}
	return []outcome.Warning{{Code: "agents_stopped", Message: "The agents did not finish their work.", Remedy: agents.Reason}}
}

// LogicClass counts rules, since nothing else says what business logic there is to test.
func (a *Agents) LogicClass() outcome.Class {
	class := outcome.Class{Name: logic.Class, Status: outcome.Skipped}
	switch rules, untested := len(a.target.Plan.Rules), len(a.UntestedRules()); {
	case a.off != "" && untested == rules:
		class.Reason = "It needs agents, which were off. " + a.off
	case rules == 0:
		class.Reason = `It tests the rules that the instructions state, such as "a coupon works once": give some.`
	case untested == rules:
		class.Reason = "No agent put any of the rules to the test."
	case untested > 0:
		class.Status, class.Reason = outcome.Partial, fmt.Sprintf("Of the %d rules, %d were not put to the test.", rules, untested)
	case a.status.Finished < len(spec.Phases):
		class.Status, class.Reason = outcome.Partial, "The scan did not run to its end."
	default:
		class.Status = outcome.Tested
	}
	return class
}

// UntestedRules lists the rules of the instructions that no agent has put to the test.
func (a *Agents) UntestedRules() []string {
	return slices.DeleteFunc(slices.Clone(a.target.Plan.Rules), a.team.Tested)
}

// readInstructions reports whether a model has been shown the instructions.
func (a *Agents) readInstructions() bool {
	return slices.ContainsFunc(a.team.Runs(), func(r outcome.AgentRun) bool { return r.Calls > 0 && r.Name != string(agent.Adviser) })
}

// Leads lists what the agents suspected and could not put as a proof.
func (a *Agents) Leads() []outcome.Lead { return a.team.Leads() }

// Usage is what the model has cost.
func (a *Agents) Usage() outcome.ModelUsage { return a.team.Usage() }

// Unread reports whether no model has read the instructions or ever will, and why.
func (a *Agents) Unread() (reason string, unread bool) {
	return cmp.Or(a.off, a.Coverage().Reason), (!a.On() || a.status.Over()) && !a.readInstructions()
}
