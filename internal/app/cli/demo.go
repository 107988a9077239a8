package cli

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"assay/internal/app/demo"
	"assay/internal/app/local"
	"assay/internal/scanner/gate/session"
)

func demoCommand(env Env) *cobra.Command {
	var exitAfter bool
	cmd := command("demo", "Start a practice site and the service on loopback, and scan one with the other",
		func(cmd *cobra.Command, _ []string) (err error) {
			ctx := cmd.Context()
			practice, err := demo.Start()
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, practice.Close()) }()
			config := local.Config{Dir: practice.Dir, Settings: practice.Settings, Network: env.Network, Logger: env.logger(slog.LevelWarn)}
			if config.Browser, err = env.browser(); err != nil {
				return err
			}
			return serve(ctx, "127.0.0.1:0", config, func(at running) error {
				if err := scanPractice(ctx, env, practice, at, !exitAfter); err != nil || exitAfter {
					return err
				}
				out := env.printer(env.Stdout)
				out.line("\nThe site and the service keep running until you press Ctrl-C. In another terminal:\n")
				printSettings(out, at.api, at.key)
				out.line("  export %s=%s  # for the curl commands", session.TokenVariable, practice.Site.Token)
				out.line("  assay scans list")
				printSignIn(out, at)
				<-ctx.Done()
				return nil
			})
		})
	cmd.Flags().BoolVar(&exitAfter, "exit", false, "stop after the scan")
	return cmd
}

func scanPractice(ctx context.Context, env Env, practice demo.Demo, at running, kept bool) error {
	env.printer(env.Stderr).line("A bookshop with deliberate flaws is at %s, and the API at %s", practice.Site.URL, at.api)
	result, err := runScan(ctx, env, env.client(at.api, at.key, nil), practice.Request())
	if err != nil {
		return err
	}
	result.kept = kept
	result.print(env.printer(env.Stdout))
	return result.verdict(threshold{})
}
