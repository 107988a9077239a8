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

// Check finds sites that turn an anonymous visitor away, and admit whoever makes a credential up.
func Check() check.Check {
	return authn.Check("unchecked-credential", "broken_authentication", advice, check.Needs{Login: true}, try)
}

func try(ctx context.Context, env check.Env, page *authn.ProtectedPage) (check.Attempt, error) {
	isLoginCheck := func(r crawl.Route) bool { return r.Shell && r.URL == page.LoggedIn.Request.URL }
	if env.Surface != nil && slices.ContainsFunc(env.Surface.Routes, isLoginCheck) {
		return check.Attempt{}, check.Skipped("The page that needs the login is built by scripts, and holds no data of its own.")
	}
	g, place := env.User.Gate, "the header Authorization"
	if given := g.Session().Given(); given != nil && given.Type.IsHTTP() {
		g = g.As(g.NewSession(&spec.Authentication{Type: given.Type, Username: env.FreshMarker(), Password: authn.RandomLike("")}))
	} else {
		key, found, err := page.FindCredential(ctx, env, func(authn.Credential) bool { return true })
		if err != nil {
			return check.Attempt{}, err
		} else if !found {
			return check.Attempt{}, check.Skipped("No one token or cookie of the session opens a member's page by itself.")
		}
		g, place = key.GateWith(env, authn.RandomLike("")), key.Describe()
	}
	probe, admitted, err := page.Request(ctx, g)
	return check.Attempt{
		Shown: admitted, Fixed: !admitted, Probe: probe, Control: &page.Anonymous,
		Evidence: "The member's page was shown to a made-up credential.",
		Detail:   "Random text in " + place + " opened a member's page, which a request without it did not. Send any text to repeat it.",
	}, err
}
