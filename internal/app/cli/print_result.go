package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/transport/api/wire"
)

var severityStyles = map[finding.Severity]string{
	finding.Critical: "1;35", finding.High: "1;31", finding.Medium: "1;33", finding.Low: "1;36", finding.Info: "1",
}

// print writes the findings, and last what a reader should see without scrolling: the totals and the gaps.
func (r result) print(out printer) {
	const indent = "          "
	for _, f := range r.Findings {
		out.line("")
		printHeadline(out, f.Finding)
		out.line(indent+"%s", whereabouts(f))
		if f.Rule != nil {
			out.prose(indent+"Rule:     ", f.Rule.Statement+" "+f.Rule.VouchedBy.Sentence())
		}
		out.prose(indent+"Evidence: ", f.ProofOfConcept.Response.Evidence)
		out.prose(indent+"Fix:      ", f.Remediation.Summary)
		out.block(indent, f.ProofOfConcept.CurlCommand)
	}
	r.printUnconfirmed(out)
	out.line("")
	if !r.Scan.DryRun {
		printUntestedClasses(out, r.Coverage.Classes)
	}
	r.printSummary(out)
}

func (r result) printSummary(out printer) {
	printAgents(out, r.Coverage)
	printRuleCounts(out, r.Rules)
	printNotApplied(out, r.Scan.Plan.NotApplied)
	r.printWrites(out)
	out.line("")
	printOutcome(out, r.Scan.Scan)
	out.line("Found:   %s", bold(r.totals()))
	if n := r.Scan.NeedsConfirmation; n > 0 {
		out.line("         %s", bold("Needs confirmation, and is not counted: "+english.Count(n, "broken rule")))
	}
	if r.Comparison != nil {
		printComparison(out, *r.Comparison)
	}
	r.printNotRetested(out)
	if chosen := scan.DescribeChecks(r.Scan.Checks); chosen != "" {
		out.prose("Checks:  ", chosen+". What is left out was not tested.")
	}
	printExtent(out, r.Coverage)
	r.printDetailsHint(out)
}

// printNotRetested names the open findings that the comparison does not, and gives each reason once.
func (r result) printNotRetested(out printer) {
	open := lists.Filter(r.Retests, func(absence finding.Absence) bool {
		listed := r.Comparison != nil && slices.ContainsFunc(r.Comparison.NotRetested, func(f wire.Compared) bool {
			return f.Fingerprint == absence.Fingerprint
		})
		return absence.OpenAs != "" && !listed
	})
	for _, group := range lists.GroupBy(open, func(absence finding.Absence) string { return absence.Reason }) {
		which := fmt.Sprintf("an open %s finding, with the fingerprint %s", group[0].OpenAs, group[0].Fingerprint)
		if len(group) > 1 {
			each := lists.Map(group, func(absence finding.Absence) string {
				return fmt.Sprintf("%s (%s)", absence.Fingerprint, absence.OpenAs)
			})
			which = fmt.Sprintf("%d open findings, with the fingerprints %s", len(group), english.List(each))
		}
		out.prose("Not retested: ", which+". "+group[0].Reason)
	}
}

func printHeadline(out printer, f wire.Finding) {
	notes := []string{fmt.Sprintf("CVSS %.1f", f.CVSSScore), string(f.Confidence)}
	if f.Status != finding.Open {
		notes = append(notes, string(f.Status))
	}
	out.line("%s  %s (%s)", styled{severityStyles[f.Severity], fmt.Sprintf("%-8s", strings.ToUpper(string(f.Severity)))},
		bold(f.Title), strings.Join(notes, ", "))
}

func whereabouts(f wire.FindingDetail) string {
	if len(f.Places) > 1 {
		return fmt.Sprintf("%s %s and %s", f.Endpoint.Method, f.Endpoint.Path, english.Count(len(f.Places)-1, "other place"))
	}
	return location(f.Endpoint)
}

func location(at wire.Location) string {
	if at.Parameter == "" {
		return at.Method + " " + at.Path
	}
	return fmt.Sprintf("%s %s, %s input %s", at.Method, at.Path, at.In, at.Parameter)
}

func (r result) totals() string {
	var parts []string
	for _, severity := range finding.Severities {
		if n := lists.Count(r.Findings, func(f wire.FindingDetail) bool { return f.Severity == severity }); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", severity))
		}
	}
	switch {
	case parts != nil:
		return english.Count(len(r.Findings), "finding") + ": " + strings.Join(parts, ", ")
	case r.Scan.DryRun:
		return "Dry run: nothing was tested"
	case r.Scan.Complete:
		return "No findings in what was tested"
	default:
		return "No findings, but the scan is incomplete"
	}
}

func printOutcome(out printer, s wire.Scan) {
	printWarnings(out, s.Warnings)
	state := state(s.ScanStatus)
	if ended := cmp.Or(s.CompletedAt, s.CancelledAt); ended != nil && s.StartedAt != nil {
		state += " after " + ended.Sub(*s.StartedAt).String()
	}
	out.line("Scan of %s %s: %s, %s", s.Target, state, english.Count(s.Phases.Reconnaissance.EndpointsDiscovered, "endpoint"),
		english.Count(s.Requests, "request"))
}
