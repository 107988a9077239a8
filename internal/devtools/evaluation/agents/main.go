// Command agents measures the configured model on the practice shop.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"

	"assay/internal/devtools/evaluation"
	"assay/internal/platform/model/provider"
	"assay/internal/scanmodel/spec"
)

func main() {
	mode := flag.String("mode", string(spec.Standard), "quick, standard or deep, which sets the budget of tokens for each of the two scans")
	flag.Parse()
	if err := run(spec.Mode(*mode)); err != nil {
		fmt.Fprintln(os.Stderr, "eval-agents:", err)
		os.Exit(1)
	}
}

func run(mode spec.Mode) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	m, err := provider.FromEnv(ctx, os.Getenv)
	switch {
	case err != nil:
		return err
	case m == nil:
		return errors.New(
			"no model is configured: set ASSAY_MODEL_PROVIDER, ASSAY_MODEL and, if it needs them, ASSAY_MODEL_KEY and ASSAY_MODEL_URL")
	case !slices.Contains(spec.Modes, mode):
		return errors.New("the mode must be quick, standard or deep")
	}
	return evaluation.Run(ctx, m, mode, os.Stdout)
}
