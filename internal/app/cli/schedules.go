package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/report/schedule"
	"assay/internal/platform/english"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

const schedulesPath = "/reports/schedules"

func scheduleCommands(env Env) *cobra.Command {
	pausing := func(use, short string, paused bool) *cobra.Command {
		return apiCommand(env, use, short, func(ctx context.Context, c *client.Client, args []string) (wire.Schedule, error) {
			return updateSchedule(ctx, c, args[0], schedule.Change{Paused: &paused})
		}, printSchedule)
	}
	return group("schedules", "Have reports made and mailed at set times",
		scheduleEditor(env, "create SCAN", "Schedule reports on a scan's target", createSchedule),
		listing[wire.Schedule]{
			use: "list", short: "List schedules, newest first", locate: at(schedulesPath), header: "ID WHEN NEXT LAST TARGET",
			row: func(s wire.Schedule) []string {
				last := cmp.Or(s.LastRun, &wire.ScheduleRun{Status: "-"})
				return []string{s.ID, s.Timing.String(), nextRun(s), string(last.Status), s.Target}
			},
		}.command(env),
		apiCommand(env, "show SCHEDULE", "Show a schedule and its last run", send[wire.Schedule](http.MethodGet, schedulesPath+"/%s"), printSchedule),
		scheduleEditor(env, "update SCHEDULE", "Change the parts of a schedule that flags name", updateSchedule),
		pausing("pause SCHEDULE", "Stop a schedule from running", true),
		pausing("resume SCHEDULE", "Let a paused schedule run again", false),
		deleteCommand(env, "delete SCHEDULE", "Delete a schedule, and keep its reports", schedulesPath+"/%s"))
}

func scheduleEditor(env Env, use, short string, submit func(context.Context, *client.Client, string, schedule.Change) (wire.Schedule, error)) *cobra.Command {
	var read func() (schedule.Change, error)
	cmd := apiCommand(env, use, short, func(ctx context.Context, c *client.Client, args []string) (wire.Schedule, error) {
		change, err := read()
		if err != nil {
			return wire.Schedule{}, err
		}
		return submit(ctx, c, args[0], change)
	}, printSchedule)
	read = scheduleFlags(env, cmd)
	return cmd
}

// createSchedule sends a change, which has the same members as a request.
func createSchedule(ctx context.Context, c *client.Client, scanID string, change schedule.Change) (wire.Schedule, error) {
	change.ScanID = scanID
	return client.Call[wire.Schedule](ctx, c, http.MethodPost, schedulesPath, change)
}

func updateSchedule(ctx context.Context, c *client.Client, id string, change schedule.Change) (wire.Schedule, error) {
	return client.Call[wire.Schedule](ctx, c, http.MethodPatch, schedulesPath+"/"+url.PathEscape(id), change)
}

func nextRun(s wire.Schedule) string {
	if s.Paused {
		return "paused"
	}
	return moment(*s.NextRunAt)
}

func printSchedule(out printer, s wire.Schedule) {
	source := "the latest completed scan"
	if s.Configuration != nil {
		source = fmt.Sprintf("a new %s scan", s.Configuration.Mode)
		if allowed := s.Configuration.AllowedWrites; allowed > 0 {
			source += " with " + english.Count(allowed, "route") + " in allow_writes"
		}
	}
	rows := [][]string{
		{"Schedule", s.ID},
		{"Target", s.Target},
		{"Report", fmt.Sprintf("%s %s, of %s", s.Template, s.Format, source)},
		{"Runs", s.Timing.String()},
		{"Next run", nextRun(s)},
		{"Mailed to", cmp.Or(strings.Join(s.Delivery.Email, ", "), "nobody")},
	}
	last := cmp.Or(s.LastRun, &wire.ScheduleRun{})
	if s.LastRun != nil {
		rows = append(rows, []string{"Last run", strings.TrimSpace(fmt.Sprintf("%s, %s %s", moment(last.DueAt), last.Status, last.ReportID))})
	}
	if last.Missed > 0 {
		rows = append(rows, []string{"Missed before it", english.Count(last.Missed, "run")})
	}
	if out.table(rows); last.FailureReason != "" {
		out.prose("Failed: ", last.FailureReason)
	}
	for _, mail := range last.Mails {
		if mail.Status == schedule.Undelivered {
			out.prose("Not mailed: ", mail.To+". "+mail.Reason)
		}
	}
	printWarnings(out, append(last.Warnings, s.Warnings...))
}
