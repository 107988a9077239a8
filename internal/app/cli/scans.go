package cli

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/scan"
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
		apiCommand(env, "show SCAN", "Show a scan", fetchScan, printScan),
		apiCommand(env, "status SCAN", "Show where a scan stands", get[wire.ScanStatus]("/scans/%s/status"), printStatus),
		apiCommand(env, "cancel SCAN", "Cancel a queued or running scan", send[wire.Scan](http.MethodPost, "/scans/%s/cancel", nil),
			func(out printer, s wire.Scan) { printStatus(out, s.ScanStatus) }),
		rescanCommand(env),
		apiCommand(env, "compare BASELINE LATER", "Compare the findings of two scans",
			get[wire.ScanComparison]("/scans/%s/compare/%s"),
			func(out printer, compared wire.ScanComparison) { printComparison(out, compared.Comparison) }),
		apiCommand(env, "changes SCAN", "Show what changed since the application's last scan",
			get[wire.ScanChanges]("/scans/%s/changes"), printChanges),
		retentionCommand(env),
		deleteCommand(env, "delete SCAN", "Delete a scan that has ended, with its findings", "/scans/%s"),
		apiCommand(env, "coverage SCAN", "Show what a scan tested and what it could not",
			get[wire.Coverage]("/scans/%s/coverage"), printCoverage),
		inputsCommand(env),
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
	var allow, choose func(*scan.Overrides)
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
			choose(&overrides)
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
	allow, choose = allowWriteOverrides(cmd.Flags()), checksOverrides(cmd.Flags())
	return cmd
}

func printWarnings(out printer, warnings []string) {
	for _, warning := range warnings {
		out.prose("Warning: ", warning)
	}
}
