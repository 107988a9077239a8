package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

func inputsCommand(env Env) *cobra.Command {
	return listing[outcome.InputCoverage]{
		use: "inputs SCAN", short: "List each input that a scan found, and whether it was tested", path: "/scans/%s/inputs",
		filters: map[string]string{
			"status": "tested, partial, held, refused or not_reached",
			"class":  "a class of the coverage, such as sql_injection, whose status is then shown",
		},
		page: printInputs,
	}.command(env)
}

// printInputs gives a line to each input, and a reason once for a run of inputs that share it.
func printInputs(out printer, rows []outcome.InputCoverage) {
	const indent = "             "
	for i, row := range rows {
		out.line("%-11s  %s, %s input %s", row.Status, strings.TrimSpace(row.Method+" "+row.Path+" "+row.Operation), row.Input.In, row.Input.Name)
		if i+1 < len(rows) && rows[i+1].Status == row.Status && whyUntested(rows[i+1]) == whyUntested(row) {
			continue
		}
		out.note(indent, whyUntested(row))
	}
}

// whyUntested adds to the reason of a partial input the classes that it was tested for.
func whyUntested(row outcome.InputCoverage) string {
	if row.Status != outcome.InputPartial {
		return row.Reason
	}
	tested := lists.Filter(row.Results, func(result outcome.InputResult) bool { return result.Status == outcome.InputTested })
	classes := lists.Map(tested, func(result outcome.InputResult) string { return strings.Join(result.Classes, ", ") })
	return "Tested only for " + strings.Join(classes, ", ") + ". " + row.Reason
}
