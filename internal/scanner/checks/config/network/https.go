package network

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"

	"assay/internal/scanner/check"
	"assay/internal/scanner/portscan"
)

// HTTPSProtocol is TLSProtocol for the origins of a web scan.
func HTTPSProtocol() check.Check { return newOriginCheck("https-protocol", weakOffers) }

// HTTPSCertificate is TLSCertificate for the origins of a web scan. One that is
// signed by itself is no finding, since the scan got this far only by accepting it.
func HTTPSCertificate() check.Check {
	return newOriginCheck("https-certificate", []technique{certificate(true)})
}

// newOriginCheck makes a check that reports, for each HTTPS origin, the first of its techniques that shows.
func newOriginCheck(id string, techniques []technique) check.Check {
	kind := check.Kind{Name: id, Version: 1, Costly: true}
	kind.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		t, known := check.Find(techniques, func(t technique) bool { return t.name == claim.Technique })
		if !known {
			return check.Attempt{}, claim.UnknownTechnique()
		}
		at, err := originService(env, claim.Template.URL)
		if err != nil {
			return check.Attempt{}, err
		}
		attempt, err := t.try(ctx, at)
		if !attempt.Shown {
			attempt.Probe, attempt.Fixed = shown(at, "", "", "").Probe, attempt.Doubt == ""
		}
		return attempt, err
	}
	names := make([]string, len(techniques))
	for i, t := range techniques {
		names[i] = t.name
	}
	search := func(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
		at, err := originService(env, address)
		if err != nil {
			return nil, err
		}
		if env.User.Gate.Proxied() {
			return nil, check.Skipped("The operator's proxy may answer a TLS handshake itself: scan without --proxy.")
		}
		// A full scan reports the flaws of this port among those of its services.
		samePort := func(s portscan.Service) bool { return s.TLS && s.Port == at.port }
		if portscan.Host(address) == portscan.Host(env.Target) && slices.ContainsFunc(env.Surface.Services, samePort) {
			return nil, nil
		}
		claim := check.Claim{Template: check.Page(check.Page(address).Origin() + "/"), Marker: env.Marker}
		return check.FirstShown(ctx, env, id, kind.SkippedInDoubt(""), claim, names)
	}
	return check.Check{ID: id, Class: "https", Advice: advice, Kinds: []check.Kind{kind}, Site: search}
}

func originService(env check.Env, address string) (service, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" {
		return service{}, check.Skipped("It tests TLS: scan an https address.")
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), "443"), 10, 16)
	return service{env.User.Gate.ToOrigin(u), address, uint16(port)}, err
}
