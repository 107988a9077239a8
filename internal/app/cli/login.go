package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/app/local"
	"assay/internal/domain/account"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	adapters "assay/internal/platform/local"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
)

func loginCommand(env Env) *cobra.Command {
	conn := connection{runsScans: true}
	var asked requestFlags
	var record loginRecording
	var format string
	cmd := command("login [URL]", "Try the configured logins with no scan, or record one", func(cmd *cobra.Command, args []string) error {
		format, err := problem.Choose("--format", format, "text", []string{"text", "json"})
		if err != nil {
			return err
		}
		request, err := asked.request(env)
		if err != nil {
			return err
		}
		target := strings.Join(args, "")
		request.Target = cmp.Or(target, request.Target)
		if err := record.prepare(env, cmd); err != nil {
			return err
		}
		if conn.data != "" && !adapters.Exists(conn.data) { // a new folder has no ceilings to keep to
			return usage("%s is not an Assay data folder", conn.data)
		}
		var trials loginTrials
		err = conn.withDeployment(cmd.Context(), env, func(h *local.Deployment, operator account.Caller) error {
			if record.wanted {
				if request, err = record.run(cmd.Context(), env, h, operator, asked, request, target); err != nil {
					return err
				}
			}
			authorised, err := h.Service.Scans.AuthoriseLogins(cmd.Context(), operator, request)
			if err == nil {
				trials, err = h.Pipeline.TryLogins(cmd.Context(), authorised)
			}
			return err
		})
		if err != nil {
			return err
		}
		if format == "json" {
			return problem.First(writeJSON(env.Stdout, trials), trials.verdict())
		}
		trials.print(env.printer(env.Stdout))
		return trials.verdict()
	})
	asked.registerForLogins(cmd)
	record.register(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "text or json")
	cmd.Flags().StringVar(&conn.data, "data", "", "take verified targets and their ceilings from this data `DIR`")
	conn.allowFlag(cmd)
	conn.proxy.register(cmd)
	fromEnvironment(cmd, "data")
	return cmd
}

type loginTrials []outcome.LoginTrial

var trialStyles = map[outcome.TrialResult]string{outcome.TrialFailed: "1;31", outcome.TrialWorked: "1;32", outcome.TrialUnconfirmed: "1;33"}

func (trials loginTrials) print(out printer) {
	for _, trial := range trials {
		out.line("%s (%s): %s", bold(trial.User), trial.Type, styled{trialStyles[trial.Result], string(trial.Result)})
		out.prose("  ", trial.Reason)
		if trial.Result == outcome.TrialWorked {
			continue
		}
		for _, step := range trial.Steps {
			out.line("    %s %s: %s", step.Method, step.URL, either(step.Status == 0, "no reply", strconv.Itoa(step.Status)))
		}
	}
}

func (trials loginTrials) verdict() error {
	failed := lists.Count(trials, func(t outcome.LoginTrial) bool { return t.Result == outcome.TrialFailed })
	unconfirmed := lists.Count(trials, func(t outcome.LoginTrial) bool { return t.Result == outcome.TrialUnconfirmed })
	switch {
	case failed > 0:
		return fmt.Errorf("%s failed", english.Count(failed, "login"))
	case unconfirmed > 0:
		return exit{exitIncomplete, fmt.Errorf("%s could not be confirmed", english.Count(unconfirmed, "login"))}
	}
	return nil
}
