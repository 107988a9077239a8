package cli

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/portscan"
	"assay/internal/transport/api/wire"
)

func scansCommand(env Env) *cobra.Command {
	return group("scans", "List, read and manage scans",
		listing[wire.Scan]{
			use: "list", short: "List scans, newest first", path: "/scans",
			filters: map[string]string{
				"status": "queued, running, completed, failed or cancelled", "target": "part of the target",
				"mode": "quick, standard or deep", "type": "web, api, network or full", "application": "an application", "project": "a project",
			},
			header: "ID CREATED STATUS MODE CRITICAL HIGH MEDIUM LOW TARGET",
			row: func(s wire.Scan) []string {
				n := s.FindingsCount
				return []string{
					s.ID, moment(s.CreatedAt), state(s.ScanStatus), string(s.Mode),
					fmt.Sprint(n.Critical), fmt.Sprint(n.High), fmt.Sprint(n.Medium), fmt.Sprint(n.Low), s.Target,
				}
			},
		}.command(env),
		apiCommand(env, "show SCAN", "Show a scan", get[wire.ScanDetail]("/scans/%s"), printScan),
		apiCommand(env, "status SCAN", "Show where a scan stands", get[wire.ScanStatus]("/scans/%s/status"), printStatus),
		apiCommand(env, "cancel SCAN", "Cancel a queued or running scan", send[wire.Scan](http.MethodPost, "/scans/%s/cancel", nil),
			func(out printer, s wire.Scan) { printStatus(out, s.ScanStatus) }),
		rescanCommand(env),
		apiCommand(env, "compare BASELINE LATER", "Compare the findings of two scans",
			get[wire.ScanComparison]("/scans/%s/compare/%s"),
			func(out printer, compared wire.ScanComparison) { printComparison(out, compared.Comparison) }),
		deleteCommand(env, "delete SCAN", "Delete a scan that has ended, with its findings", "/scans/%s"),
		apiCommand(env, "coverage SCAN", "Show what a scan tested and what it could not",
			get[wire.Coverage]("/scans/%s/coverage"), printCoverage),
		transcriptCommand(env),
		requestsCommand(env),
		listing[outcome.Endpoint]{
			use: "endpoints SCAN", short: "List the endpoints that a scan found",
			path: "/scans/%s/endpoints", header: "METHOD PATH INPUTS NOT-TESTED SEEN-BY",
			row: func(e outcome.Endpoint) []string {
				inputs := lists.Map(e.Inputs, func(input outcome.Input) string { return input.In + ":" + input.Name })
				if e.Method == portscan.Method {
					e.Path = e.URL + " " + e.Path
				}
				return []string{e.Method, strings.TrimSpace(e.Path + " " + e.Operation), strings.Join(inputs, " "),
					e.NotTested, strings.Join(e.SeenBy, " ")}
			},
		}.command(env))
}

func state(s wire.ScanStatus) string {
	dryRun := either(s.DryRun, " (dry run)", "")
	switch {
	case s.Status == scan.Running:
		return fmt.Sprintf("running %d%%%s", s.Progress, dryRun)
	case s.Status == scan.Completed && !s.Complete && !s.DryRun:
		return "completed with gaps"
	}
	return string(s.Status) + dryRun
}

func printStatus(out printer, s wire.ScanStatus) { out.line("%s: %s", s.ID, state(s)) }

func rescanCommand(env Env) *cobra.Command {
	var overrides scan.Overrides
	var instructions string
	var dryRun bool
	var allow func(*scan.Overrides)
	cmd := apiCommand(env, "rescan SCAN", "Queue a scan with the configuration of an earlier one",
		func(c call) (wire.Scan, error) {
			if c.flags.Changed("instructions") {
				text, err := readInstructions(instructions)
				if err != nil {
					return wire.Scan{}, err
				}
				overrides.Instructions = &text
			}
			allow(&overrides)
			overrides.DryRun = ifGiven(c.flags, "dry-run", &dryRun)
			if env.getenv("ASSAY_URL") == "" {
				env.printer(env.Stderr).line("The scan runs once assay serve has this data folder open.")
			}
			return ask[wire.Scan](c, http.MethodPost, "/scans/%s/rescan", overrides)
		}, func(out printer, s wire.Scan) { printStatus(out, s.ScanStatus) })
	cmd.Flags().StringVar((*string)(&overrides.Mode), "mode", "", "quick, standard or deep")
	cmd.Flags().StringVar(&instructions, "instructions", "", "`TEXT`, or @FILE, in place of the earlier ones")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false,
		"make it a dry run; --dry-run=false makes the real scan of one (default as the earlier scan)")
	onlyOnce(cmd.Flags(), "instructions")
	allow = allowWriteOverrides(cmd.Flags())
	return cmd
}

