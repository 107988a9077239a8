// Package reset finds flaws in the recovery of a password. It asks for a reset
// of the scan's own user only, and sets no password but that user's present one.
package reset

import (
	"context"
	"embed"
	"html"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

//go:embed advice
var advice embed.FS

const maxForms = 2

var (
	recovering  = lexicon.MustPattern("checks", "reset_route")
	accountName = lexicon.MustPattern("checks", "reset_account_field")
	// completing names the inputs of a later step, which may set a password.
	completing = lexicon.MustPattern("checks", "reset_later_field")
	// replacing is how a page says that asking is enough to change the password.
	replacing = lexicon.MustPattern("checks", "reset_replaces_password")
	// resetLink has the token as its group.
	resetLink = lexicon.MustPattern("checks", "reset_link")
)

// tryFunc tries a flaw, given the name of the user's account.
type tryFunc func(ctx context.Context, env check.Env, claim check.Claim, account string) (check.Attempt, error)

func newCheck(id string, try tryFunc) check.Check {
	kind := check.Kind{Name: id, Version: 1, Costly: true, Exclusive: true}
	kind.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		account := authn.AccountName(env)
		switch {
		case !env.User.Gate.Lifted(claim.Template.Request()):
			return check.Attempt{},
				check.Skipped("It asks for a reset of a test user's password: set writes to all, or name its routes in allow_writes.")
		case account == "":
			return check.Attempt{}, check.Skipped("It needs the name of a test user: supply authentication of type form or json.")
		}
		if err := refuseReplacing(ctx, env, claim); err != nil {
			return check.Attempt{}, err
		}
		return try(ctx, env, claim, account)
	}
	return check.Check{
		ID: id, Class: "password_reset", Advice: advice, Needs: check.Needs{OwnSession: true, WritesAll: true},
		AnyRequest: true, Last: true, Kinds: []check.Kind{kind},
		Parts: func(env check.Env) []string {
			names := slices.Sorted(maps.Keys(forms(env)))
			return names[:min(len(names), maxForms)]
		},
		Part: func(ctx context.Context, env check.Env, part string) ([]check.Candidate, error) {
			claim := forms(env)[part]
			return check.TryOnce(ctx, env, kind, claim, check.NewCandidate(id, kind, claim))
		},
	}
}

// forms gives a claim for each request that asks for a reset, by its route.
func forms(env check.Env) map[string]check.Claim {
	found := map[string]check.Claim{}
	for _, route := range env.Surface.Routes {
		inputs := route.Parameters()
		i := slices.IndexFunc(inputs, func(in endpoint.Input) bool { return accountName.MatchString(in.Name) })
		if slices.ContainsFunc(inputs, func(in endpoint.Input) bool {
			return completing.MatchString(in.Name[strings.LastIndexAny(in.Name, "/[")+1:])
		}) {
			continue
		}
		isForm := route.Method == http.MethodPost && route.NotTested == "" && !route.SignIn
		if i >= 0 && isForm && recovering.MatchString(route.URL+" "+route.Label) {
			route.As = ""
			found[route.Origin()+route.Route] = check.Claim{
				Template: route.Template, Input: inputs[i], Marker: env.Marker,
				Baseline: check.Behaviour{Status: route.Baseline.Status, MediaType: route.Baseline.ContentType},
			}
		}
	}
	return found
}

func refuseReplacing(ctx context.Context, env check.Env, claim check.Claim) error {
	page := endpoint.Request{Method: http.MethodGet, URL: claim.Template.URL}
	if token := claim.Template.Token; token != nil {
		page.URL = token.Page
	}
	reply, err := authn.AnonymousGate(env).Send(ctx, page)
	if err == nil && replacing.MatchString(reply.Text()) {
		return check.Skipped("The form replaces the password at once, which could not be undone.")
	}
	return err
}

// resetReply is the reply to an anonymous visitor's request for a reset.
type resetReply struct {
	check.Exchange
	// link is absolute and holds token. Both are empty if the reply has no such link.
	link, token string
}

// requestReset requests a reset. forwardedHost may be empty.
func requestReset(ctx context.Context, env check.Env, claim check.Claim, account, forwardedHost string) (resetReply, error) {
	request := claim.Probe(account)
	if forwardedHost != "" {
		request.Header.Set("X-Forwarded-Host", forwardedHost)
	}
	reply, err := authn.AnonymousGate(env).Send(ctx, request)
	a := resetReply{Exchange: check.Exchange{Request: request, Reply: reply}}
	if err != nil {
		return a, err
	}
	text := reply.Header.Get("Location") + " " + strings.NewReplacer(`\/`, "/", `\u0026`, "&").Replace(html.UnescapeString(reply.Text()))
	base, err := url.Parse(request.URL)
	for _, m := range resetLink.FindAllStringSubmatch(text, -1) {
		// A token has digits, which the last word of a page's address seldom does.
		isToken := strings.ContainsAny(m[1], "0123456789") && !asset.MatchString(m[1])
		if link, malformed := base.Parse(m[0]); err == nil && malformed == nil && isToken {
			a.link, a.token = link.String(), m[1]
			env.User.Gate.Redactor().Add(a.token)
			break
		}
	}
	return a, err
}

var asset = lexicon.MustPattern("surface", "page_part")
