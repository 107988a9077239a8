// Package credential finds sites that ask for a credential and do not verify it.
package credential

import (
	"context"
	"embed"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/crawl"
)

//go:embed advice
var advice embed.FS

// Check finds sites that turn a stranger away, and admit whoever makes a credential up.
func Check() check.Check {
	return authn.Check("unchecked-credential", "broken_authentication", advice, check.Needs{Login: true}, try)
}

func try(ctx context.Context, env check.Env, view *authn.View) (check.Attempt, error) {
	isWitness := func(r crawl.Route) bool { return r.Shell && r.URL == view.Member.Request.URL }
	if env.Surface != nil && slices.ContainsFunc(env.Surface.Routes, isWitness) {
		return check.Attempt{}, check.Skipped("The page that needs the login is built by scripts, and holds no data of its own.")
	}
	g, place := env.User.Gate, "the header Authorization"
	if given := g.Session().Given(); given != nil && given.Type == spec.AuthBasic {
		g = g.As(g.NewSession(&spec.Authentication{Type: spec.AuthBasic, Username: env.FreshMarker(), Password: authn.MadeUp("")}))
	} else {
		key, found, err := view.Key(ctx, env, func(authn.Credential) bool { return true })
		if err != nil {
			return check.Attempt{}, err
		} else if !found {
			return check.Attempt{}, check.Skipped("No one token or cookie of the session opens a member's page by itself.")
		}
		g, place = key.Sending(env, authn.MadeUp("")), key.Place()
	}
	probe, admitted, err := view.Ask(ctx, g)
	return check.Attempt{
		Shown: admitted, Fixed: !admitted, Probe: probe, Control: &view.Stranger, Evidence: "The member's page was shown to a made-up credential.",
		Detail: "Random text in " + place + " opened a member's page, which a request without it did not. Send any text to repeat it.",
	}, err
}
