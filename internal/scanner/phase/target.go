// Package phase holds what the phases of a scan share: the target with its
// users, and the runner of their units of work. Each phase is a package below
// this one. It owns its state, and reads the result of the phase before it.
package phase

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/url"
	"runtime/debug"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/memory"
	"assay/internal/scanner/page/component"
	"assay/internal/scanner/proof"
	"assay/internal/scanner/records"
)

// Target is the application under test, with the ways in which this scan may reach it. Nothing in it changes during a scan.
type Target struct {
	Config spec.Scan
	// Plan is what the instructions ask for.
	Plan   spec.Plan
	Checks check.Set
	// Gate is that of the scan's own user.
	Gate    *gate.Gate
	Users   Users
	Marker  string
	Records *records.Tracker
	// Callback is nil when the target cannot reach this service.
	Callback check.Callback
	// Sealer may be nil.
	Sealer proof.Sealer
	// Components is nil unless the operator has supplied some.
	Components component.Table
	// Memory is nil for the process's allowance.
	Memory *memory.Allowance
	Logger *slog.Logger
}

// TriesPorts reports whether the scan looks for the host's services.
func (t *Target) TriesPorts() bool {
	return t.Config.Type == spec.Network || t.Config.Type == spec.Full
}

// Covering gives the test of whether a route lies under one of the patterns.
func (t *Target) Covering(patterns ...string) func(crawl.Route) bool {
	covered, err := scope.New(t.Config.Target, spec.Scope{Include: patterns, Origins: t.Config.Scope.Origins})
	return func(route crawl.Route) bool {
		address, addressErr := url.Parse(route.URL)
		return len(patterns) > 0 && cmp.Or(err, addressErr) == nil && covered.Judge(address) == scope.Inside
	}
}

// Recover turns a panic into errInternal: what a target sends is arbitrary,
// and must not take down a process that runs other scans.
func (t *Target) Recover(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Logger.Error("scan work panicked", "scan_id", t.Config.ID,
				"panic", t.Gate.Redactor().Text(fmt.Sprint(cause)), "stack", string(debug.Stack()))
			err = ErrInternal
		}
	}()
	return work()
}
