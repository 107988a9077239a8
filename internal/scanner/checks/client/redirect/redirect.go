// Package redirect finds inputs that send a browser to another site. The other
// site is a name that cannot resolve, and the redirect is never followed.
package redirect

import (
	"cmp"
	"context"
	"embed"
	"regexp"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

//go:embed payloads.yaml
var payloadFile []byte

//go:embed advice
var advice embed.FS

const id = "open-redirect"

// Check finds open redirects.
func Check() check.Check {
	return check.Check{ID: id, Class: "open_redirect", Advice: advice, Input: search, Kinds: []check.Kind{kind()}}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

var payloads = check.MustDecode[check.Payloads](payloadFile)

var (
	destinationName  = lexicon.MustPattern("checks", "redirect_parameter")
	destinationValue = regexp.MustCompile(`^(?i)(https?:)?/`)
	originOfValue    = regexp.MustCompile(`^(?i)https?://[^/?#]+`)
)

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	input := s.Claim.Input
	// Going back to the Referer only returns visitors to where they came from.
	if input.In == endpoint.Header && strings.EqualFold(input.Name, "Referer") {
		return nil, nil
	}
	names := payloads.Names()
	redirects := destinationOf(s.Baseline).address != "" || destinationOf(s.Marked).address != ""
	hinted := destinationName.MatchString(input.Name) || destinationValue.MatchString(s.Claim.Value())
	switch {
	case s.Claim.Template.SignIn && (!hinted || strings.Contains(s.Claim.Value(), env.Marker)):
		return nil, nil
	case env.Mode == spec.Deep:
	case redirects && (hinted || !s.Inert() || strings.Contains(destinationOf(s.Marked).address, s.Marker)):
	case redirects || hinted:
		names = names[:2]
	default:
		return nil, nil
	}
	return check.FirstShown(ctx, env, id, kind(), s.Claim, names)
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	technique, known := payloads.Find(claim.Technique)
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	marker := env.FreshMarker()
	home := cmp.Or(originOfValue.FindString(claim.Value()), claim.Template.Origin())
	payload := strings.NewReplacer("AWAY", check.OffSiteHost(marker), "HOME", home).Replace(technique.Pattern)
	probe, err := env.Send(ctx, claim.Probe(payload))
	if err != nil {
		return check.Attempt{}, err
	}
	to := destinationOf(probe.Reply)
	if !check.LeadsTo(claim.Template.URL, to.address, marker) {
		return check.Attempt{Probe: probe}, nil
	}
	control, err := env.Send(ctx, claim.Probe(claim.Value()))
	if err != nil {
		return check.Attempt{}, err
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &control,
		Detail:   "Given a made-up outside address, its " + to.means + " led there.",
		Evidence: to.address, Headers: []string{"Location", "Refresh"}, Excerpt: check.AroundEvidence,
	}, nil
}
