package oauth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

const noGrant = "The authorization server did not answer the ordinary request with a code. Give the client consent as the scan's user."

var granted = regexp.MustCompile(`[?&#](?:code|access_token|id_token)=([^&#]+)`)

func query(name string) endpoint.Input { return endpoint.Input{In: endpoint.Query, Name: name} }

// LooseRedirect finds authorization servers that send a user's code to an address that is not the client's.
func LooseRedirect() check.Check { return serverCheck("oauth-redirect", tryRedirect) }

// CodeReuse finds authorization servers that give tokens twice for one code of a public client.
func CodeReuse() check.Check { return serverCheck("oauth-code-reuse", tryReuse) }

func serverCheck(id string, try check.TryFunc) check.Check {
	kind := check.Kind{Name: id, Version: 1, Try: try, Costly: true}
	return check.Check{
		ID: id, Class: class, Advice: advice, Needs: check.Needs{Login: true}, Kinds: []check.Kind{kind}, Parts: endpoints,
		Part: func(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
			claim := check.Claim{Template: check.Page(address), Marker: env.Marker, Baseline: check.Behaviour{Status: http.StatusFound}}
			// The proof must not keep the values of one visit.
			for _, name := range []string{"state", "nonce"} {
				if claim.Template.Value(query(name)) != "" {
					claim.Template = claim.Template.Set(query(name), env.Marker)
				}
			}
			return check.TryOnce(ctx, env, kind, claim, check.NewCandidate(id, kind, claim))
		},
	}
}

// endpoints lists the requests for an authorization that the crawl made, which are in scope.
func endpoints(env check.Env) []string {
	return matchingURLs(env, func(route crawl.Route) bool { return authorization(route.URL).Has("redirect_uri") })
}

// authorize gives the code or token in the redirect, which is never followed.
func authorize(ctx context.Context, env check.Env, t endpoint.Template) (check.Exchange, string, error) {
	exchange, err := env.SendProbe(ctx, t)
	if err != nil || !exchange.Reply.IsRedirect() {
		return exchange, "", err
	}
	var code string
	for _, m := range slices.Backward(granted.FindAllStringSubmatch(exchange.Reply.Header.Get("Location"), -1)) {
		code, _ = url.QueryUnescape(m[1]) // A malformed code counts as none.
		env.User.Gate.Redactor().Add(code)
	}
	return exchange, code, nil
}

func tryRedirect(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	control, code, err := authorize(ctx, env, claim.Template)
	if err != nil || code == "" {
		return check.Attempt{Probe: control, Doubt: noGrant}, err
	}
	own, err := url.Parse(claim.Template.Value(query("redirect_uri")))
	if err != nil {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	marker := env.FreshMarker()
	host := check.OffSiteHost(marker)
	var probe check.Exchange
	for _, authority := range []string{host, own.Hostname() + "." + host, own.Host + "@" + host} {
		offSite := claim.Template.Set(query("redirect_uri"), own.Scheme+"://"+authority+own.Path)
		if probe, code, err = authorize(ctx, env, offSite); err != nil {
			return check.Attempt{}, err
		}
		if location := probe.Reply.Header.Get("Location"); code != "" && check.LeadsTo(claim.Template.URL, location, marker) {
			return check.Attempt{
				Shown: true, Probe: probe, Control: &control, Evidence: "Location: " + location, Headers: []string{"Location"},
				Detail: "The user's code or token was sent to " + host + ", which no client can have registered.",
			}, nil
		}
	}
	return check.Attempt{Probe: probe, Fixed: true}, nil
}

func tryReuse(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	address, err := tokenEndpoint(ctx, env, claim.Template.Origin())
	if err != nil {
		return check.Attempt{}, err
	}
	verifier := rand.Text() + rand.Text()
	challenge := sha256.Sum256([]byte(verifier))
	t := claim.Template.Set(query("code_challenge"), base64.RawURLEncoding.EncodeToString(challenge[:]))
	t = t.Set(query("code_challenge_method"), "S256")
	grant, code, err := authorize(ctx, env, t)
	if err != nil || code == "" {
		return check.Attempt{Probe: grant, Doubt: noGrant}, err
	}
	request := endpoint.Request{
		Method: http.MethodPost, URL: address, Anonymous: true, Probe: true, Control: endpoint.Control{Login: true},
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		Body: []byte(url.Values{
			"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier},
			"client_id": {t.Value(query("client_id"))}, "redirect_uri": {t.Value(query("redirect_uri"))},
		}.Encode()),
	}
	var uses [2]check.Exchange
	for i := range uses {
		if uses[i], err = env.Send(ctx, request); err != nil {
			return check.Attempt{}, err
		}
		token := signin.TokenIn(uses[i].Reply)
		if env.User.Gate.Redactor().Add(token); token == "" && i == 0 {
			return check.Attempt{Probe: uses[i], Doubt: "The client's codes cannot be redeemed without its secret."}, nil
		} else if token == "" {
			return check.Attempt{Probe: uses[i], Fixed: true}, nil
		}
	}
	return check.Attempt{Shown: true, Probe: uses[1], Evidence: "The second use of the code gave a token.",
		Detail:    "One code was redeemed twice at " + address + ".",
		CurlLimit: "it needs a fresh code, which must then be sent twice"}, nil
}

func tokenEndpoint(ctx context.Context, env check.Env, origin string) (string, error) {
	for _, name := range []string{"openid-configuration", "oauth-authorization-server"} {
		request := endpoint.Request{Method: http.MethodGet, URL: origin + "/.well-known/" + name, Anonymous: true, Probe: true}
		exchange, err := env.Send(ctx, request)
		if err != nil {
			return "", err
		}
		var published struct {
			Address string `json:"token_endpoint"`
		}
		if json.Unmarshal(exchange.Reply.Body, &published) == nil && published.Address != "" {
			return published.Address, nil
		}
	}
	return "", check.Skipped("The authorization server does not publish the address of its token endpoint.")
}
