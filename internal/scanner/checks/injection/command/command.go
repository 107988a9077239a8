// Package command finds inputs that a shell runs. Its probes add two numbers, wait
// for a moment or fetch an address of this service, and do nothing else.
package command

import (
	"context"
	"embed"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/lexicon"
)

//go:embed payloads.yaml
var payloadFile []byte

//go:embed advice
var advice embed.FS

const id = oracle.Shell

// Injection finds inputs that become part of a command line.
func Injection() check.Check {
	return check.Check{ID: id, Class: "command_injection", Advice: advice, Input: check.ReadsReplies(search), Frugal: true,
		Waits: delays.Waits, Kinds: []check.Kind{sums.Kind(), delays.Kind(), callbacks.Kind()}}
}

var (
	payloads = check.MustDecode[struct{ Sums, Delays, Callbacks oracle.Payloads }](payloadFile)

	sums = oracle.Echoes{
		Name: "command-sum", Fresh: oracle.NewSum, Payloads: payloads.Sums, Control: "VALUE,|WORD LEFT + RIGHT",
		Detail: "The probe adds a command that sums two numbers, and its reply holds the sum. " +
			"The control names a command that does not exist, and its reply holds no sum.",
	}
	delays    = oracle.Delays{Name: "command-timing", Interpreter: "shell", Payloads: payloads.Delays}
	callbacks = oracle.Callbacks{
		Name: "command-fetch", Payloads: payloads.Callbacks,
		Detail: "The probe adds a command that fetches a one-time address of this service, which was then requested. " +
			"The control gives such an address to a command that does not exist, and it was not.",
	}

	commandName   = lexicon.MustPattern("checks", "command_parameter")
	windowsServer = lexicon.MustPattern("checks", "windows_server")
)

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if err := oracle.Obstacle(s); err != nil && !s.Capped {
		return nil, err
	}
	hinted := oracle.SignIf(commandName.MatchString(s.Claim.Input.Name), oracle.Hinted)
	windows := oracle.SignIf(windowsServer.MatchString(s.Baseline.Header.Get("Server")), "windows")
	return check.FirstProved(ctx,
		func() ([]check.Candidate, error) { return sums.Search(ctx, env, id, s, hinted, windows) },
		func() ([]check.Candidate, error) { return delays.Search(ctx, env, id, s) },
		func() ([]check.Candidate, error) { return callbacks.Search(ctx, env, id, s) })
}
