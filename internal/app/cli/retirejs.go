package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/service"
	"assay/internal/pipeline"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanner/page/component"
)

// retireJSFlag names the operator's file of components, for a command that runs checks in its own process.
type retireJSFlag struct{ path string }

func (f *retireJSFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "retirejs", "", "also know the flawed libraries in this `FILE`, such as RetireJS's jsrepository.json")
	onlyOnce(cmd.Flags(), "retirejs")
	fromEnvironment(cmd, "retirejs")
}

// table gives nil when no file is named, and otherwise says what it has taken from it.
func (f retireJSFlag) table(env Env) (component.Table, error) {
	if f.path == "" {
		return nil, nil
	}
	_, table, summary, err := readRetireJS(f.path)
	if err != nil {
		return nil, usage("--retirejs: %w", err)
	}
	out := env.printer(env.Stderr)
	out.line("Using %s: %s, %s, %s", f.path,
		english.Count(summary.Components, "component"), english.Count(summary.Flaws, "flaw"), english.Count(summary.Patterns, "pattern"))
	if unusable := summary.Unusable; len(unusable) > 0 {
		out.prose("Warning: ", "Left out "+english.Count(len(unusable), "pattern")+" that Go cannot compile or that read no version, of "+
			strings.Join(lists.Distinct(unusable), ", ")+".")
	}
	return table, nil
}

func readRetireJS(path string) (content []byte, table component.Table, summary component.Summary, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, summary, asUsage(err)
	}
	defer func() { _ = file.Close() }() // It was only read.
	if content, err = io.ReadAll(io.LimitReader(file, component.MaxFileBytes+1)); err != nil {
		return nil, nil, summary, asUsage(err)
	}
	if table, summary, err = component.ReadRetireJS(content); err != nil {
		return nil, nil, summary, usage("%s %w", path, err)
	}
	return content, table, summary, nil
}

func setRetireJSCommand(env Env) *cobra.Command {
	var remove bool
	cmd := operatorCommand(env, "set-retirejs [FILE]", "Store a file of flawed libraries, in RetireJS's format, for all later scans",
		func(ctx context.Context, s service.Service, args []string) (component.Summary, error) {
			if remove == (len(args) == 1) {
				return component.Summary{}, usage("give either a FILE or --remove")
			} else if remove {
				return component.Summary{Unusable: []string{}}, pipeline.StoreComponents(ctx, s.Blobs, nil)
			}
			content, _, summary, err := readRetireJS(args[0])
			if err != nil {
				return summary, err
			}
			return summary, pipeline.StoreComponents(ctx, s.Blobs, content)
		})
	cmd.Flags().BoolVar(&remove, "remove", false, "remove the stored file")
	return cmd
}
