// Package loginbypass finds logins whose query can be made true without a
// password. No probe matches an account but the scan's own, and the session that
// one yields is used for nothing but following the login's own redirect.
package loginbypass

import (
	"context"
	"embed"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

//go:embed advice
var advice embed.FS

const (
	id        = "login-bypass"
	maxLogins = 5
	// shortestToken tells a token from a word such as "none".
	shortestToken = 12
)

// Check tries each login that the crawl found, and the one in the scan's authentication.
func Check() check.Check {
	return check.Check{
		ID: id, Class: "broken_authentication", Advice: advice, AnyRequest: true, Last: true, Kinds: []check.Kind{kind()}, Part: search,
		Parts: func(env check.Env) []string {
			names := slices.Sorted(maps.Keys(logins(env)))
			return names[:min(len(names), maxLogins)]
		},
	}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try, Costly: true} }

// logins gives templates that name no account, by their routes.
func logins(env check.Env) map[string]endpoint.Template {
	found := map[string]endpoint.Template{}
	add := func(t endpoint.Template) {
		if _, _, isLogin := authn.LoginFields(t); isLogin && !env.User.Gate.Outside(t.URL) {
			t.As = ""
			found[t.Method+" "+t.Origin()+t.Route] = t
		}
	}
	for _, route := range env.Surface.Routes {
		if route.SignIn && route.NotTested == "" && gate.SignsIn(route.Request()) {
			add(route.Template)
		}
	}
	if t, given := authn.JSONLogin(env); given {
		add(withoutAccount(env, t))
	}
	return found
}

func withoutAccount(env check.Env, t endpoint.Template) endpoint.Template {
	name, password, _ := authn.LoginFields(t)
	for _, in := range t.Parameters() {
		switch value := t.Value(in); {
		case strings.Contains(value, "@"):
			t = t.Set(in, env.Marker+"@"+check.OffSiteHost(env.Marker))
		case in == name, in == password, env.User.Gate.Redactor().Secrets(value) != value:
			t = t.Set(in, env.Marker)
		}
	}
	return t
}

func search(ctx context.Context, env check.Env, part string) ([]check.Candidate, error) {
	claim := check.Claim{Template: logins(env)[part], Marker: env.Marker}
	claim.Input, _, _ = authn.LoginFields(claim.Template)
	attempt, technique, err := tryEach(ctx, env, claim)
	if errors.Is(err, gate.ErrNoToken) {
		return nil, check.Skipped("It tests the logins that a stranger can use, and the form's page gave a stranger no anti-forgery token.")
	}
	if err == nil && !attempt.Shown && authn.AccountName(env) == "" {
		err = check.Skipped("Most techniques need the name of the scan's own account: supply authentication of type form or json.")
	}
	if err != nil || !attempt.Shown {
		return nil, err
	}
	claim.Technique, claim.Baseline = technique, check.BehaviourOf(attempt.Control.Reply)
	return []check.Candidate{check.NewCandidate(id, kind(), claim)}, nil
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if _, _, isLogin := authn.LoginFields(claim.Template); !isLogin {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	attempt, _, err := tryEach(ctx, env, claim)
	switch {
	case err != nil || attempt.Shown:
	case claim.Technique == "":
		attempt.Doubt = "The proof's condition matched every account, so it was not sent, and no other probe showed the flaw."
	case !slices.ContainsFunc(conditions(env, claim), func(c condition) bool { return c.technique == claim.Technique }):
		return attempt,
			check.Skipped("The proof needs the name of the scan's own account. Supply authentication of type form or json, and test again.")
	}
	return attempt, err
}

// tryEach goes through every technique, so that a filter against one is not taken for a fix.
func tryEach(ctx context.Context, env check.Env, claim check.Claim) (attempt check.Attempt, technique string, _ error) {
	// failureSigns holds the signs that a refusal has too, such as a cookie for its message.
	var failureSigns []string
	for _, c := range conditions(env, claim) {
		probe, err := logIn(ctx, env, claim.Template, c.holds)
		if err != nil {
			return attempt, "", err
		}
		if attempt.Probe.Reply == nil || probe.Reply.Status >= http.StatusInternalServerError && c.variant == "" {
			attempt.Probe = probe.Exchange
		}
		if probe.signBeyond(failureSigns) == "" {
			continue
		}
		control, err := logIn(ctx, env, claim.Template, c.fails)
		if err != nil {
			return attempt, "", err
		}
		if failureSigns = control.signs; probe.signBeyond(failureSigns) != "" && control.Reply.Status < http.StatusInternalServerError {
			return check.Attempt{
				Shown: true, Probe: probe.Exchange, Control: &control.Exchange, Variant: c.variant,
				Evidence: "The reply gave " + probe.signBeyond(failureSigns) + ".",
				Detail:   "The true condition gave " + probe.signBeyond(failureSigns) + ", and its false twin did not.",
			}, c.technique, nil
		}
	}
	return attempt, "", nil
}

// result is an attempt to log in, with the signs that it worked.
type result struct {
	check.Exchange
	signs []string
}

func (r result) signBeyond(failureSigns []string) string {
	sign, _ := check.Find(r.signs, func(sign string) bool { return !slices.Contains(failureSigns, sign) })
	return sign
}

func logIn(ctx context.Context, env check.Env, baseline, changed endpoint.Template) (result, error) {
	g, request := authn.AnonymousGate(env), changed.Request()
	// It is not marked as a probe, so that the throwaway session keeps its cookies.
	request.Original = new(baseline.Request())
	reply, err := g.Send(ctx, request)
	r := result{Exchange: check.Exchange{Request: request, Reply: reply}}
	if err != nil || reply.Status >= http.StatusBadRequest {
		return r, err
	}
	if token := signin.TokenIn(reply); len(token) >= shortestToken {
		g.Redactor().Add(token)
		r.signs = append(r.signs, "a token")
	}
	// The session may be a real user's, so it is used once.
	landing, err := authn.Follow(gate.WithRepeats(ctx, gate.RepeatNothing), g, r.Exchange)
	if err != nil || landing.Reply.Status >= http.StatusBadRequest || monitor.HasLoginForm(landing.Reply) {
		return r, err
	}
	if monitor.OffersLogout(landing.Reply) {
		r.signs = append(r.signs, "a page that offers to log out")
	}
	for _, set := range (&http.Response{Header: reply.Header}).Cookies() {
		if c := (session.Cookie{Name: set.Name, Value: set.Value}); c.IsSecret() && !c.IsSetting() && len(c.Value) >= shortestToken {
			r.signs = append(r.signs, "the session cookie "+c.Name)
		}
	}
	return r, nil
}
