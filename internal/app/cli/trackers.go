package cli

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/notify/ticket"
	"assay/internal/platform/textfile"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

const trackersPath, trackerTokenVariable = "/integrations/trackers", "ASSAY_TRACKER_TOKEN"

func trackersCommand(env Env) *cobra.Command {
	return group("trackers", "Set up the GitHub repositories and Jira projects that take tickets",
		addTrackerCommand(env),
		listing[wire.Tracker]{
			use: "list", short: "List trackers", locate: at(trackersPath), header: "ID KIND DESTINATION TAKES",
			row: func(t wire.Tracker) []string { return []string{t.ID, string(t.Kind), t.Destination(), takenBy(t)} },
		}.command(env),
		apiCommand(env, "show TRACKER", "Show a tracker", send[wire.Tracker](http.MethodGet, trackersPath+"/%s"), printTracker),
		updateTrackerCommand(env),
		deleteCommand(env, "delete TRACKER", "Delete a tracker, and keep its tickets' links", trackersPath+"/%s"))
}

// trackerFlags are those of add and update. The token has none, since other users can read a command line.
type trackerFlags struct {
	ticket.TrackerRequest
	tokenFile string
	conn      connection
}

func (f *trackerFlags) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.tokenFile, "token-file", "", "read the token from this `FILE`, and not from $"+trackerTokenVariable)
	flags.StringVar(&f.URL, "url", "", "the Jira site, or the API of GitHub Enterprise")
	flags.StringVar(&f.Repository, "repository", "", "GitHub: `OWNER/NAME`")
	flags.StringArrayVar(&f.Labels, "label", nil, "GitHub: a `LABEL` for every issue; repeatable, and replaces the list; '' empties it")
	flags.BoolVar(&f.AllowPublic, "allow-public", false, "GitHub: file in a public repository, which publishes the flaws")
	flags.StringVar(&f.Email, "email", "", "Jira: the `ADDRESS` of the token's owner")
	flags.StringVar(&f.ProjectKey, "project-key", "", "Jira: the project's `KEY`")
	flags.StringVar(&f.IssueType, "issue-type", "", "Jira: the issues' `TYPE`; a new tracker's is Bug")
	flags.StringArrayVar(&f.Projects, "project", nil, "take the tickets of scans with this project `NAME`; repeatable, and replaces the list; '' empties it")
	flags.BoolVar(&f.Default, "default", false, "take the tickets that no other tracker does")
	flags.Var(&f.conn.egress, "allow-egress", "with --data: let the tracker be at a private HOST[:PORT], *.DOMAIN or CIDR; repeatable")
	fromEnvironment(cmd, "allow-egress")
}

// read completes the request. Without needsToken, only a file gives one.
func (f *trackerFlags) read(env Env, needsToken bool) (err error) {
	isEmpty := func(name string) bool { return name == "" }
	f.Labels, f.Projects = slices.DeleteFunc(f.Labels, isEmpty), slices.DeleteFunc(f.Projects, isEmpty)
	if f.tokenFile != "" {
		if f.Token, err = textfile.Read(f.tokenFile); err != nil {
			return usage("--token-file: %w", err)
		}
	} else if needsToken {
		f.Token = env.getenv(trackerTokenVariable)
	}
	if strings.TrimSpace(f.Token) == "" && (needsToken || f.tokenFile != "") {
		return usage("put the token in %s, or in a file named by --token-file", trackerTokenVariable)
	}
	return nil
}

func addTrackerCommand(env Env) *cobra.Command {
	var f trackerFlags
	cmd := apiCommandOver(env, &f.conn, "add github|jira", "Add a tracker, with the token in "+trackerTokenVariable+" or a file",
		func(ctx context.Context, c *client.Client, args []string) (wire.Tracker, error) {
			if err := f.read(env, true); err != nil {
				return wire.Tracker{}, err
			}
			f.Kind = ticket.Kind(args[0])
			return client.Call[wire.Tracker](ctx, c, http.MethodPost, trackersPath, f.TrackerRequest)
		}, printTracker)
	f.define(cmd)
	return cmd
}

func updateTrackerCommand(env Env) *cobra.Command {
	var f trackerFlags
	var newToken bool
	var cmd *cobra.Command
	cmd = apiCommandOver(env, &f.conn, "update TRACKER", "Change a tracker's token or settings",
		func(ctx context.Context, c *client.Client, args []string) (wire.Tracker, error) {
			// The variable may hold another tracker's token, so it is read only on request.
			if err := f.read(env, newToken); err != nil {
				return wire.Tracker{}, err
			}
			return client.Call[wire.Tracker](ctx, c, http.MethodPatch, trackersPath+"/"+url.PathEscape(args[0]), ticket.TrackerChange{
				Token: f.Token, URL: ifFlagged(cmd, "url", f.URL), Repository: ifFlagged(cmd, "repository", f.Repository), Labels: f.Labels,
				AllowPublic: ifFlagged(cmd, "allow-public", f.AllowPublic), Email: ifFlagged(cmd, "email", f.Email),
				ProjectKey: ifFlagged(cmd, "project-key", f.ProjectKey), IssueType: ifFlagged(cmd, "issue-type", f.IssueType),
				Projects: f.Projects, Default: ifFlagged(cmd, "default", f.Default),
			})
		}, printTracker)
	f.define(cmd)
	cmd.Flags().BoolVar(&newToken, "new-token", false, "replace the token with $"+trackerTokenVariable+"; a new --url needs this or --token-file")
	return cmd
}

func ifFlagged[T any](cmd *cobra.Command, name string, value T) *T {
	if !cmd.Flags().Changed(name) {
		return nil
	}
	return &value
}

func takenBy(t wire.Tracker) string {
	if t.Default {
		return strings.Join(append([]string{"(default)"}, t.Projects...), ", ")
	}
	return strings.Join(t.Projects, ", ")
}

func printTracker(out printer, t wire.Tracker) {
	rows := [][]string{
		{"Tracker", t.ID}, {t.Kind.Name(), t.Destination() + " at " + t.URL}, {"Labels", strings.Join(t.Labels, ", ")},
		{"User", t.Email}, {"Issue type", t.IssueType}, {"Takes", takenBy(t)},
	}
	if t.AllowPublic {
		rows = append(rows, []string{"Warning", "tickets are filed even if the repository is public"})
	}
	out.table(slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }))
}
