package cli

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay/internal/app/cli/scanfile"
	"assay/internal/domain/report"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/spec"
)

// ifGiven is nil for a flag that the command line left alone.
func ifGiven[T any](flags *pflag.FlagSet, name string, value *T) *T {
	if !flags.Changed(name) {
		return nil
	}
	return value
}

// listIfGiven is nil for a flag that was left alone, and empty for one that was emptied.
func listIfGiven[T ~string](flags *pflag.FlagSet, name string, values []T) []T {
	if !flags.Changed(name) {
		return nil
	}
	return slices.DeleteFunc(append([]T{}, values...), func(value T) bool { return value == "" })
}

// scheduleFlags returns a function that gives the change once the flags are read.
func scheduleFlags(env Env, cmd *cobra.Command) func() (schedule.Change, error) {
	var change schedule.Change
	flags := cmd.Flags()
	if cmd.Name() == "update" {
		flags.StringVar(&change.ScanID, "scan", "", "take the target, and the configuration of rescans, from this `SCAN`")
	}
	flags.StringVar((*string)(&change.Timing.Frequency), "frequency", "", "daily, weekly or monthly")
	day := flags.String("day", "", "weekly, a weekday's name (default monday); monthly, 1 to 31 or last (default 1)")
	flags.StringVar(&change.Timing.Time, "time", "", "the time of day, `HH:MM` (default 09:00)")
	flags.StringVar(&change.Timing.Timezone, "timezone", "", "an IANA `ZONE`, such as Europe/Berlin (default UTC)")
	email := flags.StringSlice("email", nil, "mail each report to these `ADDRESSES`; replaces the list, and '' empties it")
	channel := flags.String("slack-channel", "", "a Slack `CHANNEL`")
	rescan := flags.Bool("rescan", false, "scan before each report")
	readReport, readConfiguration := scheduledReportFlags(flags), rescanFlags(env, flags)

	return func() (_ schedule.Change, err error) {
		asked := readReport("")
		change.Format, change.Template, change.Compliance = asked.Format, asked.Template, listIfGiven(flags, "compliance", asked.Compliance)
		change.Options = schedule.OptionsChange{
			IncludeRemediation: asked.Options.IncludeRemediation, IncludePOC: asked.Options.IncludePOC,
			ExecutiveSummary: asked.Options.ExecutiveSummary,
			CompanyName:      ifGiven(flags, "company-name", &asked.Options.CompanyName),
			LogoURL:          ifGiven(flags, "logo-url", &asked.Options.LogoURL),
		}
		change.Delivery = schedule.DeliveryRequest{Email: listIfGiven(flags, "email", *email),
			SlackChannel: ifGiven(flags, "slack-channel", channel)}
		change.Rescan = ifGiven(flags, "rescan", rescan)
		if change.Configuration, err = readConfiguration(); err == nil && *day != "" {
			change.Timing.Day, err = json.Marshal(*day)
		}
		return change, err
	}
}

// scheduledReportFlags adds the flags of a single report. Here --format is taken, by the command's own output.
func scheduledReportFlags(flags *pflag.FlagSet) func(scanID string) report.Request {
	var single cobra.Command
	read := reportRequestFlags(&single)
	single.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name == "format" {
			flag.Name, flag.Usage = "file-format", "pdf, html, json or docx (default pdf)"
		}
		flags.AddFlag(flag)
	})
	return read
}

func rescanFlags(env Env, flags *pflag.FlagSet) func() (*scan.Overrides, error) {
	mode := flags.String("mode", "", "for rescans: quick, standard or deep")
	instructions := flags.String("instructions", "", "for rescans: `TEXT`, or @FILE, in place of the earlier ones")
	config := flags.String("config", "", "for rescans: replace the settings that this `FILE` has, and keep the rest")
	onlyOnce(flags, "config", "instructions")
	allow, choose := allowWriteOverrides(flags), checksOverrides(flags)

	return func() (*scan.Overrides, error) {
		names := []string{"mode", "instructions", "config", "allow-write", "reset-allow-writes", "checks", "skip-checks"}
		if !slices.ContainsFunc(names, flags.Changed) {
			return nil, nil
		}
		var overrides scan.Overrides
		if flags.Changed("config") {
			var err error
			if overrides, err = scanfile.Read[scan.Overrides](*config, env.LookupEnv); err != nil {
				return nil, usage("--config: %w", err)
			}
		}
		overrides.Mode = cmp.Or(spec.Mode(*mode), overrides.Mode)
		allow(&overrides)
		choose(&overrides)
		if !flags.Changed("instructions") {
			return &overrides, nil
		}
		text, err := readInstructions(*instructions)
		overrides.Instructions = &text
		return &overrides, err
	}
}
