package cli

import (
	"cmp"
	"encoding/json"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay/internal/app/cli/scanfile"
	"assay/internal/domain/application"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

// applicationFlags returns a function that gives the change once the flags are read.
func applicationFlags(env Env, cmd *cobra.Command) func() (application.Change, error) {
	readScan, readSchedule := savedScanFlags(env, cmd.Flags()), applicationScheduleFlags(cmd.Flags())
	return func() (application.Change, error) {
		edit, badScan := readScan()
		schedule, badSchedule := readSchedule()
		return application.Change{Scan: edit, Schedule: schedule}, problem.First(badScan, badSchedule)
	}
}

func applicationScheduleFlags(flags *pflag.FlagSet) func() (application.ScheduleEdit, error) {
	var change application.ScheduleEdit
	flags.StringVar((*string)(&change.Frequency), "frequency", "", "manual, daily, weekly or monthly (default manual)")
	day := flags.String("day", "", "weekly, a weekday's name (default monday); monthly, 1 to 31 or last (default 1)")
	flags.StringVar(&change.Time, "time", "", "the time of day, `HH:MM` (default 09:00)")
	flags.StringVar(&change.Timezone, "timezone", "", "an IANA `ZONE`, such as Europe/Berlin (default UTC)")
	windows := flags.StringArray("window", nil, "scan only in this `WINDOW`, such as 'mon-fri 22:00-06:00'; repeatable, and '' removes all")

	return func() (_ application.ScheduleEdit, err error) {
		if given := listIfGiven(flags, "window", *windows); given != nil {
			change.Windows, err = lists.TryMap(given, func(text string) (recurrence.TimeWindow, error) {
				return recurrence.ParseWindow("--window", text)
			})
		}
		if err == nil && *day != "" {
			change.Day, err = json.Marshal(*day)
		}
		return change, err
	}
}

// savedScanFlags lays flags over a file. A flag's list replaces the stored one, but exclusions add to the file's, as in a scan.
func savedScanFlags(env Env, flags *pflag.FlagSet) func() (scan.Edit, error) {
	var given scan.Edit
	list := func(name, help string) func(*[]string) {
		values := flags.StringArray(name, nil, help+"; repeatable, replaces the stored list, and '' empties it")
		return func(into *[]string) {
			if typed := listIfGiven(flags, name, *values); typed != nil && name == "exclude" {
				*into = append(typed, *into...)
			} else if typed != nil {
				*into = typed
			}
		}
	}
	config := flags.String("config", "", "set what this `FILE` has, logins too, and keep the rest")
	flags.StringVar(&given.Target, "target", "", "the `URL` to scan")
	flags.StringVar((*string)(&given.Mode), "mode", "", "quick, standard or deep (default standard)")
	flags.StringVar((*string)(&given.Type), "type", "", "web, api, network or full (default web)")
	flags.StringVar((*string)(&given.Writes), "writes", "", "none, careful or all")
	flags.Var(positive{&given.Limits.RequestsPerSecond}, "rate", "requests a second")
	flags.StringArrayVar(&given.Remove, "remove", nil, "remove a stored `FIELD`, such as authentication or headers.X-Pass; repeatable")
	project := flags.String("project", "", "the project that its scans belong to")
	instructions := flags.String("instructions", "", "`TEXT`, or @FILE, in place of the stored ones")
	include, exclude := list("include", "test only paths that match this `PATTERN`"), list("exclude", "never request this `PATTERN`")
	origins, allow := list("origin", "another origin's `URL` in scope"), list("allow-write", "send anything to '`METHOD PATTERN`'")
	choose := checksOverrides(flags)
	onlyOnce(flags, "config", "instructions", "target")

	return func() (edit scan.Edit, err error) {
		if flags.Changed("config") {
			if edit, err = scanfile.Read[scan.Edit](*config, env.LookupEnv); err != nil {
				return edit, usage("--config: %w", err)
			}
		}
		edit.Target, edit.Mode, edit.Type = cmp.Or(given.Target, edit.Target), cmp.Or(given.Mode, edit.Mode), cmp.Or(given.Type, edit.Type)
		edit.Writes, edit.Project = cmp.Or(given.Writes, edit.Writes), cmp.Or(ifGiven(flags, "project", project), edit.Project)
		edit.Limits.RequestsPerSecond = cmp.Or(given.Limits.RequestsPerSecond, edit.Limits.RequestsPerSecond)
		edit.Remove = append(edit.Remove, given.Remove...)
		include(&edit.Scope.Include)
		exclude(&edit.Scope.Exclude)
		origins(&edit.Scope.Origins)
		allow(&edit.AllowWrites)
		chosen := scan.Overrides{Checks: edit.Checks}
		choose(&chosen)
		if edit.Checks = chosen.Checks; flags.Changed("instructions") {
			edit.Instructions = new(string)
			*edit.Instructions, err = readInstructions(*instructions)
		}
		return edit, err
	}
}
