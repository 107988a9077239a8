// Package cookies finds session cookies that lack HttpOnly or Secure.
package cookies

import (
	"context"
	"embed"
	"maps"
	"net/http"
	"slices"
	"time"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

//go:embed advice
var advice embed.FS

const (
	id = "cookie-flags"
	// asAnonymous is the technique for a cookie that only a visitor without a session gets.
	asAnonymous = "stranger"
	// maxWeakCookies bounds the findings of one reply, which may set thousands.
	maxWeakCookies = 10
)

// Check finds session cookies that scripts can read or that can travel in the clear.
func Check() check.Check {
	return check.Check{
		ID: id, Class: "cookie_flags", Advice: advice, SiteWide: true, Names: endpoint.Cookie, Kinds: []check.Kind{kind()},
		Endpoint: func(_ context.Context, _ check.Env, visit *check.Visit) ([]check.Candidate, error) {
			return weakCookies(visit.Claim, visit.Exchange), nil
		},
		Site: visitAnonymously,
	}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

// visitAnonymously exists because a site does not set again the session cookie that a scan was given.
func visitAnonymously(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
	claim := check.Claim{Template: check.Page(address), Technique: asAnonymous, Marker: env.Marker}
	exchange, err := fetchCookies(ctx, env, claim)
	if err != nil {
		return nil, err
	}
	claim.Baseline = check.BehaviourOf(exchange.Reply)
	return weakCookies(claim, exchange), nil
}

func fetchCookies(ctx context.Context, env check.Env, claim check.Claim) (check.Exchange, error) {
	request := claim.Template.Request()
	request.Fresh, request.Probe, request.Anonymous = true, true, claim.Technique == asAnonymous
	return env.Send(ctx, request)
}

func weakCookies(claim check.Claim, exchange check.Exchange) []check.Candidate {
	var candidates []check.Candidate
	cookies := cookiesSet(exchange)
	for _, name := range slices.Sorted(maps.Keys(cookies)) {
		cookie := cookies[name]
		if len(candidates) < maxWeakCookies && holdsSession(cookie) && authn.JudgeCookieFlags(cookie, exchange).Shown {
			claim.Input = endpoint.Input{In: endpoint.Cookie, Name: name}
			candidates = append(candidates, check.NewSiteWide(id, kind(), claim))
		}
	}
	return candidates
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	exchange, err := fetchCookies(ctx, env, claim)
	if err != nil {
		return check.Attempt{}, err
	}
	cookie, set := cookiesSet(exchange)[claim.Input.Name]
	if !set {
		return check.Attempt{Probe: exchange, Doubt: "The reply did not set the cookie, so its attributes could not be read."}, nil
	}
	attempt := authn.JudgeCookieFlags(cookie, exchange)
	if authn.LacksSecure(cookie, exchange) {
		attempt.Variant = "cleartext"
	}
	return attempt, nil
}

// cookiesSet gives the cookies that a browser would hold after the reply.
func cookiesSet(exchange check.Exchange) map[string]*http.Cookie {
	cookies := map[string]*http.Cookie{}
	for _, line := range exchange.Reply.Header.Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		if err != nil {
			continue
		}
		cookies[cookie.Name] = cookie
		expired := cookie.MaxAge < 0 || (cookie.MaxAge == 0 && !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now()))
		if expired || cookie.Value == "" {
			delete(cookies, cookie.Name)
		}
	}
	return cookies
}

// Anti-forgery and analytics cookies are meant to be read by scripts.
var scriptName = lexicon.MustPattern("checks", "script_readable_cookie")

// shortestSession tells a secret from a flag such as logged_in=yes.
const shortestSession = 8

func holdsSession(cookie *http.Cookie) bool {
	return len(cookie.Value) >= shortestSession && redact.IsSessionCookie(cookie.Name) &&
		!formtoken.IsCookie(cookie.Name) && !scriptName.MatchString(cookie.Name)
}
