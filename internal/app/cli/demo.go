package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/app/demo/bookshop"
	"assay/internal/app/local"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate/session"
)

func demoCommand(env Env) *cobra.Command {
	var exitAfter bool
	cmd := command("demo", "Start a practice site and the service on loopback, and scan one with the other", func(ctx context.Context, _ []string) (err error) {
		site, err := bookshop.Start(bookshop.Options{})
		if err != nil {
			return err
		}
		defer site.Close()
		allowed, err := netguard.ParseRules([]string{strings.TrimPrefix(site.URL, "http://")})
		if err != nil {
			return err
		}
		data, err := os.MkdirTemp("", "assay-demo-")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(data)) }()
		config := local.Config{Dir: data, Settings: service.Settings{AllowTargets: allowed}, Network: env.Network, Logger: env.logger(slog.LevelWarn)}
		if config.Browser, err = env.browser(); err != nil {
			return err
		}
		return serve(ctx, "127.0.0.1:0", config, func(at running) error {
			if err := scanPractice(ctx, env, site, at.api, at.key); err != nil || exitAfter {
				return err
			}
			out := env.printer(env.Stdout)
			out.line("\nThe site and the service keep running until you press Ctrl-C. In another terminal:\n")
			printSettings(out, at.api, at.key)
			out.line("  export %s=%s  # for the curl commands", session.TokenVariable, site.Token)
			out.line("  assay scans list")
			printSignIn(out, at)
			<-ctx.Done()
			return nil
		})
	})
	cmd.Flags().BoolVar(&exitAfter, "exit", false, "stop after the scan")
	return cmd
}

func scanPractice(ctx context.Context, env Env, site *bookshop.Site, address, key string) error {
	env.printer(env.Stderr).line("A bookshop with deliberate flaws is at %s, and the API at %s", site.URL, address)
	result, err := runScan(ctx, env, env.client(address, key, nil), scan.Request{
		Target: site.URL, Name: "Demo", Mode: spec.Quick, AllowWrites: bookshop.AllowWrites(), Limits: spec.Limits{RequestsPerSecond: 1000},
		Authentication: &spec.Authentication{Type: spec.AuthBearer, Token: site.Token},
	})
	if err != nil {
		return err
	}
	result.print(env.printer(env.Stdout))
	return result.verdict(threshold{})
}
