package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/application"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

const applicationsPath, applicationPath = "/applications", "/applications/%s"

func applicationsCommand(env Env) *cobra.Command {
	pausing := func(use, short string, paused bool) *cobra.Command {
		change := application.Change{Schedule: application.ScheduleEdit{Paused: &paused}}
		return apiCommand(env, use, short, byName(send[wire.ApplicationDetail](http.MethodPatch, applicationPath, change)), printApplication)
	}
	return group("applications", "Save scans as applications, and edit, scan and schedule them",
		createApplicationCommand(env),
		listing[wire.Application]{
			use: "list", short: "List applications, newest first", path: applicationsPath, header: "ID NAME OPEN LAST-SCAN NEXT TARGET",
			row: func(a wire.Application) []string {
				return []string{a.ID, a.Name, openFlawsOf(a), lastScanOf(a), momentOr(a.NextRunAt, "-"), a.Target}
			},
		}.command(env),
		apiCommand(env, "show APPLICATION", "Show an application, by its name or its id",
			byName(get[wire.ApplicationDetail](applicationPath)), printApplication),
		updateApplicationCommand(env),
		scanApplicationCommand(env),
		pausing("pause APPLICATION", "Stop an application's scheduled scans", true),
		pausing("resume APPLICATION", "Let its scheduled scans run again", false),
		apiCommand(env, "delete APPLICATION", "Delete an application, and keep its scans and triage",
			byName(send[wire.Deleted](http.MethodDelete, applicationPath, nil)), printDeleted))
}

// byName lets a command's argument be an application's name as well as its id.
func byName[Data any](work func(call) (Data, error)) func(call) (Data, error) {
	return func(c call) (none Data, _ error) {
		if ids.Valid(application.IDPrefix, c.args[0]) {
			return work(c)
		}
		named, _, err := client.Page[wire.Application](c.ctx, c.client, applicationsPath, url.Values{"name": {c.args[0]}})
		if err != nil {
			return none, err
		}
		// A former name would find it too, and an empty one would find all.
		if len(named) != 1 || named[0].Name != c.args[0] {
			return none, problem.Missing("application", c.args[0])
		}
		c.args = []string{named[0].ID}
		return work(c)
	}
}

func createApplicationCommand(env Env) *cobra.Command {
	var read func() (application.Change, error)
	var from string
	cmd := apiCommand(env, "create NAME", "Save an application from flags, a file or a scan", func(c call) (wire.ApplicationDetail, error) {
		given, err := read()
		if err != nil {
			return wire.ApplicationDetail{}, err
		}
		return ask[wire.ApplicationDetail](c, http.MethodPost, applicationsPath,
			application.Request{Name: c.args[0], ScanID: from, Scan: given.Scan, Schedule: given.Schedule})
	}, printApplication)
	cmd.Flags().StringVar(&from, "scan", "", "start from the settings and secrets of this past `SCAN`")
	read = applicationFlags(env, cmd)
	return cmd
}

func updateApplicationCommand(env Env) *cobra.Command {
	var read func() (application.Change, error)
	var name string
	cmd := apiCommand(env, "update APPLICATION", "Change the parts of an application that flags name",
		byName(func(c call) (wire.ApplicationDetail, error) {
			change, err := read()
			if err != nil {
				return wire.ApplicationDetail{}, err
			}
			change.Name = name
			return ask[wire.ApplicationDetail](c, http.MethodPatch, applicationPath, change)
		}), printApplication)
	cmd.Flags().StringVar(&name, "name", "", "a new `NAME`; its scans and triage stay with it")
	read = applicationFlags(env, cmd)
	return cmd
}

func scanApplicationCommand(env Env) *cobra.Command {
	var request application.StartRequest
	cmd := apiCommand(env, "scan APPLICATION", "Queue a scan of an application", byName(func(c call) (wire.Scan, error) {
		if env.getenv("ASSAY_URL") == "" {
			env.printer(env.Stderr).line("The scan runs once assay serve has this data folder open.")
		}
		return ask[wire.Scan](c, http.MethodPost, applicationPath+"/scans", request)
	}), func(out printer, s wire.Scan) { printStatus(out, s.ScanStatus) })
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "map the application by reads, and test nothing")
	cmd.Flags().BoolVar(&request.IgnoreWindows, "ignore-windows", false, "scan now and to the end, whatever its time windows say")
	return cmd
}

func openFlawsOf(a wire.Application) string {
	if a.Flaws == nil {
		return "-"
	}
	return fmt.Sprint(a.Flaws.Open) + either(a.Flaws.Overdue > 0, fmt.Sprintf(" (%d overdue)", a.Flaws.Overdue), "")
}

func lastScanOf(a wire.Application) string {
	if a.LastScan == nil {
		return "none"
	}
	return state(*a.LastScan)
}

func printApplication(out printer, a wire.ApplicationDetail) {
	s, join := a.Scan, func(items []string) string { return strings.Join(items, ", ") }
	out.facts([][]string{
		{"Application", a.Name + ", " + a.ID},
		{"Target", s.Target},
		{"Open flaws", openFlawsOf(a.Application)},
		{"Scan", string(s.Mode) + " " + string(s.Type)},
		{"Login", string(cmp.Or(s.Authentication, &scan.LoginSettings{Type: "none"}).Type)},
		{"Further users", join(lists.Map(s.Identities, func(user scan.UserSettings) string { return user.Name }))},
		{"Only", join(s.Scope.Include)},
		{"Never", join(s.Scope.Exclude)},
		{"Further origins", join(s.Scope.Origins)},
		{"Writes", string(s.Writes)},
		{"Also allowed", join(s.AllowWrites)},
		{"Typed rules", either(len(s.Rules) > 0, fmt.Sprint(len(s.Rules)), "")},
		{"Checks", scan.DescribeChecks(s.Checks)},
		{"Sealed", join(s.Sealed)},
		{"Scanned", a.Schedule.When()},
		{"Windows", a.Schedule.Within()},
		{"Next scan", momentOr(a.NextRunAt, "")},
		{"Last scan", strings.TrimSpace(lastScanOf(a.Application) + " " + cmp.Or(a.LastScan, &wire.ScanStatus{}).ID)},
	})
	printWarnings(out, a.Warnings)
}
