package cli

import (
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/notify/ticket"
	"assay/internal/platform/textfile"
	"assay/internal/transport/api/wire"
)

const trackersPath, trackerTokenVariable = "/integrations/trackers", "ASSAY_TRACKER_TOKEN"

func trackersCommand(env Env) *cobra.Command {
	return group("trackers", "Set up the GitHub repositories and Jira projects that take tickets",
		addTrackerCommand(env),
		listing[wire.Tracker]{
			use: "list", short: "List trackers", path: trackersPath, header: "ID KIND DESTINATION TAKES",
			row: func(t wire.Tracker) []string { return []string{t.ID, string(t.Kind), t.Destination(), takenBy(t)} },
		}.command(env),
		apiCommand(env, "show TRACKER", "Show a tracker", get[wire.Tracker](trackersPath+"/%s"), printTracker),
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
	flags.StringArrayVar(&f.Projects, "project", nil,
		"take the tickets of scans with this project `NAME`; repeatable, and replaces the list; '' empties it")
	flags.BoolVar(&f.Default, "default", false, "take the tickets that no other tracker does")
	f.conn.egressFlag(cmd, "with --data: let the tracker be at")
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
		func(c call) (wire.Tracker, error) {
			if err := f.read(env, true); err != nil {
				return wire.Tracker{}, err
			}
			f.Kind = ticket.Kind(c.args[0])
			return ask[wire.Tracker](c, http.MethodPost, trackersPath, f.TrackerRequest)
		}, printTracker)
	f.define(cmd)
	return cmd
}

func updateTrackerCommand(env Env) *cobra.Command {
	var f trackerFlags
	var newToken bool
	cmd := apiCommandOver(env, &f.conn, "update TRACKER", "Change a tracker's token or settings",
		func(c call) (wire.Tracker, error) {
			// The variable may hold another tracker's token, so it is read only on request.
			if err := f.read(env, newToken); err != nil {
				return wire.Tracker{}, err
			}
			return ask[wire.Tracker](c, http.MethodPatch, trackersPath+"/%s", ticket.TrackerChange{
				Token: f.Token, URL: ifGiven(c.flags, "url", &f.URL), Repository: ifGiven(c.flags, "repository", &f.Repository), Labels: f.Labels,
				AllowPublic: ifGiven(c.flags, "allow-public", &f.AllowPublic), Email: ifGiven(c.flags, "email", &f.Email),
				ProjectKey: ifGiven(c.flags, "project-key", &f.ProjectKey), IssueType: ifGiven(c.flags, "issue-type", &f.IssueType),
				Projects: f.Projects, Default: ifGiven(c.flags, "default", &f.Default),
			})
		}, printTracker)
	f.define(cmd)
	cmd.Flags().BoolVar(&newToken, "new-token", false,
		"replace the token with $"+trackerTokenVariable+"; a new --url needs this or --token-file")
	cmd.MarkFlagsMutuallyExclusive("new-token", "token-file")
	return cmd
}

func takenBy(t wire.Tracker) string {
	if t.Default {
		return strings.Join(append([]string{"(default)"}, t.Projects...), ", ")
	}
	return strings.Join(t.Projects, ", ")
}

func printTracker(out printer, t wire.Tracker) {
	out.facts([][]string{
		{"Tracker", t.ID}, {t.Kind.Name(), t.Destination() + " at " + t.URL}, {"Labels", strings.Join(t.Labels, ", ")},
		{"User", t.Email}, {"Issue type", t.IssueType}, {"Takes", takenBy(t)},
		{"Warning", either(t.AllowPublic, "tickets are filed even if the repository is public", "")},
	})
}
