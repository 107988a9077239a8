// Package check says what a check is, and holds what checks share. Each family
// of checks has a package below this one, and package catalog lists them all.
//
// Discovery runs four sorts of work, each unit of which stands alone and may
// run beside any other:
//
//	per input:    Screen once, then every Check.Input
//	per endpoint: Fetch once, then every Check.Endpoint
//	per origin:   every Check.Site
//	per service:  every Check.Service
//
// Candidates with the same Identity are joined by Merge, and each result goes
// to proof.Validate.
package check

import (
	"context"
	"crypto/rand"
	"encoding/hex"

	"assay/internal/engine/gate"
	"assay/internal/engine/ports"
	"assay/internal/engine/spec"
	"assay/internal/engine/surface"
)

// Check looks for one class of flaw. It sets Service, or at least one of
// Input, Endpoint and Site; the others are nil.
//
// Each function returns no candidate and no error only when it tested what it
// meant to. An error wraps the Sender's and means "not wholly tested"; any
// candidates that come with it still count.
type Check struct {
	// ID is stable, and part of each finding's identity.
	ID string
	// Class names what is tested, in coverage.
	Class string
	Needs Needs
	// SiteWide is set when the check's candidates come from NewSiteWide. Names is
	// then the sort of input, if any, that tells its findings apart.
	SiteWide bool
	Names    surface.Location
	// Quotes is set when the screening's Quoted request is one of the check's probes.
	Quotes bool

	// Input tests one input. It sends nothing when the screening rules the flaw out.
	Input func(ctx context.Context, env Env, screening *Screening) ([]Candidate, error)
	// Endpoint tests one request template as a whole.
	Endpoint func(ctx context.Context, env Env, visit *Visit) ([]Candidate, error)
	// Site tests one origin, given the scan's target or else the origin's root.
	Site func(ctx context.Context, env Env, address string) ([]Candidate, error)
	// Service tests one open port of the host of the scan's target.
	Service func(ctx context.Context, env Env, target string, service ports.Service) ([]Candidate, error)

	// Kinds are the proofs that the check's candidates carry.
	Kinds []Kind
}

// Needs is what a scan must have for a check to say anything. A check whose
// needs are unmet is not run, and its class is reported as skipped.
type Needs struct {
	// Login is set when the check must see what a signed-in user sees.
	Login bool
}

// Env is all that a check may use.
type Env struct {
	Sender gate.Sender
	// Network is for checks of services.
	Network gate.Connector
	Mode    spec.Mode
	// Marker is the scan's, from gate.Marker.
	Marker string
}

// FreshMarker returns the scan's marker with a random ending. It is valid as a
// script's identifier and as a label of a host name.
func (e Env) FreshMarker() string {
	var ending [4]byte
	_, _ = rand.Read(ending[:]) // Never fails.
	return e.Marker + hex.EncodeToString(ending[:])
}

// Exchange is a request and its reply, unredacted.
type Exchange struct {
	Request gate.Request
	Reply   *gate.Response
}

// Send sends one request.
func (e Env) Send(ctx context.Context, request gate.Request) (Exchange, error) {
	reply, err := e.Sender.Send(ctx, request)
	return Exchange{request, reply}, err
}
