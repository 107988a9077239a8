package sessions

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/endpoint"
)

const (
	inURLID = "session-in-url"
	flagsID = "login-cookie-flags"
	// shortestID keeps a short value from being found in an address by chance.
	shortestID = 12
)

var addressAttribute = regexp.MustCompile(`(?i)\b(?:href|src|action)\s*=\s*["']?([^"'\s>]+)`)

// InURL finds pages whose links or redirect carry the value that authenticates the user.
func InURL() check.Check {
	kind := check.Kind{Name: inURLID, Version: 1, Try: tryInURL, Costly: true}
	return check.Check{
		ID: inURLID, Class: class, Advice: advice, Needs: check.Needs{Login: true}, SiteWide: true, Kinds: []check.Kind{kind},
		Endpoint: func(_ context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
			if visit.Request.Method != http.MethodGet || !judgeAddresses(env, visit.Exchange).Shown {
				return nil, nil
			}
			return []check.Candidate{check.NewSiteWide(inURLID, kind, visit.Claim)}, nil
		},
	}
}

func tryInURL(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	visit, err := check.Fetch(ctx, env, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := judgeAddresses(env, visit.Exchange)
	attempt.Fixed = !attempt.Shown && visit.Claim.Baseline == claim.Baseline
	return attempt, nil
}

func judgeAddresses(env check.Env, exchange check.Exchange) check.Attempt {
	addresses := []string{exchange.Reply.Header.Get("Location")}
	if exchange.Reply.IsHTML() {
		for _, m := range addressAttribute.FindAllStringSubmatch(exchange.Reply.Text(), -1) {
			addresses = append(addresses, m[1])
		}
	}
	for _, c := range authn.CredentialsOf(env.User.Gate.Session()) {
		if len(c.Value) < shortestID || c.Type == spec.AuthQuery || (c.Type == spec.AuthCookie && !namesSession(c.Name)) {
			continue
		}
		if i := slices.IndexFunc(addresses, func(address string) bool { return strings.Contains(address, c.Value) }); i >= 0 {
			return check.Attempt{
				Shown: true, Probe: exchange, Evidence: strings.ReplaceAll(addresses[i], c.Value, outcome.Redacted),
				Detail: "An address in the reply holds the value of " + c.Describe() + ".",
			}
		}
	}
	return check.Attempt{Probe: exchange}
}

// LoginCookieFlags finds session cookies without HttpOnly or Secure that only a login sets.
func LoginCookieFlags() check.Check {
	return check.Check{
		ID: flagsID, Class: class, Advice: advice, Needs: check.Needs{OwnSession: true}, SiteWide: true, Names: endpoint.Cookie, Last: true,
		Kinds: []check.Kind{flagsKind}, Parts: authn.OnePart, Part: searchFlags,
	}
}

var flagsKind = check.Kind{Name: flagsID, Version: 1, Try: tryFlags, Costly: true, Exclusive: true}

func searchFlags(ctx context.Context, env check.Env, _ string) ([]check.Candidate, error) {
	if env.User.Authentication.Type == spec.AuthBrowser {
		return nil, authn.NoSteps
	}
	var found []check.Candidate
	for _, c := range secretCookies(env.User.Gate.Session().Cookies()) {
		if weak := c.Scriptable || (!c.Secure && strings.HasPrefix(env.Target, "https:")); !weak || !c.Login || !namesSession(c.Name) {
			continue
		}
		claim := check.Claim{Template: check.Page(env.Target), Input: endpoint.Input{In: endpoint.Cookie, Name: c.Name}, Marker: env.Marker}
		setWithoutLogin, err := setByStartPage(ctx, env, claim)
		if err != nil {
			return found, err
		} else if setWithoutLogin {
			continue
		}
		attempt, err := tryFlags(ctx, env, claim)
		if err != nil {
			return found, err
		} else if attempt.Shown {
			found = append(found, check.NewSiteWide(flagsID, flagsKind, claim))
		}
	}
	return found, nil
}

// setByStartPage reports whether the check of normal pages' cookies sees this one.
func setByStartPage(ctx context.Context, env check.Env, claim check.Claim) (bool, error) {
	for _, claim.Technique = range []string{asAnonymous, ""} {
		if _, id, err := issue(ctx, env, claim); id != "" || err != nil {
			return true, err
		}
	}
	return false, nil
}

func tryFlags(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	release, err := authn.LockLogins(ctx, env)
	if err != nil {
		return check.Attempt{}, err
	}
	defer release()
	own, err := authn.LogIn(ctx, env, signin.Variation{})
	if err != nil {
		return check.Attempt{}, err
	}
	for _, step := range slices.Backward(own.Steps) {
		for _, c := range slices.Backward(cookiesSet(step.Reply)) {
			if c.Name == claim.Input.Name && !env.User.Gate.Outside(step.Request.URL) {
				attempt := authn.JudgeCookieFlags(c, authn.WithoutBody(step))
				attempt.CurlLimit = authn.BodyLeftOut
				return attempt, nil
			}
		}
	}
	return check.Attempt{}, check.Skipped("The login did not set the cookie, so its attributes could not be read.")
}
