package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

// printAgents says whether agents ran. A service of an earlier version does not tell.
func printAgents(out printer, coverage wire.Coverage) {
	agents, usage := coverage.Agents, coverage.ModelUsage
	if agents.Status == "" {
		return
	}
	said := string(agents.Status)
	if agents.Status != outcome.AgentsOff {
		said += fmt.Sprintf(", with %d of %d tokens used in %s of %s", usage.TotalTokens, usage.Budget,
			english.Count(usage.Calls, "call"), usage.Model)
	}
	out.line("Agents:     %s", strings.TrimSpace(said+". "+agents.Reason))
}

// printNotApplied names the instructions together that share a reason.
func printNotApplied(out printer, entries []outcome.NotApplied) {
	for _, group := range lists.GroupBy(entries, func(entry outcome.NotApplied) string { return entry.Reason }) {
		out.prose("Instructions not applied: ", group[0].Reason)
		for _, entry := range group {
			out.prose("  - ", entry.Text)
		}
	}
}

func printPlan(out printer, plan wire.Plan) {
	list := func(title string, items []string) {
		if len(items) > 0 {
			out.heading(title)
		}
		for _, item := range items {
			out.prose("  - ", item)
		}
	}
	list("Limited to", plan.Only)
	list("Focus", plan.Focus)
	list("Test data", lists.Map(plan.TestData, func(datum wire.Datum) string { return datum.Name + ": " + datum.Value }))
	for _, workflow := range plan.Workflows {
		out.heading("Workflow: " + workflow.Name)
		for i, step := range workflow.Steps {
			out.prose(fmt.Sprintf("  %d. ", i+1), step)
		}
	}
	list("Rules", plan.Rules)
	list("Context", plan.Context)
	if len(plan.NotApplied) > 0 {
		out.line("")
		printNotApplied(out, plan.NotApplied)
	}
}

func transcriptCommand(env Env) *cobra.Command {
	return listing[outcome.Turn]{
		use: "transcript SCAN", short: "Show what a scan's agents and their model said and did, oldest first",
		path: "/scans/%s/transcript", item: printTurn,
	}.command(env)
}

// printTurn puts a bar before each line of the text, so that none passes for the head of a turn.
func printTurn(out printer, turn outcome.Turn) {
	out.line("%s", bold(strings.TrimSpace(turn.Agent+": "+turn.Kind+" "+turn.Tool)))
	out.block("  | ", turn.Text)
}
