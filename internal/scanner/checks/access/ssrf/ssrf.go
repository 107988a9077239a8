// Package ssrf finds inputs that make the server fetch an address. The only
// address that it offers is a one-time address of this service.
package ssrf

import (
	"context"
	"embed"
	"regexp"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

//go:embed advice
var advice embed.FS

const id = "ssrf"

var (
	addressName  = lexicon.MustPattern("checks", "url_parameter")
	addressValue = regexp.MustCompile(`(?i)^(?:https?:)?//`)
	hostAndPath  = regexp.MustCompile(`^(?:[\w-]+(?:\.[\w-]+)+|[\w.-]+:\d+)/`)
	// fileName counts because the functions that open a file often open an address too.
	fileName = regexp.MustCompile(`^[\w./-]+\.[A-Za-z]\w{1,4}$`)
)

// Check finds server-side request forgery.
func Check() check.Check {
	return check.Check{ID: id, Class: "ssrf", Advice: advice, Needs: check.Needs{Callback: true},
		Applies: applies, Input: search, Kinds: []check.Kind{callbacks.Kind()}}
}

// callbacks has its control in a made-up parameter, since some firewalls and monitors visit every address that they see.
var callbacks = oracle.Callbacks{
	Name: id, Payloads: oracle.Payloads{
		{Name: "callback", Pattern: "ADDRESS", Control: "ADDRESS"},
		{Name: "schemeless", Pattern: "SCHEMELESS", Control: "ADDRESS"},
		{Name: "capitals", Pattern: "SCHEME://SCHEMELESS", Control: "ADDRESS"},
	},
	Request: func(env check.Env, claim check.Claim, address string, isControl bool) (endpoint.Request, bool) {
		if isControl {
			claim.Input = endpoint.Input{In: endpoint.Query, Name: env.Marker}
		}
		return claim.Probe(address), true
	},
	Detail: "The server fetched a one-time address of this service. One in a made-up parameter, the control, was not fetched. " +
		"Whether it would also reach internal addresses was not tried.",
	Suspects: true,
}

// applies leaves out a number, unless its name is an address's.
func applies(t endpoint.Template, in endpoint.Input) bool {
	return !oracle.IsNumber(t.Value(in)) || addressName.MatchString(in.Name)
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	hasScheme := addressValue.MatchString(s.Claim.Value())
	isAddress := hasScheme || addressName.MatchString(s.Claim.Input.Name) || hostAndPath.MatchString(s.Claim.Value())
	isFile := !isAddress && s.ValueMatters && fileName.MatchString(s.Claim.Value())
	likely := isAddress || isFile
	switch {
	case !likely && oracle.IsAmbient(s.Claim.Input) && s.Inert():
		return nil, nil
	case s.Claim.Template.SignIn:
		return nil, oracle.OnLogin
	case !likely && env.Mode != spec.Deep:
		return nil, check.Skipped("Only inputs that are named like an address, or hold one, were offered a callback: use mode deep.")
	}
	found, err := check.FirstShown(ctx, env, id, callbacks.Kind(), s.Claim, []string{"callback"})
	if len(found) > 0 || err != nil || hasScheme || env.Mode == spec.Quick {
		return found, err
	}
	if isFile && env.Mode != spec.Deep { // what opens a file adds no scheme
		return callbacks.SearchWith(ctx, env, id, s.Claim, "capitals")
	}
	return callbacks.SearchWith(ctx, env, id, s.Claim, "schemeless", "capitals")
}
