package cli

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/target"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

func targetsCommand(env Env) *cobra.Command {
	return group("targets", "Claim and verify the hosts that you scan; TARGET is an id or a host",
		addTargetCommand(env),
		listing[wire.Target]{
			use: "list", short: "List targets", path: "/targets", header: "ID HOST STATUS ENVIRONMENT WRITES RATE",
			row: func(t wire.Target) []string {
				return []string{t.ID, t.Host, t.Status, string(t.Environment), string(t.Ceilings.Writes), fmt.Sprint(t.Ceilings.RequestsPerSecond)}
			},
		}.command(env),
		apiCommand(env, "show TARGET", "Show a target", onTarget[wire.Target](http.MethodGet, "", nil), printTarget),
		apiCommand(env, "verify TARGET", "Look for a target's token in DNS and in its file",
			onTarget[wire.Target](http.MethodPost, "/verify", nil), printTarget),
		updateTargetCommand(env),
		apiCommand(env, "delete TARGET", "Delete a target", onTarget[wire.Deleted](http.MethodDelete, "", nil), printDeleted))
}

// onTarget is the call of a command whose argument is a target's id or host. Change may be nil.
func onTarget[Data any](method, suffix string, change func() target.Change) func(call) (Data, error) {
	return func(c call) (none Data, _ error) {
		id := c.args[0]
		if !strings.HasPrefix(id, "tgt_") {
			name, err := target.NameOf(id)
			if err != nil {
				return none, err
			}
			targets, err := client.All[wire.Target](c.ctx, c.client, "/targets", nil)
			if err != nil {
				return none, err
			}
			found := slices.IndexFunc(targets, func(t wire.Target) bool { return t.Host == name })
			if found < 0 {
				return none, fmt.Errorf("%s is not among the targets; assay targets list shows them", id)
			}
			id = targets[found].ID
		}
		var body any
		if change != nil {
			body = change()
		}
		return client.Call[Data](c.ctx, c.client, method, "/targets/"+url.PathEscape(id)+suffix, body)
	}
}

// changeFlags returns a function that gives the change once the flags are read.
func changeFlags(cmd *cobra.Command) func() target.Change {
	var change target.Change
	var rate int
	flags := cmd.Flags()
	flags.StringVar((*string)(&change.Environment), "environment", "", "production or test; a new target is production")
	flags.StringVar((*string)(&change.Ceilings.Writes), "writes", "", "the most that a scan may write: none, careful or all")
	flags.Var(positive{&rate}, "rate", "the most requests a second")
	exclude := flags.StringArray("exclude", nil, "a `PATTERN` that no scan may request; repeatable, and replaces the list; '' empties it")
	allowModel := flags.Bool("allow-model", true, "whether a model may see the target's pages")
	return func() target.Change {
		if rate > 0 {
			change.Ceilings.RequestsPerSecond = &rate
		}
		change.Ceilings.Exclude = listIfGiven(flags, "exclude", *exclude)
		change.Ceilings.AllowModel = ifGiven(flags, "allow-model", allowModel)
		return change
	}
}

func addTargetCommand(env Env) *cobra.Command {
	var change func() target.Change
	cmd := apiCommand(env, "add HOST", "Claim a host, and show how to verify it", func(c call) (wire.Target, error) {
		given := change()
		return ask[wire.Target](c, http.MethodPost, "/targets",
			target.Request{Host: c.args[0], Environment: given.Environment, Ceilings: given.Ceilings})
	}, printTarget)
	change = changeFlags(cmd)
	return cmd
}

func updateTargetCommand(env Env) *cobra.Command {
	var change func() target.Change
	cmd := apiCommand(env, "update TARGET", "Change a target's environment or ceilings",
		onTarget[wire.Target](http.MethodPatch, "", func() target.Change { return change() }), printTarget)
	change = changeFlags(cmd)
	return cmd
}

func printTarget(out printer, t wire.Target) {
	status := t.Status
	if t.Verified {
		status = fmt.Sprintf("verified by %s, %s", t.VerifiedBy, moment(*t.VerifiedAt))
	}
	out.facts([][]string{
		{"Target", t.ID},
		{"Host", t.Host},
		{"Status", status},
		{"Ceilings", fmt.Sprintf("%s: writes %s, %d requests a second", t.Environment, t.Ceilings.Writes, t.Ceilings.RequestsPerSecond)},
		{"Excluded", strings.Join(t.Ceilings.Exclude, " ")},
	})
	if t.Verified {
		return
	}
	out.line("\nTo verify it, publish the line\n\n  %s\n\nin the file %s", t.Token, t.Verification.FileURL)
	if t.Verification.DNSName != "" {
		out.line("or as a TXT record of %s, which also covers subdomains,", t.Verification.DNSName)
	}
	out.line("and run: assay targets verify %s", t.Host)
}
