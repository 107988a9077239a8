// Command agents measures a model on a practice application.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"time"

	"assay/internal/devtools/evaluation"
	"assay/internal/devtools/practice/lab"
	"assay/internal/platform/model/provider"
	"assay/internal/scanmodel/spec"
)

var twins = map[string][]evaluation.Twin{
	"flawed": {evaluation.Flawed}, "sound": {evaluation.Sound}, "both": {evaluation.Flawed, evaluation.Sound},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "eval-agents:", err)
		os.Exit(1)
	}
}

func run() error {
	var options evaluation.Options
	name := flag.String("app", "shop", "the application: shop or rules")
	twin := flag.String("twin", "both", "flawed, sound or both")
	mode := flag.String("mode", string(spec.Standard), "quick, standard or deep, which sets each scan's budgets")
	wait := flag.Duration("wait", time.Minute, "how long to keep asking a model that says it is busy")
	flag.BoolVar(&options.NoInstructions, "no-instructions", false, "withhold the application's instructions")
	flag.DurationVar(&options.Duration, "duration", 0, "each scan's limit on time, in place of the mode's")
	flag.BoolVar(&options.CountsOnly, "counts-only", false, "print no routes, so that a held-out application stays unseen")
	flag.StringVar(&options.SaveTo, "json", "", "save each scan's findings, coverage and transcript in this `file`")
	settings := map[string]string{}
	for option, variable := range map[string]string{"provider": "ASSAY_MODEL_PROVIDER", "model": "ASSAY_MODEL", "url": "ASSAY_MODEL_URL"} {
		flag.Func(option, "in place of "+variable, func(value string) error { settings[variable] = value; return nil })
	}
	flag.Parse()

	applications := evaluation.Applications()
	chosen := slices.IndexFunc(applications, func(l lab.Lab) bool { return l.Name == *name })
	options.Twins, options.Mode = twins[*twin], spec.Mode(*mode)
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("%q is not an option: -h lists them", flag.Arg(0))
	case chosen < 0:
		return errors.New("the application must be shop or rules")
	case options.Twins == nil:
		return errors.New("the twin must be flawed, sound or both")
	case !slices.Contains(spec.Modes, options.Mode):
		return errors.New("the mode must be quick, standard or deep")
	}
	options.Application = applications[chosen]

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	m, err := provider.FromEnv(ctx, func(variable string) string { return cmp.Or(settings[variable], os.Getenv(variable)) })
	switch {
	case err != nil:
		return err
	case m == nil:
		return errors.New(
			"no model is configured: set ASSAY_MODEL_PROVIDER, ASSAY_MODEL and, if it needs them, ASSAY_MODEL_KEY and ASSAY_MODEL_URL")
	}
	return evaluation.Run(ctx, evaluation.Patient{Model: m, Wait: *wait}, options, os.Stdout)
}
