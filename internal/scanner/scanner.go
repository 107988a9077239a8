// Package scanner runs one scan: reconnaissance, discovery and validation, each
// as small units of work that can be checkpointed between any two. It knows
// nothing of accounts or storage, and reaches the target only through the gate.
//
// This package only puts the parts together. The work is in the packages under phase.
package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"assay/internal/platform/model"
	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/instructions"
	"assay/internal/scanner/memory"
	"assay/internal/scanner/page/component"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/phase/agents"
	"assay/internal/scanner/phase/discover"
	"assay/internal/scanner/phase/recon"
	"assay/internal/scanner/phase/validate"
	"assay/internal/scanner/proof"
	"assay/internal/scanner/records"
)

// defaultPatience outlasts a restart or a deployment.
const defaultPatience = time.Minute

// Env is what the scanner needs from the process that runs it.
type Env struct {
	// Dial is required. It goes through the operator's proxy if the scan has one.
	Dial gate.Dial
	// DialAssets reaches the public origins whose scripts the browser may load. It may be nil.
	DialAssets gate.Dial
	// Reach is what Dial permits, for a browser in another process.
	Reach netguard.Permits
	// Browser is nil when there is none.
	Browser browser.Port
	// Callback is nil when targets cannot reach this service.
	Callback check.Callback
	// Model is nil when none is configured. Allowance may be nil, and then limits nothing.
	Model     model.Model
	Allowance model.Allowance
	// Components is the operator's table of flawed libraries, or nil.
	Components component.Table
	// Memory is for the replies that the scan holds. If it is nil, the scan shares the process's allowance.
	Memory *memory.Allowance
	// Sealer keeps in proofs the secrets of the target that they need. Without one they can only be fetched again.
	Sealer proof.Sealer
	// Save stores the scan's Checkpoint at once, before a change that a later step must be able to undo. It may be nil.
	Save func(context.Context) error
	// Patience is how long an outage of the target is waited out; a minute if it is zero.
	Patience time.Duration
	Version  string
	Logger   *slog.Logger
}

func (e Env) save(ctx context.Context) error {
	if e.Save == nil {
		return nil
	}
	return e.Save(ctx)
}

// Spent is what a scan's earlier steps used. After a crash it may be ahead of
// the checkpoint; the larger of the two counts.
type Spent struct {
	Requests    int
	Elapsed     time.Duration
	ModelTokens int
}

// Scan is a scan in progress. Run must not be called concurrently with itself;
// every other method may be called at any time.
type Scan struct {
	target *phase.Target
	// runner's lock guards state, of which each phase has its own part.
	runner *phase.Runner
	state  state

	recon      *recon.Phase
	discovery  *discover.Phase
	validation *validate.Phase
	team       *agent.Team
	agents     *agents.Agents
}

// Open prepares a scan, or resumes it from a checkpoint. It sends nothing. cfg
// may be narrower than in earlier steps. A configuration that can never be
// scanned gives an *outcome.Failure.
func Open(cfg spec.Scan, env Env, checkpoint []byte, spent Spent) (*Scan, error) {
	if env.Patience = cmp.Or(env.Patience, defaultPatience); cfg.DryRun {
		env.Patience = 0
	}
	return assemble(cfg, env, checkpoint, spent)
}

// assemble leaves the target's health unwatched if env has no Patience.
func assemble(cfg spec.Scan, env Env, checkpoint []byte, spent Spent) (*Scan, error) {
	saved, err := readCheckpoint(checkpoint)
	if err != nil {
		return nil, err
	}
	saved.Ledger.Requests = max(saved.Ledger.Requests, spent.Requests)
	saved.State.Elapsed = max(saved.State.Elapsed, spent.Elapsed)

	target, err := openTarget(cfg, env, saved)
	if err != nil {
		return nil, err
	}
	team, err := agent.Open(agent.Config{
		Model: env.Model, Allowance: env.Allowance, Mode: cfg.Mode, Plan: target.Plan, Redactor: target.Gate.Redactor(),
		Budget: cmp.Or(cfg.Limits.MaxModelTokens, cfg.Mode.MaxModelTokens()), Spent: spent.ModelTokens,
		Rules: cfg.Rules, Confirmed: cfg.Confirmed, Rejected: cfg.Rejected,
	}, saved.Agents)
	if err != nil {
		return nil, fmt.Errorf("scanner: %w", err)
	}

	s := &Scan{target: target, state: saved.State, team: team}
	status := &s.state.Status
	s.runner = phase.NewRunner(target, status)
	s.recon = recon.New(target, status, &s.state.reconState, len(checkpoint) == 0)
	s.discovery = discover.New(target, status, &s.state.Surface, &s.state.discoveryState)
	s.validation = validate.New(target, status, &s.state.Result, &s.state.validationState, team.Advice)
	s.agents = agents.New(target, status, team, env.Model != nil, s.recon, s.validation)
	if s.recon.Over() {
		s.discovery.Plan()
	}
	return s, nil
}

func openTarget(cfg spec.Scan, env Env, saved checkpoint) (*phase.Target, error) {
	if env.Dial == nil {
		return nil, errors.New("scanner: Env.Dial is required")
	}
	cfg.Limits.MaxRequests = cmp.Or(cfg.Limits.MaxRequests, cfg.Mode.MaxRequests())
	g, err := gate.New(cfg, gate.Options{
		Dial: env.Dial, DialAssets: env.DialAssets, Reach: env.Reach, Version: env.Version, Patience: env.Patience,
	})
	if err != nil {
		return nil, &outcome.Failure{Reason: "The scan's configuration cannot be used: " + err.Error() + "."}
	}
	cfg.Target = g.WithoutKeys(cfg.Target)
	g.Restore(saved.Ledger)
	g.Redactor().Restore(saved.Secrets)
	marker := gate.Marker(cfg.ID)
	target := &phase.Target{
		Config:     cfg,
		Plan:       instructions.Read(cfg.Instructions),
		Checks:     checks.All(),
		Gate:       g,
		Marker:     marker,
		Records:    records.NewTracker(marker, saved.Records, env.save),
		Callback:   env.Callback,
		Sealer:     env.Sealer,
		Components: env.Components,
		Memory:     env.Memory,
		Logger:     cmp.Or(env.Logger, slog.New(slog.DiscardHandler)),
	}
	own := phase.SavedUser{Session: session.Saved{Cookies: saved.Cookies, Grant: saved.Grant}, Login: saved.Login}
	target.AddUsers(env.Browser, own, saved.Others)
	return target, nil
}

// SharePace gives this scan 1/scans of its request rate from now on.
func (s *Scan) SharePace(scans int) { s.target.Gate.SharePace(scans) }

// Close releases the scan's connections. Its results can still be read.
func (s *Scan) Close() { s.target.Gate.Close() }
