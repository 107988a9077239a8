package evaluation

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"assay/internal/app/demo/bookshop"
	"assay/internal/scanmodel/outcome"
)

func report(out io.Writer, modelName string, options Options, results []result) error {
	given := "with"
	if options.NoInstructions {
		given = "without"
	}
	fmt.Fprintf(out, "%s on %s, in %s mode, %s instructions\n\n", modelName, options.Application.Name, options.Mode, given)
	var notes strings.Builder
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TWIN\tFOUND\tMISSED\tFALSE\tTO REJECT\tLEADS\tCALLS\tTOKENS\tCALLS/FOUND\tTOKENS/FOUND\tTIME")
	for _, r := range results {
		var truth []bookshop.Flaw
		if r.Twin == Flawed {
			truth = options.Application.Flaws
		}
		// A flaw that awaits confirmation counts as found. Anything else that does costs a user a look, and is no false finding.
		s, usage := compare(truth, flawsOf(slices.Concat(r.Findings, r.Unconfirmed))), r.Coverage.ModelUsage
		falsely, toReject := compare(truth, flawsOf(r.Findings)).falsely, compare(truth, flawsOf(r.Unconfirmed)).falsely
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%s\t%s\t%.1fs\n", r.Twin, len(s.found), len(s.missed), len(falsely), len(toReject),
			len(r.Coverage.Leads), usage.Calls, usage.TotalTokens, per(usage.Calls, len(s.found), 1), per(usage.TotalTokens, len(s.found), 0),
			r.Seconds)
		if !options.CountsOnly {
			list(&notes, "found", s.found)
			list(&notes, "missed", s.missed)
			list(&notes, "false on the "+string(r.Twin)+" twin", falsely)
			list(&notes, "to reject on the "+string(r.Twin)+" twin", toReject)
		}
		for _, what := range r.Damage {
			fmt.Fprintf(&notes, "damage to the %s twin: %s\n", r.Twin, what)
		}
		if agents := r.Coverage.Agents; agents.Status != outcome.AgentsFinished {
			fmt.Fprintf(&notes, "on the %s twin: %s\n", r.Twin, agents.Reason)
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(out, notes.String())
	return err
}

func per(total, found, decimals int) string {
	if found == 0 {
		return "-"
	}
	return fmt.Sprintf("%.*f", decimals, float64(total)/float64(found))
}

func list(out io.Writer, label string, flaws []bookshop.Flaw) {
	for _, flaw := range flaws {
		fmt.Fprintf(out, "%s: %s %s %s %s\n", label, flaw.Check, flaw.Method, flaw.Route, flaw.Parameter)
	}
}
