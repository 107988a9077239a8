// Package cli is the command line.
package cli

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/platform"
	"assay/internal/platform/model"
	"assay/internal/platform/model/provider"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/chromium"
)

// Env is all that the command takes from its process.
type Env struct {
	LookupEnv      func(name string) (string, bool)
	Stdin          io.ReadCloser
	Stdout, Stderr io.Writer
	Network        netguard.Network
}

func (e Env) getenv(name string) string {
	value, _ := e.LookupEnv(name)
	return strings.TrimSpace(value)
}

func (e Env) logger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(e.Stderr, &slog.HandlerOptions{Level: level}))
}

// browser gives nil when there is none. It starts no process until a page needs one.
func (e Env) browser() (browser.Port, error) {
	path, err := chromium.Find(e.getenv)
	if err != nil || path == "" {
		return nil, asUsage(err)
	}
	return chromium.New(path, chromium.Options{Logger: e.logger(slog.LevelWarn)}), nil
}

// model gives nil when none is configured. It makes no call.
func (e Env) model(ctx context.Context) (model.Model, error) {
	m, err := provider.FromEnv(ctx, e.getenv)
	return m, asUsage(err)
}

// The exit codes.
const (
	exitPassed = iota
	exitError
	exitUsage
	exitFindings
	exitIncomplete
)

// exit is an error with an exit code of its own.
type exit struct {
	code int
	error
}

func usage(format string, args ...any) error { return exit{exitUsage, fmt.Errorf(format, args...)} }

// asUsage makes an error a mistake in the use of a command. Nil stays nil.
func asUsage(err error) error {
	if err == nil {
		return nil
	}
	return exit{exitUsage, err}
}

// exitCode is the one place where errors become exit codes.
func exitCode(err error) int {
	if coded, ok := errors.AsType[exit](err); ok {
		return coded.code
	}
	if code := problem.CodeOf(err); code == problem.Validation || code == problem.PayloadTooLarge {
		return exitUsage
	}
	return exitError
}

// Run carries out one command line, and returns its exit code.
func Run(ctx context.Context, env Env, args []string) int {
	root := group("assay", "Assay scans web applications that you may test, and proves what it reports",
		demoCommand(env), withHelp(scanCommand(env), "scan", "model"), withHelp(serveCommand(env), "serve", "model"),
		applicationsCommand(env), scansCommand(env), findingsCommand(env), rulesCommand(env), targetsCommand(env),
		reportsCommand(env), webhooksCommand(env), slackCommand(env), trackersCommand(env), ticketsCommand(env),
		withHelp(replayCommand(env), "replay"), withHelp(loginCommand(env), "login"), withHelp(mcpCommand(env), "mcp", "model"),
		checksCommand(env), keysCommand(env), grantsCommand(env), auditCommand(env), adminCommand(env), versionCommand(env))
	completeChoices(root)
	root.Version, root.SilenceErrors, root.SilenceUsage = platform.Version, true, true
	root.SetArgs(append([]string{}, args...))
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	// Whatever fails before a command's own code runs is a mistake on the command line.
	understood := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := problem.First(flagsFromEnvironment(env, cmd), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		understood = err == nil
		return err
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitPassed
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(env.Stderr, "assay:", inertLines(err.Error()))
	if !understood {
		fmt.Fprintf(env.Stderr, "See '%s --help'.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitCode(err)
}

//go:embed help
var helpFiles embed.FS

// withHelp gives a command the named files of help as its long description.
func withHelp(cmd *cobra.Command, names ...string) *cobra.Command {
	for _, name := range names {
		text, _ := helpFiles.ReadFile("help/" + name + ".txt") // It is embedded.
		cmd.Long = strings.TrimSpace(cmd.Long + "\n\n" + string(text))
	}
	return cmd
}

// group makes a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// command makes a command whose use line names its arguments, such as "show ID".
func command(use, short string, run func(*cobra.Command, []string) error) *cobra.Command {
	names := strings.Fields(use)[1:]
	return &cobra.Command{
		Use: use, Short: short, RunE: run,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
				return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
			}
			if len(args) > len(names) && !strings.Contains(use, "...") {
				return fmt.Errorf("unexpected argument %q", problem.Excerpt(args[len(names)]))
			}
			return nil
		},
	}
}
