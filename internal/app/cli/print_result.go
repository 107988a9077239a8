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
	"assay/internal/scanmodel/outcome"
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
		out.prose(indent+"Evidence: ", f.ProofOfConcept.Response.Evidence)
		out.prose(indent+"Fix:      ", f.Remediation.Summary)
		out.block(indent, f.ProofOfConcept.CurlCommand)
	}
	out.line("")
	if !r.Scan.DryRun {
		printClasses(out, r.Coverage)
	}
	r.printSummary(out)
}

func (r result) printSummary(out printer) {
	printAgents(out, r.Coverage)
	printNotApplied(out, r.Scan.Plan.NotApplied)
	r.printWrites(out)
	out.line("")
	printOutcome(out, r.Scan.Scan)
	out.line("%s", bold(r.totals()))
	if r.Comparison != nil {
		printComparison(out, *r.Comparison)
	}
	for _, absence := range r.Retests {
		listed := r.Comparison != nil && slices.ContainsFunc(r.Comparison.NotRetested, func(f wire.Compared) bool {
			return f.Fingerprint == absence.Fingerprint
		})
		if absence.OpenAs != "" && !listed {
			out.prose("Not retested: ",
				fmt.Sprintf("an open %s finding, with the fingerprint %s. %s", absence.OpenAs, absence.Fingerprint, absence.Reason))
		}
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

// printClasses names the classes together that share a status and a reason.
func printClasses(out printer, coverage wire.Coverage) {
	labels := map[outcome.ClassStatus]string{outcome.Tested: "Tested:     ", outcome.Partial: "In part:    ", outcome.Skipped: "Not tested: "}
	for _, status := range []outcome.ClassStatus{outcome.Tested, outcome.Partial, outcome.Skipped} {
		classes := lists.Filter(coverage.Classes, func(class outcome.Class) bool { return class.Status == status })
		for _, group := range lists.GroupBy(classes, func(class outcome.Class) string { return class.Reason }) {
			names := lists.Map(group, func(class outcome.Class) string { return class.Name })
			out.prose(labels[status], strings.Join(names, ", ")+". "+group[0].Reason)
		}
	}
	if _, refused := scan.SplitBlocked(coverage.BlockedRequests); len(refused)+len(coverage.Leads) > 0 {
		out.prose("Also:       ", fmt.Sprintf("sent nothing to %s out of scope or not permitted, and left %s. The scan's coverage lists them.",
			english.Count(len(refused), "route"), english.Count(len(coverage.Leads), "unproven lead")))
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
