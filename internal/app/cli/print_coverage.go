package cli

import (
	"fmt"
	"math"
	"strings"

	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func printCoverage(out printer, coverage wire.Coverage) {
	printClasses(out, coverage.Classes)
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
	printSection(out, "What no scan tests", coverage.NeverTested, func(never outcome.NeverTested) []string {
		return []string{never.What, never.Reason}
	})
	out.line("\n%s sent.", english.Count(coverage.Requests, "request"))
	printWarnings(out, coverage.Warnings)
	printExtent(out, coverage)
}

// printSection prints a table under a title, unless it would be empty.
func printSection[Item any](out printer, title string, items []Item, row func(Item) []string) {
	if len(items) > 0 {
		out.heading(title)
		out.table(lists.Map(items, row))
	}
}

func classNames(classes []outcome.Class) string {
	return strings.Join(lists.Map(classes, func(class outcome.Class) string { return class.Name }), ", ")
}

// printClasses names the classes together that share a status and a reason.
func printClasses(out printer, all []outcome.Class) {
	labels := map[outcome.ClassStatus]string{outcome.Tested: "Tested:     ", outcome.Partial: "In part:    ", outcome.Skipped: "Not tested: "}
	for _, status := range []outcome.ClassStatus{outcome.Tested, outcome.Partial, outcome.Skipped} {
		classes := lists.Filter(all, func(class outcome.Class) bool { return class.Status == status })
		for _, group := range lists.GroupBy(classes, func(class outcome.Class) string { return class.Reason }) {
			out.prose(labels[status], strings.Join(scan.WithShares(group, classNames), "; ")+". "+group[0].Reason)
		}
	}
}
