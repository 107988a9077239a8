// Package scanner runs one scan: reconnaissance, discovery and validation, each
// as small units of work that can be checkpointed between any two. It knows
// nothing of accounts or storage, and reaches the target only through the gate.
package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"assay/internal/platform/model"
	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/instructions"
	"assay/internal/scanner/records"
)

// Dial opens a connection, and refuses addresses that may not be reached with
// a *netguard.RefusedError.
type Dial = func(ctx context.Context, network, address string) (net.Conn, error)

// Env is what the engine needs from its home.
type Env struct {
	// Dial is required. No proxy is used.
	Dial Dial
	// DialAssets reaches the public origins whose scripts the browser may load. It may be nil.
	DialAssets Dial
	// Reach is what Dial permits, for a browser in another process.
	Reach netguard.Permits
	// Browser is nil when there is none.
	Browser browser.Port
	// Callback is nil when targets cannot reach this service.
	Callback check.Callback
	// Model is nil when none is configured. Allowance may be nil, and then limits nothing.
	Model     model.Model
	Allowance model.Allowance
	Version   string
	Logger    *slog.Logger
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
	cfg    spec.Scan
	logger *slog.Logger
	checks []check.Check
	gate   *gate.Gate
	// users begins with the scan's own, whose gate is the one above.
	users    []*user
	marker   string
	records  *records.Tracker
	callback check.Callback
	plan     spec.Plan
	team     *agent.Team
	// noAgents says why the team is not put to work, or is "".
	noAgents string
	grace    time.Duration
	// floor is held for writing by a unit that must run alone.
	floor sync.RWMutex

	mu    sync.Mutex
	state state
	// tasks is discovery's work, in an order that follows from state.Routes alone.
	tasks []task
	// capped holds the indexes of the routes whose requests count against the caps on records.
	capped map[int]bool
	// parts is the rest of it.
	parts []part
	// unconfirmed are the finished tasks that a lost session would void, and redone those that it did.
	unconfirmed []finishedTask
	redone      bitset
	// recalled may still hold keys that have a result; awaited counts the others.
	recalled []recalled
	awaited  int
	// runningSince is zero between runs.
	runningSince time.Time
}

// Open prepares a scan, or resumes it from a checkpoint. It sends nothing. cfg
// may be narrower than in earlier steps. A configuration that can never be
// scanned gives an *outcome.Failure.
func Open(cfg spec.Scan, env Env, checkpoint []byte, spent Spent) (*Scan, error) {
	if env.Dial == nil {
		return nil, errors.New("engine: Env.Dial is required")
	}
	saved, err := readCheckpoint(checkpoint)
	if err != nil {
		return nil, err
	}
	cfg.Limits.MaxRequests = cmp.Or(cfg.Limits.MaxRequests, cfg.Mode.MaxRequests())
	g, err := gate.New(cfg, gate.Options{Dial: env.Dial, DialAssets: env.DialAssets, Reach: env.Reach, Version: env.Version})
	if err != nil {
		return nil, &outcome.Failure{Reason: "The scan's configuration cannot be used: " + err.Error() + "."}
	}
	saved.Ledger.Requests = max(saved.Ledger.Requests, spent.Requests)
	saved.State.Elapsed = max(saved.State.Elapsed, spent.Elapsed)
	g.Restore(saved.Ledger)

	s := &Scan{
		cfg: cfg, logger: cmp.Or(env.Logger, slog.New(slog.DiscardHandler)), checks: checks.All(),
		callback: env.Callback, gate: g, marker: gate.Marker(cfg.ID), grace: yieldGrace, state: saved.State,
		plan: instructions.Read(cfg.Instructions), noAgents: whyNoAgents(cfg, env),
	}
	if s.team, err = agent.Open(agent.Config{
		Model: env.Model, Allowance: env.Allowance, Mode: cfg.Mode, Plan: s.plan, Redactor: g.Redactor(),
		Budget: cmp.Or(cfg.Limits.MaxModelTokens, cfg.Mode.MaxModelTokens()), Spent: spent.ModelTokens,
	}, saved.Agents); err != nil {
		return nil, fmt.Errorf("engine: %w", err)
	}
	s.records = records.NewTracker(s.marker, saved.Records)
	s.users = s.newUsers(env.Browser, saved)
	if len(checkpoint) == 0 {
		s.state.Opening, s.state.Crawl = true, crawl.NewState(crawl.LimitsFor(cfg.Mode), nil)
		if cfg.Type == spec.Network || (cfg.APIDescription == nil && !slices.ContainsFunc(s.users, func(u *user) bool { return u.logsIn })) {
			s.open(nil)
		}
	}
	s.planDiscovery()
	return s, nil
}

// SharePace gives this scan 1/scans of its request rate from now on.
func (s *Scan) SharePace(scans int) { s.gate.SharePace(scans) }

// Close releases the scan's connections. Its results can still be read.
func (s *Scan) Close() { s.gate.Close() }
