// Package command finds inputs that a shell runs. Its probes add two numbers or
// wait for a moment, and do nothing else.
package command

import (
	"context"
	"embed"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

//go:embed advice
var advice embed.FS

const id = "command-injection"

// Injection finds inputs that become part of a command line.
func Injection() check.Check {
	return check.Check{ID: id, Class: "command_injection", Advice: advice, Input: check.ReadsReplies(search), Frugal: true,
		Kinds: []check.Kind{sumKind(), delays.Kind()}}
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if skip, err := oracle.SkipRareChecks(s, env.Mode); skip && !s.Capped {
		return nil, err
	}
	techniques, failure := techniquesFor(s, env.Mode)
	// calculates is set once a control was summed too. No sum can prove anything then, though a delay can.
	calculates := false
	for _, t := range techniques {
		found, err := searchWith(ctx, env, s, t, &calculates)
		if len(found) > 0 || check.IsFatal(ctx, err) {
			return found, err
		}
		failure = check.Gravest(failure, err)
	}
	return nil, failure
}

// searchWith asks for the sum and the delay at once, so that a sound input costs one request.
func searchWith(ctx context.Context, env check.Env, s *check.Screening, t technique, calculates *bool) ([]check.Candidate, error) {
	sum, commands := oracle.NewSum(), []string{t.sum()}
	if !t.Windows {
		commands = []string{sleep + oracle.Seconds(oracle.ScreeningDelay), t.sum()}
	}
	probe, err := env.Send(ctx, s.Claim.Probe(s.Claim.Value()+sum.In(t.running(commands...))))
	if err != nil {
		return nil, err
	}
	if !*calculates && sum.ResultIn(probe.Reply) != "" {
		kind := sumKind()
		kind.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
			attempt, err := trySum(ctx, env, claim)
			*calculates = attempt.Control != nil && !attempt.Shown
			return attempt, err
		}
		if found, err := check.FirstShown(ctx, env, id, kind, s.Claim, []string{t.Name}); len(found) > 0 || err != nil {
			return found, err
		}
	}
	if t.Windows || !oracle.Waited(s, probe.Reply) {
		return nil, nil
	}
	return check.FirstShown(ctx, env, id, delays.Kind().SkippedInDoubt(oracle.WhenSteady), s.Claim, []string{t.Name})
}

func sumKind() check.Kind { return check.Kind{Name: "command-sum", Version: 1, Try: trySum} }

func trySum(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	t, known := techniqueNamed(claim.Technique)
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	_, operands, _ := strings.Cut(t.sum(), " ")
	attempt, err := oracle.Computed(oracle.NewSum,
		func(c oracle.Calculation) string { return claim.Value() + c.In(t.running(t.sum())) },
		func(c oracle.Calculation) string { return claim.Value() + c.In(t.running(env.Marker+" "+operands)) },
	).Try(ctx, env, claim)
	attempt.Detail = "The probe adds a command that sums two numbers, and its reply holds the sum. " +
		"The control names a command that does not exist, and its reply holds no sum."
	return attempt, err
}

var delays = oracle.Delays{Name: "command-timing", Interpreter: "shell",
	Value: func(_ check.Env, claim check.Claim, seconds string) (string, bool) {
		t, known := techniqueNamed(claim.Technique)
		return claim.Value() + t.running(sleep+seconds), known && !t.Windows
	}}
