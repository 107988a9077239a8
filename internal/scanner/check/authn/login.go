package authn

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
)

const (
	noLogin  check.Skipped = "It must log in by itself: supply authentication of type form, json, oauth2 or browser."
	refused  check.Skipped = "A second login was refused, and was not tried again. Use an account that may log in more than once."
	tooQuick check.Skipped = "A quick scan makes no further logins: use mode standard."
	// NoSteps is for a check that must read a login's requests.
	NoSteps check.Skipped = "It must see each step of the login: supply authentication of type form or json."

	maxRedirects = 4
)

// LockLogins must come before LogIn, and its release after the session's last use.
func LockLogins(ctx context.Context, env check.Env) (release func(), err error) {
	// A refresh token that is spent here may be the scan's only way back in.
	if auth := env.User.Authentication; auth == nil || !auth.Type.LogsIn() || auth.RefreshToken != "" {
		return nil, noLogin
	}
	if env.Mode == spec.Quick {
		return nil, tooQuick
	}
	return env.User.Gate.Session().Logins().Take(ctx)
}

// LogIn gives the check a session of its own, with the user's true password.
// After one refusal no check sends it again.
func LogIn(ctx context.Context, env check.Env, variation signin.Variation) (*signin.Attempt, error) {
	logins := env.User.Gate.Session().Logins()
	if logins.Refused.Load() {
		return nil, refused
	}
	own, err := signin.Try(ctx, env.User.Gate, *env.User.Authentication, env.Target, env.Browser, variation)
	if IsRejection(err) {
		logins.Refused.Store(true)
		return nil, refused
	}
	return own, err
}

// IsRejection reports whether err says that a login was not accepted.
func IsRejection(err error) bool {
	_, rejected := errors.AsType[*monitor.RejectedError](err)
	return rejected
}

// AnonymousGate gives a gate with an empty session of its own.
func AnonymousGate(env check.Env) *gate.Gate { return env.User.Gate.As(env.User.Gate.NewSession(nil)) }

// Follow gives the exchange in which a redirect ends, or the last that g may send.
func Follow(ctx context.Context, g *gate.Gate, last check.Exchange) (check.Exchange, error) {
	for range maxRedirects {
		to := last.Location()
		if to == nil || !last.Reply.IsRedirect() {
			break
		}
		next := endpoint.Request{Method: http.MethodGet, URL: to.String()}
		if g.Refusal(next) != nil {
			break
		}
		reply, err := g.Send(ctx, next)
		if err != nil {
			return last, err
		}
		last = check.Exchange{Request: next, Reply: reply}
	}
	return last, nil
}

var accountName = lexicon.MustPattern("checks", "login_account_field")

// LoginFields finds the inputs of a login that hold the account's name and its password.
func LoginFields(t endpoint.Template) (name, secret endpoint.Input, found bool) {
	var marked endpoint.Input
	for _, in := range t.Parameters() {
		switch {
		case password.IsName(in.Name):
			secret = in
		case name.Name == "" && accountName.MatchString(in.Name):
			name = in
		case marked.Name == "" && strings.HasPrefix(t.Value(in), gate.MarkerPrefix):
			// The crawl puts its marker where a person types.
			marked = in
		}
	}
	if name.Name == "" {
		name = marked
	}
	return name, secret, name.Name != "" && secret.Name != ""
}

// JSONLogin gives the request of a login of type json, with its secrets.
func JSONLogin(env check.Env) (endpoint.Template, bool) {
	auth := env.User.Authentication
	base, err := url.Parse(env.Target)
	if err != nil || auth == nil || auth.Type != spec.AuthJSON {
		return endpoint.Template{}, false
	}
	address, err := base.Parse(auth.LoginURL)
	if err != nil {
		return endpoint.Template{}, false
	}
	t := check.Page(address.String())
	t.Method, t.Body, t.SignIn = http.MethodPost, string(spec.Unquoted(auth.Body)), true
	t.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
	return t, true
}

// AccountName gives the name under which the user logs in, or "".
func AccountName(env check.Env) string {
	if t, isJSON := JSONLogin(env); isJSON {
		name, _, _ := LoginFields(t)
		return t.Value(name)
	}
	if env.User.Authentication == nil {
		return ""
	}
	return env.User.Authentication.Username
}

// BodyLeftOut is the CurlLimit of a probe that is WithoutBody.
const BodyLeftOut = "the body that it needs holds a password, and is not kept"

// WithoutBody gives a step as evidence. What it submitted is left out, since
// the redactor does not know one-time codes.
func WithoutBody(step signin.Step) check.Exchange {
	step.Request.Body = nil
	step.Request.URL, _, _ = strings.Cut(step.Request.URL, "?")
	return check.Exchange{Request: step.Request, Reply: step.Reply}
}
