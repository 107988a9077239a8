// Package check says what a check is, and holds what checks share. Each family
// of checks has a folder below scanner/checks, and package checks lists them all.
//
// Discovery runs five kinds of work, each unit of which stands alone and may
// run beside any other:
//
//	per input:    Screen once, then every Check.Input
//	per endpoint: Fetch once, then every Check.Endpoint
//	per origin:   every Check.Site
//	per service:  every Check.Service
//	per part:     Check.Part, for each of the check's own Parts
//
// Candidates with the same Identity are joined by Merge, and each result goes
// to proof.Validate.
package check

import (
	"context"
	"io/fs"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/portscan"
)

// Check looks for one class of flaw. It sets Proposed, Service, or at least one
// of Input, Endpoint, Site and Part; the others are nil.
//
// Each function returns no candidate and no error only when it tested what it
// meant to. An error wraps the Sender's and means "not wholly tested"; any
// candidates that come with it still count.
type Check struct {
	// ID is stable, and part of each finding's identity.
	ID string
	// Class names what is tested, in coverage.
	Class string
	// Advice holds the file advice/ID.yaml, which the check's folder embeds.
	Advice fs.FS
	Needs  Needs
	// SiteWide is set when the check's candidates come from NewSiteWide. Names is
	// then the kind of input, if any, that tells its findings apart.
	SiteWide bool
	Names    endpoint.Location
	// Proposed is set when the check searches for nothing, and its candidates come from agents.
	Proposed bool
	// Quotes is set when the screening's Quoted request is one of the check's probes.
	Quotes bool

	// YieldsTo names earlier checks whose flaw answers this one's probes too, or could run them as commands.
	// It is skipped on an input where they found theirs.
	YieldsTo []string
	// Continues reports whether an earlier finding is this check's flaw under the id of another. That finding then stands for it.
	Continues func(checkID string, claim Claim) bool

	// InEchoes is set when the flaw can lie in a page that seems only to repeat a value.
	InEchoes bool
	// Waits gives a few values, of which one may make a page late that uses it and shows nothing. It may be nil.
	Waits func(env Env, claim Claim) []string
	// Frugal is set when Input can test a Capped screening in a request or two.
	Frugal bool
	// Submits is set when the check has no Input, but tests what forms and calls are given.
	Submits bool
	// Applies reports whether an input can have the flaw at all, as only XML can have an external entity. Nil means that any can.
	Applies func(template endpoint.Template, input endpoint.Input) bool
	// Input tests one input. It sends nothing when the screening rules the flaw out,
	// and returns Skipped when it could not have seen the flaw if it were there.
	Input func(ctx context.Context, env Env, screening *Screening) ([]Candidate, error)
	// Endpoint tests one request template as a whole.
	Endpoint func(ctx context.Context, env Env, visit *Visit) ([]Candidate, error)
	// Site tests one origin, given the scan's target or else the origin's root.
	Site func(ctx context.Context, env Env, address string) ([]Candidate, error)
	// Service tests one open port of the host of the scan's target.
	Service func(ctx context.Context, env Env, target string, service portscan.Service) ([]Candidate, error)
	// Parts divides the work of a check that looks at several routes, or at the
	// login, into pieces that each end within a minute or so. It sends nothing,
	// and gives the same names for the same surface. Part does one piece.
	Parts func(env Env) []string
	Part  func(ctx context.Context, env Env, part string) ([]Candidate, error)
	// Last holds the parts back until all other work is done. They otherwise come first.
	Last bool
	// InTurn, beside Last, has them follow even those, one at a time and in the order of the checks: they share the few records that are left.
	InTurn bool
	// AnyRequest is set when claims that have no screened input may still have any method and input.
	AnyRequest bool

	// Kinds are the proofs that the check's candidates carry.
	Kinds []Kind
}

// Needs is what a scan must have for a check to say anything. A check whose
// needs are unmet is not run, and its class is reported as skipped.
type Needs struct {
	// Login is set when the check must see what a signed-in user sees.
	Login bool
	// OwnSession is set when it must log in by itself, as the scan's own user.
	OwnSession bool
	// SecondUser is set when it compares two users who both have credentials.
	SecondUser bool
	Browser    bool
	// WritesAll is set when it changes a test identity.
	WritesAll bool
	Callback  bool
}
