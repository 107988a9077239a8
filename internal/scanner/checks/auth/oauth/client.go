// Package oauth finds flaws in an application's requests for an authorization,
// and in an authorization server that is in scope. A provider outside the scope
// gets only the normal steps of a login.
package oauth

import (
	"cmp"
	"context"
	"embed"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/lexicon"
)

//go:embed advice
var advice embed.FS

const (
	class    = "oauth_oidc"
	clientID = "oauth-client"
)

// authorization gives the parameters of a request for one, or nil for any other address.
func authorization(address string) url.Values {
	u, err := url.Parse(address)
	if err != nil || !u.Query().Has("client_id") || !u.Query().Has("response_type") {
		return nil
	}
	return u.Query()
}

// Client reads the redirects by which the application starts a login at an authorization server.
func Client() check.Check {
	return check.Check{
		ID: clientID, Class: class, Advice: advice, Kinds: []check.Kind{clientKind},
		Parts: func(check.Env) []string { return []string{"starts"} }, Part: searchStarts,
	}
}

var clientKind = check.Kind{Name: clientID, Version: 1, Try: tryClient, Costly: true}

// searchStarts is one part, since only all the redirects together show whether there was anything to test.
func searchStarts(ctx context.Context, env check.Env, _ string) (found []check.Candidate, failure error) {
	var skipped error = check.Skipped("No page in scope was seen to start a login by OAuth.")
	for _, address := range redirecting(env) {
		claim := check.Claim{Template: check.Page(address), Marker: env.Marker}
		attempt, err := tryClient(ctx, env, claim)
		if check.IsFatal(ctx, err) {
			return found, err
		}
		if failure = cmp.Or(failure, err); attempt.Doubt == "" {
			skipped = nil
		}
		if attempt.Shown {
			claim.Baseline = check.BehaviourOf(attempt.Probe.Reply)
			found = append(found, check.NewCandidate(clientID, clientKind, claim))
		}
	}
	return found, cmp.Or(failure, skipped)
}

var startWords = lexicon.MustPattern("checks", "oauth_start_route")

// maxStarts bounds the redirects that are read again.
const maxStarts = 10

// redirecting lists the addresses that may start a login.
func redirecting(env check.Env) []string {
	return matchingURLs(env, func(route crawl.Route) bool {
		redirects := route.Baseline.Status >= http.StatusMultipleChoices && route.Baseline.Status < http.StatusBadRequest
		return redirects && route.Token == nil && startWords.MatchString(route.Route) && authorization(route.URL) == nil
	})
}

// matchingURLs lists the first few GETs that may be tested and that keep accepts.
func matchingURLs(env check.Env, keep func(crawl.Route) bool) []string {
	var kept []string
	for _, route := range env.Surface.Routes {
		if route.Method == http.MethodGet && route.NotTested == "" && keep(route) {
			kept = append(kept, route.URL)
		}
	}
	slices.Sort(kept)
	kept = slices.Compact(kept)
	return kept[:min(len(kept), maxStarts)]
}

// start gives the reply to a new visitor, and the parameters of the authorization that it redirects to, if any.
func start(ctx context.Context, env check.Env, address string) (exchange check.Exchange, asked url.Values, err error) {
	exchange.Request = check.Page(address).Request()
	if exchange.Reply, err = authn.AnonymousGate(env).Send(ctx, exchange.Request); err != nil {
		return exchange, nil, err
	}
	if to := exchange.Location(); to != nil && exchange.Reply.IsRedirect() {
		asked = authorization(to.String())
	}
	return exchange, asked, nil
}

func tryClient(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	probe, asked, err := start(ctx, env, claim.Template.URL)
	if err != nil || asked == nil {
		return check.Attempt{Probe: probe, Doubt: "The page does not redirect to an authorization server."}, err
	}
	// PKCE, or else a nonce, binds the answer to this browser as state does, and the code to it too.
	bound := asked.Get("code_challenge") != "" || asked.Get("nonce") != "" || asked.Has("request") || asked.Has("request_uri")
	attempt := check.Attempt{Probe: probe, Shown: true}
	switch {
	case !bound && asked.Get("state") == "":
		attempt.Evidence = "The request for an authorization has no state, code_challenge or nonce."
	case !bound && slices.Contains(strings.Fields(asked.Get("response_type")), "code"):
		attempt.Variant, attempt.Evidence = "pkce", "The request for an authorization has no code_challenge or nonce."
	default:
		attempt.Shown, attempt.Fixed = false, true
	}
	attempt.Detail = attempt.Evidence
	return attempt, nil
}
