package cli

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/finding"
	"assay/internal/domain/notify/chat"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/transport/api/wire"
)

const slackPath = "/integrations/slack"

func slackCommand(env Env) *cobra.Command {
	return group("slack", "See and route what is posted to Slack. A workspace is connected in the dashboard.",
		apiCommand(env, "show", "Show the connection and its settings", get[chat.Status](slackPath), printSlack),
		slackSetCommand(env), slackRouteCommand(env),
		apiCommand(env, "disconnect", "Disconnect the workspace, and keep the settings", send[wire.Deleted](http.MethodDelete, slackPath, nil),
			func(out printer, left wire.Deleted) { out.line("Disconnected %s", left.ID) }),
		command("manifest URL", "Print the manifest of a Slack app for the service at URL", func(_ *cobra.Command, args []string) error {
			if args[0] == "" || scan.CheckCallbackURL(args[0]) != nil || strings.ContainsAny(args[0], "?#") {
				return usage("URL must be the address at which Slack reaches this service, such as https://assay.example.com")
			}
			_, err := fmt.Fprintln(env.Stdout, chat.Manifest(baseOf(args[0])))
			return err
		}))
}

func slackSetCommand(env Env) *cobra.Command {
	var change chat.Change
	on, to := &change.Notifications, &change.Channels
	switches := map[string]**bool{
		"scan-started": &on.ScanStarted, "scan-completed": &on.ScanCompleted, "critical-finding": &on.CriticalFinding,
		"high-finding": &on.HighFinding, "medium-finding": &on.MediumFinding, "weekly-summary": &on.WeeklySummary,
	}
	channels := map[string]**string{"default": &to.Default, "critical": &to.Critical, "scans": &to.Scans, "weekly": &to.Weekly}
	var users []string
	cmd := apiCommand(env, "set", "Change the settings that flags name", func(c call) (chat.Status, error) {
		for name, field := range switches {
			*field = ifGiven(c.flags, name, *field)
		}
		for name, field := range channels {
			*field = ifGiven(c.flags, name+"-channel", *field)
		}
		change.AllowedUsers = listIfGiven(c.flags, "allowed-user", users)
		return ask[chat.Status](c, http.MethodPut, slackPath, change)
	}, printSlack)
	for name, field := range switches {
		*field = cmd.Flags().Bool(name, false, "post this notification; =false stops it")
	}
	for name, field := range channels {
		*field = cmd.Flags().String(name+"-channel", "", "a `CHANNEL`, such as '#security'; '' for none")
	}
	cmd.Flags().StringSliceVar(&users, "allowed-user", nil, "the member `ID` of one who may act; repeatable; '' for nobody")
	return cmd
}

func slackRouteCommand(env Env) *cobra.Command {
	var channel string
	var severities []string
	var remove bool
	cmd := apiCommand(env, "route PROJECT", "Give a project a channel or severities of its own", func(c call) (chat.Status, error) {
		project := &chat.ProjectChange{Channel: ifGiven(c.flags, "channel", &channel)}
		if c.flags.Changed("notify-on") {
			project.NotifyOn = lists.As[finding.Severity](severities)
		}
		if remove {
			project = nil
		}
		return ask[chat.Status](c, http.MethodPut, slackPath, chat.Change{Projects: map[string]*chat.ProjectChange{c.args[0]: project}})
	}, printSlack)
	cmd.Flags().StringVar(&channel, "channel", "", "the project's `CHANNEL`")
	cmd.Flags().StringSliceVar(&severities, "notify-on", nil, "the `SEVERITIES` to announce, such as critical,high")
	cmd.Flags().BoolVar(&remove, "remove", false, "route the project like any other")
	cmd.MarkFlagsOneRequired("channel", "notify-on", "remove")
	cmd.MarkFlagsMutuallyExclusive("remove", "channel")
	cmd.MarkFlagsMutuallyExclusive("remove", "notify-on")
	return cmd
}

func printSlack(out printer, s chat.Status) {
	workspace := "None"
	if s.Workspace != nil {
		workspace = s.Workspace.Name + " (" + s.Workspace.ID + ")"
	}
	where := func(on bool, channel string) string {
		return either(on, cmp.Or(channel, s.DefaultChannel, "No channel"), "Off")
	}
	on, to := s.Notifications, s.Channels
	rows := [][]string{
		{"Workspace", workspace}, {"Scan started", where(on.ScanStarted, to.Scans)}, {"Scan completed", where(on.ScanCompleted, to.Scans)},
		{"Critical finding", where(on.CriticalFinding, to.Critical)}, {"High finding", where(on.HighFinding, "")},
		{"Medium finding", where(on.MediumFinding, "")},
		{"Weekly summary", where(on.WeeklySummary, to.Weekly)},
		{"Who may act", cmp.Or(strings.Join(s.AllowedUsers, ", "), "Nobody")},
	}
	for _, name := range slices.Sorted(maps.Keys(s.Projects)) {
		project := s.Projects[name]
		route := cmp.Or(project.Channel, "The channels above")
		if !project.FollowsSwitches() {
			route += fmt.Sprint(", for ", project.NotifyOn)
		}
		rows = append(rows, []string{"Project " + name, route})
	}
	out.table(rows)
	for _, warning := range s.Warnings {
		out.line("Warning: %s", warning)
	}
}
