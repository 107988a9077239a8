package enumeration

import (
	"context"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const noAccount check.Skipped = "It must log in by itself: supply authentication of type form, json, oauth2 or browser. " +
	"For an API, naming its sign-up in allow_writes will do too."

// signUpKind tries the login with an account that it signs up, so that a scan which was given only a token risks no one's.
var signUpKind = check.Kind{Name: "account-enumeration-sign-up", Version: 1, Costly: true, Try: tryNewAccount}

func searchWithSignUp(ctx context.Context, env check.Env) ([]check.Candidate, error) {
	isCall := func(r crawl.Route) bool { return r.SignIn && r.NotTested == "" && strings.HasPrefix(r.Body, "{") }
	signUp, hasSignUp := check.Find(env.Surface.Routes, func(r crawl.Route) bool { return isCall(r) && r.Control.Registers })
	login, hasLogin := check.Find(env.Surface.Routes, func(r crawl.Route) bool { return isCall(r) && gate.SignsIn(r.Request()) })
	if !hasSignUp || !hasLogin {
		return nil, noAccount
	}
	claim := check.Claim{Template: check.Page(env.Target), Related: []endpoint.Template{signUp.Template, login.Template}, Marker: env.Marker}
	return check.TryOnce(ctx, env, signUpKind, claim, check.NewSiteWide(id, signUpKind, claim))
}

func tryNewAccount(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if len(claim.Related) != 2 || !claim.Related[0].Control.Registers || !gate.SignsIn(claim.Related[1].Request()) {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	account, err := authn.SignUp(ctx, env, claim.Related[0])
	if err != nil {
		return check.Attempt{}, err
	} else if !account.Accepted() {
		return check.Attempt{}, check.Skipped("The application refused the scan's sign-up. Test it by hand.")
	}
	names := []string{env.FreshMarker(), account.Name, env.FreshMarker()}
	var failed [3]check.Exchange
	for i, name := range names {
		if failed[i], err = authn.SendPassword(ctx, env, claim.Related[1], name, "Aa1-"+env.FreshMarker()); err != nil {
			return check.Attempt{}, err
		}
	}
	attempt := compare(names, failed[0], failed[1], failed[2])
	attempt.CurlLimit = "the evidence is that a made-up name gets another reply: run it with each"
	return attempt, nil
}
