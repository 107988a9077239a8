package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/portscan"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

func scansCommand(env Env) *cobra.Command {
	return group("scans", "List, read and manage scans",
		listing[wire.Scan]{
			use: "list", short: "List scans, newest first", locate: at("/scans"),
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
		apiCommand(env, "show SCAN", "Show a scan", send[wire.ScanDetail](http.MethodGet, "/scans/%s"), printScan),
		apiCommand(env, "status SCAN", "Show where a scan stands", send[wire.ScanStatus](http.MethodGet, "/scans/%s/status"), printStatus),
		apiCommand(env, "cancel SCAN", "Cancel a queued or running scan", send[wire.Scan](http.MethodPost, "/scans/%s/cancel"),
			func(out printer, s wire.Scan) { printStatus(out, s.ScanStatus) }),
		rescanCommand(env),
		apiCommand(env, "compare BASELINE LATER", "Compare the findings of two scans",
			func(ctx context.Context, c *client.Client, args []string) (wire.ScanComparison, error) {
				return client.Call[wire.ScanComparison](ctx, c, http.MethodGet, scanPath(args[0], "compare", url.PathEscape(args[1])), nil)
			}, func(out printer, compared wire.ScanComparison) { printComparison(out, compared.Comparison) }),
		deleteCommand(env, "delete SCAN", "Delete a scan that has ended, with its findings", "/scans/%s"),
		apiCommand(env, "coverage SCAN", "Show what a scan tested and what it could not", send[wire.Coverage](http.MethodGet, "/scans/%s/coverage"), printCoverage),
		transcriptCommand(env),
		requestsCommand(env),
		listing[outcome.Endpoint]{
			use: "endpoints SCAN", short: "List the endpoints that a scan found",
			locate: func(args []string, _ url.Values) string { return scanPath(args[0], "endpoints") },
			header: "METHOD PATH INPUTS NOT-TESTED SEEN-BY",
			row: func(e outcome.Endpoint) []string {
				inputs := make([]string, len(e.Inputs))
				for i, input := range e.Inputs {
					inputs[i] = input.In + ":" + input.Name
				}
				if e.Method == portscan.Method {
					e.Path = e.URL + " " + e.Path
				}
				return []string{e.Method, strings.TrimSpace(e.Path + " " + e.Operation), strings.Join(inputs, " "), e.NotTested, strings.Join(e.SeenBy, " ")}
			},
		}.command(env))
}

func state(s wire.ScanStatus) string {
	switch {
	case s.DryRun && s.Status != scan.Running:
		return string(s.Status) + " (dry run)"
	case s.DryRun:
		return fmt.Sprintf("running %d%% (dry run)", s.Progress)
	case s.Status == scan.Running:
		return fmt.Sprintf("running %d%%", s.Progress)
	case s.Status == scan.Completed && !s.Complete:
		return "completed with gaps"
	default:
		return string(s.Status)
	}
}

func printStatus(out printer, s wire.ScanStatus) { out.line("%s: %s", s.ID, state(s)) }

func rescanCommand(env Env) *cobra.Command {
	var overrides scan.Overrides
	var instructions string
	var dryRun bool
	var allow func(*scan.Overrides)
	var cmd *cobra.Command
	cmd = apiCommand(env, "rescan SCAN", "Queue a scan with the configuration of an earlier one",
		func(ctx context.Context, c *client.Client, args []string) (wire.Scan, error) {
			if cmd.Flags().Changed("instructions") {
				text, err := readInstructions(instructions)
				if err != nil {
					return wire.Scan{}, err
				}
				overrides.Instructions = &text
			}
			allow(&overrides)
			overrides.DryRun = ifGiven(cmd.Flags(), "dry-run", &dryRun)
			if env.getenv("ASSAY_URL") == "" {
				env.printer(env.Stderr).line("The scan runs once assay serve has this data folder open.")
			}
			return client.Call[wire.Scan](ctx, c, http.MethodPost, scanPath(args[0], "rescan"), overrides)
		}, func(out printer, s wire.Scan) { printStatus(out, s.ScanStatus) })
	cmd.Flags().StringVar((*string)(&overrides.Mode), "mode", "", "quick, standard or deep")
	cmd.Flags().StringVar(&instructions, "instructions", "", "`TEXT`, or @FILE, in place of the earlier ones")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "make it a dry run; --dry-run=false makes the real scan of one (default as the earlier scan)")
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
		{"Reconnaissance", fmt.Sprintf("%s, %s", phases.Reconnaissance.Status, english.Count(phases.Reconnaissance.EndpointsDiscovered, "endpoint"))},
		{"Discovery", fmt.Sprintf("%s, %d of %d tests", phases.Discovery.Status, phases.Discovery.TestsCompleted, phases.Discovery.TestsTotal)},
		{"Validation", fmt.Sprintf("%s, %d of %d proofs", phases.Validation.Status, phases.Validation.ProofsReplayed, phases.Validation.ProofsTotal)},
		{"Findings", fmt.Sprintf("%d critical, %d high, %d medium, %d low", n.Critical, n.High, n.Medium, n.Low)},
	}
	if excluded := slices.Concat(s.Scope.Exclude, s.Plan.Exclusions); len(excluded) > 0 {
		rows = append(rows, []string{"Excluded", strings.Join(excluded, " ")})
	}
	for _, route := range s.AllowWrites {
		rows = append(rows, []string{"Allowed to write", route})
	}
	if technologies := phases.Reconnaissance.TechnologiesDetected; len(technologies) > 0 {
		rows = append(rows, []string{"Technologies", strings.Join(technologies, ", ")})
	}
	if s.EstimatedCompletion != nil {
		rows = append(rows, []string{"Expected to end", moment(*s.EstimatedCompletion)})
	}
	out.table(rows)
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
	section := func(title string, count int, row func(i int) []string) {
		if count == 0 {
			return
		}
		out.line("\n%s", bold(title))
		rows := make([][]string, count)
		for i := range rows {
			rows[i] = row(i)
		}
		out.table(rows)
	}
	section("Agents", len(coverage.Agents.Runs), func(i int) []string {
		run := coverage.Agents.Runs[i]
		return []string{run.Name, string(run.Status), english.Count(run.Calls, "call"), english.Count(run.Proposals, "proposal"), run.Reason}
	})
	section("Users", len(coverage.Identities), func(i int) []string {
		user := coverage.Identities[i]
		return []string{user.Name, user.Role, "login " + string(user.Login), english.Count(user.Logins, "login")}
	})
	section("Who can reach what", len(coverage.AccessMatrix), func(i int) []string {
		row := coverage.AccessMatrix[i]
		cells := []string{row.Method, row.Path}
		for _, user := range row.Users {
			cells = append(cells, fmt.Sprintf("%s: %s (%d)", user.Name, user.Result, user.Status))
		}
		return cells
	})
	section("API descriptions", len(coverage.APIDescriptions), func(i int) []string {
		description := coverage.APIDescriptions[i]
		return []string{description.Format, english.Count(description.Operations, "operation"), description.URL}
	})
	printAllWrites(out, coverage)
	sent := func(title string, writes []outcome.Write) {
		section(title, len(writes), func(i int) []string {
			return []string{writes[i].Method, writes[i].URL, english.Count(writes[i].Count, "time"), string(writes[i].Effect)}
		})
	}
	sent("Written to", coverage.Writes)
	sent("Submissions that only asked", coverage.Queries)
	_, refused := scan.SplitBlocked(coverage.BlockedRequests)
	section("Not sent", len(refused), func(i int) []string { return []string{refused[i].Method, refused[i].URL, refused[i].Reason} })
	section("Leads, which could not be proved", len(coverage.Leads), func(i int) []string {
		lead := coverage.Leads[i]
		return []string{lead.Check, lead.Method, lead.URL, lead.Parameter, lead.Reason}
	})
	out.line("\n%s sent.", english.Count(coverage.Requests, "request"))
	printWarnings(out, coverage.Warnings)
}
