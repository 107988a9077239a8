package api

import (
	"context"
	"net/http"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

const (
	authenticationID = "missing-authentication"
	described        = "described"
	// maxGuarded bounds the operations that are tried as the control.
	maxGuarded = 8
	// sameShare of a user's data must be in another's reply for it to be the same.
	sameShare = 0.8
)

// openRoute is one that a description often covers by a default, and that is meant for all.
var openRoute = lexicon.MustPattern("checks", "open_route")

// MissingAuthentication finds operations that answer without the login which their description requires.
func MissingAuthentication() check.Check {
	return check.Check{
		ID: authenticationID, Class: "missing_authentication", Advice: advice, Endpoint: searchOpen, Kinds: []check.Kind{authenticationKind},
	}
}

var authenticationKind = check.Kind{Name: authenticationID, Version: 1, Costly: true, Try: tryOpen}

func needsLogin(t endpoint.Template) bool {
	return t.Control.NeedsLogin && isPlainGet(t) && !openRoute.MatchString(t.Route)
}

func searchOpen(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	claim := visit.Claim
	if !needsLogin(claim.Template) {
		return nil, env.Inapplicable(func(r crawl.Route) bool { return needsLogin(r.Template) },
			"No description says which operations need a login: give an OpenAPI description with security requirements.")
	}
	probe, err := get(ctx, env, spec.Anonymous, claim.Template)
	if err != nil || len(valuesOf(probe)) == 0 {
		return nil, err
	}
	// The control is an operation that does refuse. Without one, the login may be left to a gateway that the scan has not passed.
	others := slices.DeleteFunc(slices.Clone(env.Surface.Routes), func(r crawl.Route) bool {
		return r.NotTested != "" || !needsLogin(r.Template) || r.Route == claim.Template.Route || r.Origin() != claim.Template.Origin()
	})
	slices.SortStableFunc(others, func(a, b crawl.Route) int { return len(a.Route) - len(b.Route) })
	for _, other := range others[:min(len(others), maxGuarded)] {
		control, err := get(ctx, env, spec.Anonymous, other.Template)
		if err != nil {
			return nil, err
		} else if demandsLogin(control) {
			claim.Related = []endpoint.Template{other.Template}
			break
		}
	}
	return check.FirstShown(ctx, env, authenticationID, authenticationKind, claim, []string{described})
}

func demandsLogin(e check.Exchange) bool {
	return isRefused(e) && e.Reply.Status != http.StatusNotFound
}

func tryOpen(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if claim.Technique != described {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	probe, err := get(ctx, env, spec.Anonymous, claim.Template)
	if err != nil || len(valuesOf(probe)) == 0 {
		return check.Attempt{Probe: probe, Fixed: err == nil && demandsLogin(probe)}, err
	}
	attempt := check.Attempt{Probe: probe}
	if env.User.Authentication != nil {
		own, err := env.SendProbe(ctx, claim.Template)
		// An operation may give an anonymous visitor a placeholder, or only what is public.
		if err != nil || shareOf(valuesOf(own), valuesOf(probe)) < sameShare {
			return attempt, err
		}
	}
	if len(probe.Reply.Credentials) > 0 || probe.Reply.ClientCertificate {
		attempt.Suspect, attempt.Doubt = true, "The operation answers without a login, but the scan's headers or certificate may stand for one."
		return attempt, nil
	}
	for _, guarded := range claim.Related {
		control, err := get(ctx, env, spec.Anonymous, guarded)
		if err != nil || demandsLogin(control) {
			attempt.Shown, attempt.Control, attempt.Evidence = true, &control, "A request with no credentials got the operation's data."
			attempt.Detail = "The control, " + guarded.Path() + ", has the same requirement in the description and refuses such a request."
			return attempt, err
		}
	}
	attempt.Suspect = true
	attempt.Doubt = "The operation answers without a login, but so do the others, so a gateway may be meant to ask for it."
	return attempt, nil
}
