// Package pipeline joins the service to the scanner. It runs a scan as a series
// of steps, each of which can die at any moment and be run again.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform"
	"assay/internal/platform/model"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/page/component"
)

// Timing sets the rhythm of a step. Zero fields take their defaults.
type Timing struct {
	// Step is how long a step works before it hands over to the next.
	Step time.Duration
	// Poll is how often it checks its lease and reports progress.
	Poll time.Duration
	// Save is how often it stores a checkpoint.
	Save time.Duration
	// Retry is Drive's first pause after a step fails. It doubles each time.
	Retry time.Duration
	// Patience is how long a scan waits out an outage of its target. The scanner has the default.
	Patience time.Duration
}

func (t Timing) withDefaults() Timing {
	return Timing{
		Step: cmp.Or(t.Step, 10*time.Minute), Poll: cmp.Or(t.Poll, time.Second),
		Save: cmp.Or(t.Save, 30*time.Second), Retry: cmp.Or(t.Retry, time.Second), Patience: t.Patience,
	}
}

// Pipeline runs the steps of scans.
type Pipeline struct {
	service service.Service
	timing  Timing
	// browser is nil where pages cannot be run.
	browser browser.Port
	// model is nil where none is configured.
	model model.Model
	// components is nil where scans use the stored table, if there is one.
	components component.Table
	// suspectsTurn is held by the one suspect scan that may run.
	suspectsTurn chan struct{}
}

// New makes a pipeline.
func New(s service.Service, timing Timing) Pipeline {
	return Pipeline{service: s, timing: timing.withDefaults(), suspectsTurn: make(chan struct{}, 1)}
}

// WithBrowser gives a pipeline whose scans run pages in port.
func (p Pipeline) WithBrowser(port browser.Port) Pipeline {
	p.browser = port
	return p
}

// WithModel gives a pipeline whose scans have agents. A nil model leaves them off.
func (p Pipeline) WithModel(m model.Model) Pipeline {
	p.model = m
	return p
}

func (p Pipeline) scannerEnv(authorised scan.Authorisation, logger *slog.Logger) scanner.Env {
	env := scanner.Env{
		Dial: authorised.Guard.DialContext, DialAssets: authorised.Guard.PublicOnly().DialContext, Reach: authorised.Guard.Permits(),
		Browser: p.browser, Model: p.model, Patience: p.timing.Patience, Version: platform.Version, Logger: logger,
		Components: p.components, Sealer: accountSealer{p.service.Sealer, authorised.AccountID},
	}
	if callbacks, reachable := p.service.Scans.CallbacksFor(authorised); reachable {
		env.Callback = callbacks
	}
	return env
}

// accountSealer seals the secrets in proofs, so that they open for no other account.
type accountSealer struct {
	platform.Sealer
	accountID string
}

func (s accountSealer) Seal(ctx context.Context, plain []byte) ([]byte, error) {
	return s.Sealer.Seal(ctx, s.accountID, plain)
}

func (s accountSealer) Open(ctx context.Context, sealed []byte) ([]byte, error) {
	return s.Sealer.Open(ctx, s.accountID, sealed)
}

// Next is what a workflow does after a step.
type Next string

// The outcomes of a step.
const (
	// Continue asks for another step of the same phase.
	Continue Next = "continue"
	// Advance means that the phase is done.
	Advance Next = "advance"
	// Stop means that the scan has ended, or belongs to another execution.
	Stop Next = "stop"
)

// Step works on one phase of a scan from its last checkpoint. After an error it can be called again.
func (p Pipeline) Step(ctx context.Context, execution platform.Execution, phase spec.Phase) (next Next, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	lease, err := p.service.Scans.Claim(ctx, execution, phase)
	switch {
	case errors.Is(err, scan.ErrLeaseLost):
		return Stop, nil
	case errors.Is(err, scan.ErrPhaseOver):
		return Advance, nil
	case err != nil:
		return "", err
	}

	if lease.Scan.Run.IsSuspect() {
		p.timing.Step = min(p.timing.Step, trialStep)
	}
	done, err := p.work(ctx, lease)
	switch reason := finalReason(err); {
	case reason != "":
		next, err = Stop, lease.Fail(ctx, reason)
	case err == nil && done:
		next, err = Advance, lease.FinishPhase(ctx)
	default:
		next = Continue
	}
	p.service.Logger.InfoContext(ctx, "step ended", "account_id", execution.AccountID, "scan_id", execution.ScanID,
		"phase", phase, "epoch", lease.Scan.Run.Epoch, "next", next, "error", err)
	if errors.Is(err, scan.ErrLeaseLost) {
		// The next claim tells whether the scan has ended, or only a stray twin of this step got in between.
		return Continue, nil
	}
	return next, err
}

// finalReason gives the reason to show for an error that no retry can mend, and otherwise "".
func finalReason(err error) string {
	if failure, ok := errors.AsType[*outcome.Failure](err); ok {
		return failure.Reason
	}
	if problem.CodeOf(err) == problem.TargetNotAuthorized {
		return scan.ReasonFor("", err)
	}
	return ""
}

// maxFailures is how often in a row a step may fail before its scan does.
const maxFailures = 6

// Drive is the workflow of a deployment that has no other: it takes an execution
// through the phases. When ctx ends it returns, and leaves the scan to be resumed.
func (p Pipeline) Drive(ctx context.Context, execution platform.Execution) {
	log := p.service.Logger.With("scan_id", execution.ScanID)
	for phases, failures := spec.Phases, 0; len(phases) > 0; {
		next, err := p.stepInTurn(ctx, execution, phases[0])
		switch {
		case ctx.Err() != nil, next == Stop && err == nil:
			return
		case err == nil:
			if failures = 0; next == Advance {
				phases = phases[1:]
			}
			continue
		}
		log.WarnContext(ctx, "a step failed", "phase", phases[0], "error", err)
		if failures++; failures == maxFailures {
			if err := p.service.Scans.Fail(ctx, execution, scan.ReasonFor(phases[0], err)); err != nil {
				log.ErrorContext(ctx, "the scan could not be marked as failed, and is left to its watcher", "error", err)
			}
			return
		}
		if !pause(ctx, p.timing.Retry<<(failures-1)) {
			return
		}
	}
}

// pause waits, and reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
