// Package ssrf finds inputs that make the server fetch an address. The only
// address that it offers is a one-time address of this service.
package ssrf

import (
	"context"
	"embed"
	"regexp"
	"time"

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
	// pauses leave a queued fetch a second.
	pauses = []time.Duration{250 * time.Millisecond, 750 * time.Millisecond}
)

// Check finds server-side request forgery.
func Check() check.Check {
	return check.Check{ID: id, Class: "ssrf", Advice: advice, Needs: check.Needs{Callback: true},
		Applies: applies, Input: search, Kinds: []check.Kind{kind()}}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Costly: true, Try: try} }

// applies leaves out a number, unless its name is an address's.
func applies(t endpoint.Template, in endpoint.Input) bool {
	return !oracle.IsNumber(t.Value(in)) || addressName.MatchString(in.Name)
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	likely := addressName.MatchString(s.Claim.Input.Name) || addressValue.MatchString(s.Claim.Value())
	switch {
	case !likely && oracle.IsAmbient(s.Claim.Input) && s.Inert():
		return nil, nil
	case s.Claim.Template.SignIn:
		return nil, oracle.OnLogin
	case !likely && env.Mode != spec.Deep:
		return nil, check.Skipped("Only inputs that are named like an address, or hold one, were offered a callback: use mode deep.")
	}
	return check.FirstShown(ctx, env, id, kind(), s.Claim, []string{"callback"})
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if env.Callback == nil {
		return check.Attempt{},
			check.Skipped("The proof needs an address of this service that the target can reach. Set --callback-url, and test again.")
	}
	offer := func(in endpoint.Input) (check.Exchange, bool, error) {
		send := func(address string) (check.Exchange, error) { return env.Send(ctx, claim.Template.With(in, address)) }
		return oracle.OfferCallback(ctx, env, send, pauses...)
	}
	probe, called, err := offer(claim.Input)
	if err != nil || !called {
		return check.Attempt{Probe: probe}, err
	}
	// Some firewalls and monitors visit every address that they see.
	control, called, err := offer(endpoint.Input{In: endpoint.Query, Name: env.Marker})
	if err != nil || called {
		return check.Attempt{Probe: probe, Suspect: true,
			Doubt: "The address was fetched, but so was one in a made-up parameter, perhaps by a monitor."}, err
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &control, Evidence: "This service's one-time address was requested.",
		CurlLimit: oracle.CallbackLimit,
		Detail: "The server fetched a one-time address of this service. One in a made-up parameter, the control, was not fetched. " +
			"Whether it would also reach internal addresses was not tried.",
	}, nil
}
