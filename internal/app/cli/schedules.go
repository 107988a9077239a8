package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/transport/api/wire"
)

const schedulesPath, schedulePath = "/reports/schedules", "/reports/schedules/%s"

func scheduleCommands(env Env) *cobra.Command {
	pausing := func(use, short string, paused bool) *cobra.Command {
		return apiCommand(env, use, short, send[wire.Schedule](http.MethodPatch, schedulePath, schedule.Change{Paused: &paused}), printSchedule)
	}
	return group("schedules", "Have reports made and mailed at set times",
		scheduleEditor(env, "create SCAN", "Schedule reports on a scan's target"),
		listing[wire.Schedule]{
			use: "list", short: "List schedules, newest first", path: schedulesPath, header: "ID WHEN NEXT LAST TARGET",
			row: func(s wire.Schedule) []string {
				last := cmp.Or(s.LastRun, &wire.ScheduleRun{Status: "-"})
				return []string{s.ID, s.Timing.String(), momentOr(s.NextRunAt, "paused"), string(last.Status), s.Target}
			},
		}.command(env),
		apiCommand(env, "show SCHEDULE", "Show a schedule and its last run", get[wire.Schedule](schedulePath), printSchedule),
		scheduleEditor(env, "update SCHEDULE", "Change the parts of a schedule that flags name"),
		pausing("pause SCHEDULE", "Stop a schedule from running", true),
		pausing("resume SCHEDULE", "Let a paused schedule run again", false),
		deleteCommand(env, "delete SCHEDULE", "Delete a schedule, and keep its reports", schedulePath))
}

// scheduleEditor makes create or update. Both send a change, which has the same members as a request.
func scheduleEditor(env Env, use, short string) *cobra.Command {
	var read func() (schedule.Change, error)
	cmd := apiCommand(env, use, short, func(c call) (wire.Schedule, error) {
		change, err := read()
		if err != nil {
			return wire.Schedule{}, err
		}
		if strings.HasPrefix(use, "update") {
			return ask[wire.Schedule](c, http.MethodPatch, schedulePath, change)
		}
		change.ScanID = c.args[0]
		return ask[wire.Schedule](c, http.MethodPost, schedulesPath, change)
	}, printSchedule)
	read = scheduleFlags(env, cmd)
	return cmd
}

func describeRescan(c scan.Outline) string {
	counted := func(n int, noun, field string) string { return either(n > 0, english.Count(n, noun)+" in "+field, "") }
	settings := lists.Filter([]string{
		either(c.Writes != "", "writes "+string(c.Writes), ""), counted(c.AllowedWrites, "route", "allow_writes"),
		counted(c.Included, "pattern", "scope.include"), counted(c.Excluded, "pattern", "scope.exclude"),
		either(c.Checks.IsZero(), "", "checks ("+scan.DescribeChecks(c.Checks)+")"),
	}, func(setting string) bool { return setting != "" })
	return fmt.Sprintf("a new %s scan%s", c.Mode, either(len(settings) > 0, " with "+strings.Join(settings, ", "), ""))
}

func printSchedule(out printer, s wire.Schedule) {
	source := "the latest completed scan"
	if s.Configuration != nil {
		source = describeRescan(*s.Configuration)
	}
	rows := [][]string{
		{"Schedule", s.ID},
		{"Target", s.Target},
		{"Report", fmt.Sprintf("%s %s, of %s", s.Template, s.Format, source)},
		{"Runs", s.Timing.String()},
		{"Next run", momentOr(s.NextRunAt, "paused")},
		{"Mailed to", cmp.Or(strings.Join(s.Delivery.Email, ", "), "nobody")},
	}
	last := cmp.Or(s.LastRun, &wire.ScheduleRun{})
	if s.LastRun != nil {
		rows = append(rows, []string{"Last run", strings.TrimSpace(fmt.Sprintf("%s, %s %s", moment(last.DueAt), last.Status, last.ReportID))})
	}
	out.facts(append(rows, []string{"Missed before it", either(last.Missed > 0, english.Count(last.Missed, "run"), "")}))
	out.note("Failed: ", last.FailureReason)
	for _, mail := range last.Mails {
		if mail.Status == schedule.Undelivered {
			out.prose("Not mailed: ", mail.To+". "+mail.Reason)
		}
	}
	printWarnings(out, append(last.Warnings, s.Warnings...))
}
