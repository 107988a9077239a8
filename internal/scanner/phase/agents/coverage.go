package agents

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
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