func printScan(out printer, s wire.ScanDetail) {
	n, phases := s.FindingsCount, s.Phases
	rows := [][]string{
		{"Scan", s.ID + " " + s.Name},
		{"Target", s.Target},
		{"Status", state(s.ScanStatus)},
		{"Created", moment(s.CreatedAt) + " by " + s.CreatedBy},
		{"Settings", fmt.Sprintf("%s %s scan, writes %s, %d requests a second", s.Mode, s.Type, s.Writes, s.Limits.RequestsPerSecond)},
		{"Reconnaissance",
			fmt.Sprintf("%s, %s", phases.Reconnaissance.Status, english.Count(phases.Reconnaissance.EndpointsDiscovered, "endpoint"))},
		{"Discovery", fmt.Sprintf("%s, %d of %d tests", phases.Discovery.Status, phases.Discovery.TestsCompleted, phases.Discovery.TestsTotal)},
		{"Validation",
			fmt.Sprintf("%s, %d of %d proofs", phases.Validation.Status, phases.Validation.ProofsReplayed, phases.Validation.ProofsTotal)},
		{"Findings", fmt.Sprintf("%d critical, %d high, %d medium, %d low", n.Critical, n.High, n.Medium, n.Low)},
		{"Excluded", strings.Join(slices.Concat(s.Scope.Exclude, s.Plan.Exclusions), " ")},
	}
	for _, route := range s.AllowWrites {
		rows = append(rows, []string{"Allowed to write", route})
	}
	out.facts(append(rows,
		[]string{"Technologies", strings.Join(phases.Reconnaissance.TechnologiesDetected, ", ")},
		[]string{"Expected to end", momentOr(s.EstimatedCompletion, "")}))
	printWarnings(out, s.Warnings)
	printPlan(out, s.Plan)
}

func printWarnings(out printer, warnings []string) {
	for _, warning := range warnings {
		out.prose("Warning: ", warning)
	}
}

func printCoverage(out printer, coverage wire.Coverage) {
	printClasses(out, coverage)
	printAgents(out, coverage)
	printNotApplied(out, coverage.NotApplied)
	printSection(out, "Agents", coverage.Agents.Runs, func(run outcome.AgentRun) []string {
		return []string{run.Name, string(run.Status), english.Count(run.Calls, "call"), english.Count(run.Proposals, "proposal"), run.Reason}
	})
	printSection(out, "Users", coverage.Identities, func(user outcome.IdentityCoverage) []string {
		return []string{user.Name, user.Role, "login " + string(user.Login), english.Count(user.Logins, "login")}
	})
	printSection(out, "Who can reach what", coverage.AccessMatrix, func(row outcome.Access) []string {
		reach := func(user outcome.Reach) string {
			return fmt.Sprintf("%s: %s (%d)", user.Name, user.Result, user.Status)
		}
		return append([]string{row.Method, row.Path}, lists.Map(row.Users, reach)...)
	})
	printSection(out, "API descriptions", coverage.APIDescriptions, func(description outcome.Description) []string {
		return []string{description.Format, english.Count(description.Operations, "operation"), description.URL}
	})
	routeLists{out: out, most: math.MaxInt}.printWrites(coverage)
	sent := func(w outcome.Write) []string {
		return []string{w.Method, w.URL, english.Count(w.Count, "time"), string(w.Effect)}
	}
	printSection(out, "Written to", coverage.Writes, sent)
	printSection(out, "Submissions that only asked", coverage.Queries, sent)
	_, refused := scan.SplitBlocked(coverage.BlockedRequests)
	printSection(out, "Not sent", refused, func(b outcome.Blocked) []string { return []string{b.Method, b.URL, b.Reason} })
	printSection(out, "Leads, which could not be proved", coverage.Leads, func(lead outcome.Lead) []string {
		return []string{lead.Check, lead.Method, lead.URL, lead.Parameter, lead.Reason}
	})
	out.line("\n%s sent.", english.Count(coverage.Requests, "request"))
	printWarnings(out, coverage.Warnings)
}

// printSection prints a table under a title, unless it would be empty.
func printSection[Item any](out printer, title string, items []Item, row func(Item) []string) {
	if len(items) > 0 {
		out.heading(title)
		out.table(lists.Map(items, row))
	}
}
