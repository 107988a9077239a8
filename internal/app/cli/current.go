package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/domain/finding"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/export"
	"assay/internal/transport/api/wire"
)

var currentFilters = map[string]string{
	"application": "only this application's", "severity": "critical, high, medium, low or info",
	"status": "open (the default), fixed, accepted, false_positive or all", "category": "such as injection or xss",
	"assignee": "an e-mail address, me or none", "overdue": "only what is overdue; --overdue=false for the rest",
	"muted": "only what is muted; --muted=false for the rest",
}

// withSwitches lets the filters that are true or false stand without a value.
func withSwitches(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Lookup("overdue").NoOptDefVal, cmd.Flags().Lookup("muted").NoOptDefVal = "true", "true"
	return cmd
}

func currentCommand(env Env) *cobra.Command {
	return withSwitches(listing[wire.Finding]{
		use: "current", short: "List each open flaw once, across scans and applications, the gravest first",
		path: "/findings/current", filters: currentFilters, header: "ID SEVERITY STATUS APPLICATION CHECK WHERE ASSIGNEE DUE",
		row: func(f wire.Finding) []string {
			return []string{f.ID, string(f.Severity), string(f.Status), f.Application, f.Check, location(f.Endpoint),
				cmp.Or(f.Assignee, "-"), cmp.Or(dueOf(f), "-")}
		},
	}.command(env))
}

func dueOf(f wire.Finding) string {
	if f.DueAt == nil {
		return ""
	}
	return f.DueAt.Format(time.DateOnly) + either(f.Overdue, " (overdue)", "")
}

func exportCurrentCommand(env Env) *cobra.Command {
	var format export.Format
	values := map[string]*string{}
	cmd := fileCommand(env, &connection{}, "export-current", "Export the current flaws as a file", func(c call, output string) error {
		query := url.Values{"format": {string(format)}}
		for name, value := range values {
			query.Set(name, *value)
		}
		return env.save(c, "export", "/findings/current/export?"+query.Encode(), output)
	})
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		format, err = problem.Choose("--format", format, export.JSON, export.Formats)
		return err
	}
	cmd.Flags().StringVar((*string)(&format), "format", "json", "json, csv, sarif or xml")
	for name, help := range currentFilters {
		values[name] = cmd.Flags().String(name, "", help)
		onlyOnce(cmd.Flags(), name)
	}
	return withSwitches(cmd)
}

func overviewCommand(env Env) *cobra.Command {
	return apiCommand(env, "overview", "Count the open and overdue flaws of each application", get[wire.Overview]("/findings/overview"),
		func(out printer, o wire.Overview) {
			rows := [][]string{{"APPLICATION", "OPEN", "OVERDUE", "CRITICAL", "HIGH", "MEDIUM", "LOW", "INFO"}}
			for _, each := range append(o.Applications, wire.ApplicationBacklog{Application: "In all", Backlog: o.Backlog}) {
				row := []string{each.Application, fmt.Sprint(each.Open), fmt.Sprint(each.Overdue)}
				for _, severity := range finding.Severities {
					row = append(row, fmt.Sprint(each.BySeverity[severity]))
				}
				rows = append(rows, row)
			}
			out.table(rows)
		})
}

func dueDatesCommand(env Env) *cobra.Command {
	var days finding.Deadlines
	cmd := apiCommand(env, "due-dates", "Show or set the days within which a flaw of each severity is due",
		func(c call) (finding.Deadlines, error) {
			change := finding.DeadlinesChange{
				Critical: ifGiven(c.flags, "critical", &days.Critical), High: ifGiven(c.flags, "high", &days.High),
				Medium: ifGiven(c.flags, "medium", &days.Medium), Low: ifGiven(c.flags, "low", &days.Low),
				Info: ifGiven(c.flags, "info", &days.Info),
			}
			if change == (finding.DeadlinesChange{}) {
				return ask[finding.Deadlines](c, http.MethodGet, "/findings/due-dates", nil)
			}
			return ask[finding.Deadlines](c, http.MethodPatch, "/findings/due-dates", change)
		}, func(out printer, set finding.Deadlines) {
			rows := [][]string{{"SEVERITY", "DAYS"}}
			for _, severity := range finding.Severities {
				rows = append(rows, []string{string(severity), either(set.Days(severity) > 0, fmt.Sprint(set.Days(severity)), "no due date")})
			}
			out.table(rows)
		})
	for i, value := range []*int{&days.Critical, &days.High, &days.Medium, &days.Low, &days.Info} {
		cmd.Flags().IntVar(value, string(finding.Severities[i]), 0, "set the `DAYS` for this severity; 0 for no due date")
	}
	return cmd
}
