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
	"assay/internal/scanner/check/oracle"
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
	return check.Check{ID: id, Class: "open_redirect", Advice: advice, Applies: applies, Input: search, InEchoes: true,
		Kinds: []check.Kind{kind()}}
}

// applies leaves out the Referer: going back to it only returns visitors to where they came from.
func applies(_ endpoint.Template, in endpoint.Input) bool {
	return in.In != endpoint.Header || !strings.EqualFold(in.Name, "Referer")
}

// inQuick is how many of the payloads a quick scan sends.
const inQuick = 8

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

var payloads = check.MustDecode[check.Payloads](payloadFile)

var (
	destinationName  = lexicon.MustPattern("checks", "redirect_parameter")
	destinationValue = regexp.MustCompile(`^(?i)(https?:)?/`)
	originOfValue    = regexp.MustCompile(`^(?i)https?://[^/?#]+`)
)

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	input, names := s.Claim.Input, payloads.Names()
	redirects := destinationOf(s.Baseline).address != "" || destinationOf(s.Marked).address != ""
	hinted := destinationName.MatchString(input.Name) || destinationValue.MatchString(s.Claim.Value())
	switch {
	case s.Claim.Template.SignIn && (!hinted || strings.Contains(s.Claim.Value(), env.Marker)):
		return nil, nil
	case env.Mode == spec.Deep:
	case redirects && (hinted || !s.Inert() || strings.Contains(destinationOf(s.Marked).address, s.Marker)):
		if env.Mode == spec.Quick {
			names = names[:inQuick]
		}
	case redirects || hinted:
		names = names[:2]
	default:
		return nil, nil
	}
	found, err := check.FirstShown(ctx, env, id, kind(), s.Claim, names)
	if len(found) == 0 && err == nil && hinted && (s.Claim.Template.SignIn || s.Claim.Baseline.AsksPassword) && !oracle.IsAmbient(input) {
		err = check.Skipped("The redirect may follow only a login that succeeds. Log in by hand with an outside address in this input.")
	}
	return found, err
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	technique, known := payloads.Find(claim.Technique)
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	marker := env.FreshMarker()
	home := cmp.Or(originOfValue.FindString(claim.Value()), claim.Template.Origin())
	other := "https"
	if strings.HasPrefix(claim.Template.URL, "https:") {
		other = "http"
	}
	usual := claim.Value()[len(destinationValue.FindString(claim.Value())):]
	payload := strings.NewReplacer("AWAY", check.OffSiteHost(marker), "HOME", home, "OTHER", other, "USUAL", strings.TrimPrefix(usual, "/")).
		Replace(technique.Pattern)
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
	// What follows the host is the application's own, and may be a code that is new each time.
	evidence, host := to.address, check.OffSiteHost(marker)
	if before, _, found := strings.Cut(evidence, host); found {
		evidence = before + host
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &control,
		Detail:   "Given a made-up outside address, its " + to.means + " led there.",
		Evidence: evidence, Headers: []string{"Location", "Refresh"}, Excerpt: check.AroundEvidence,
	}, nil
}
