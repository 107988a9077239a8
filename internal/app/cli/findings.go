package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/finding"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func findingsCommand(env Env) *cobra.Command {
	return group("findings", "List, triage, retest and export findings",
		listing[wire.Finding]{
			use: "list SCAN", short: "List a scan's findings, the most severe first",
			path: "/findings", argument: "scan_id",
			filters: map[string]string{
				"severity": "critical, high, medium, low or info", "status": "open, fixed, accepted or false_positive",
				"category": "such as injection or xss",
			},
			header: "ID SEVERITY STATUS CHECK WHERE",
			row: func(f wire.Finding) []string {
				return []string{f.ID, string(f.Severity), string(f.Status), f.Check, location(f.Endpoint)}
			},
		}.command(env),
		apiCommand(env, "show FINDING", "Show a finding with its proof and advice", get[wire.FindingDetail]("/findings/%s"), printFinding),
		currentCommand(env), exportCurrentCommand(env), overviewCommand(env), dueDatesCommand(env),
		updateFindingsCommand(env), retestCommand(env), statsCommand(env), exportCommand(env),
		listing[finding.Event]{
			use: "history FINDING", short: "List what has happened to a finding, newest first",
			path: "/findings/%s/history", header: "WHEN WHO ACTION STATUS NOTES",
			row: func(e finding.Event) []string {
				return []string{moment(e.At), e.By, string(e.Action), string(e.To), e.Notes}
			},
		}.command(env))
}

func printFinding(out printer, f wire.FindingDetail) {
	printHeadline(out, f.Finding)
	out.line("%s\n%s, %s, first seen %s\n", whereabouts(f), f.CWEID, f.CVSSVector, moment(f.FirstSeen))
	out.prose("", f.Description)
	if due := dueOf(f.Finding); due != "" || f.Assignee != "" {
		out.heading("Assignee")
		out.line("  %s%s", cmp.Or(f.Assignee, "Nobody"), either(due != "", ", due "+due, ""))
	}
	if f.Ticket != nil {
		out.heading("Ticket")
		out.line("  %s  %s", f.Ticket.Key, f.Ticket.URL)
	}
	if f.Notes != "" {
		out.heading("Notes")
		out.block("  ", f.Notes)
	}
	if f.LastRetest != nil {
		out.heading("Last retest")
		out.prose("  ", fmt.Sprintf("%s, %s. %s", f.LastRetest.Result, moment(f.LastRetest.At), f.LastRetest.Reason))
	}
	out.heading("Impact")
	out.prose("  ", f.Impact)
	out.heading("Evidence")
	out.prose("  ", f.ProofOfConcept.Response.Evidence)
	out.heading("Probe")
	printExchange(out, outcome.Exchange{Request: f.ProofOfConcept.Request, Response: f.ProofOfConcept.Response})
	if control := f.ProofOfConcept.Control; control != nil {
		out.heading("Control")
		printExchange(out, *control)
	}
	if rule := f.Rule; rule != nil {
		out.heading("Rule")
		out.prose("  ", rule.Statement+" "+rule.VouchedBy.Sentence())
		for i, step := range rule.Steps {
			out.prose(fmt.Sprintf("  %d. ", i+1), step)
		}
	}
	out.heading("Reproduce")
	out.block("  ", f.ProofOfConcept.CurlCommand)
	if len(f.Places) > 1 {
		out.heading("Places")
		out.block("  ", strings.Join(f.Places, "\n"))
	}
	out.heading("Fix")
	out.prose("  ", f.Remediation.Summary)
	out.line("\n  Flawed (%s):", f.Remediation.CodeExample.Language)
	out.block("    ", f.Remediation.CodeExample.Vulnerable)
	out.line("  Sound:")
	out.block("    ", f.Remediation.CodeExample.Secure)
	if advice := f.ModelAdvice; advice != nil {
		out.heading("Advice written by the model " + advice.WrittenBy + ", unchecked")
		out.note("  Impact: ", advice.Impact)
		out.note("  Fix:    ", advice.Remediation)
	}
	out.heading("References")
	out.block("  ", strings.Join(f.Remediation.References, "\n"))
}

func printExchange(out printer, exchange outcome.Exchange) {
	side := func(mark string, headers map[string]string, body string) {
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			out.line("%s%s: %s", mark, name, headers[name])
		}
		out.block(mark, body)
	}
	out.line("  > %s %s", exchange.Request.Method, exchange.Request.URL)
	side("  > ", exchange.Request.Headers, exchange.Request.Body)
	out.line("  < %d", exchange.Response.Status)
	side("  < ", exchange.Response.Headers, exchange.Response.Body)
}
