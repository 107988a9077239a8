package signin

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

const (
	browserRequests = 600
	browserTimeout  = time.Minute

	noBrowser = "Type browser needs Chromium, and it could not be started. Install it or set ASSAY_BROWSER, or use type form or json."
)

var refreshKey = lexicon.MustPattern("login", "refresh_key")

func (m *method) byBrowser(ctx context.Context, g *gate.Gate, address *url.URL) (monitor.Login, error) {
	if m.browser == nil {
		return monitor.Login{}, reject(noBrowser)
	}
	if m.auth.TOTPSecret != "" {
		if err := m.codes.await(ctx); err != nil {
			return monitor.Login{}, err
		}
	}
	secret, _ := m.codes.options()
	result, err := m.browser.Run(ctx, g, browser.Job{
		MaxRequests: browserRequests, Timeout: browserTimeout,
		Actions: []browser.Action{
			{Open: &browser.Open{URL: address.String()}},
			{SignIn: &browser.SignIn{Username: m.auth.Username, Password: m.auth.Password, TOTPSecret: secret, Steps: m.auth.Steps}},
		},
	})
	switch {
	case errors.Is(err, browser.ErrUnavailable):
		return monitor.Login{}, reject(noBrowser)
	case err != nil:
		return monitor.Login{}, err
	case !result.SignedIn:
		return monitor.Login{}, whyNotSignedIn(g, result)
	}
	login := monitor.Login{Session: g.Session().LoggedIn(m.grantIn(result))}
	if n := len(result.Pages); n > 0 {
		login.Landing, _, _ = strings.Cut(result.Pages[n-1].URL, "#")
	}
	return login, nil
}

// Record gives what a person does to log in from auth's page. They reach only what that login could.
func Record(ctx context.Context, g *gate.Gate, auth spec.Authentication, target string,
	record browser.Recorder) ([]browser.Gesture, error) {
	g, address, err := newMethod(g, auth, target, nil).begin(g.NewSession(nil))
	if err != nil {
		return nil, err
	}
	return record(ctx, g, address.String())
}

func whyNotSignedIn(g *gate.Gate, result browser.Result) error {
	for _, req := range result.Requests {
		if u, err := url.Parse(req.URL); err == nil && req.Purpose == browser.Navigation && g.Outside(req.URL) {
			return reject("The login in the browser did not finish, and was kept from going to %s://%s. "+
				"If that is its identity provider, add it to login_origins.", u.Scheme, u.Host)
		}
	}
	return reject("The login in the browser did not finish: %s. %s", cmp.Or(result.Failure, "its form came back"), checkPassword)
}

// grantIn takes the credentials that the application's own scripts last sent, or else stored.
func (m *method) grantIn(result browser.Result) session.Grant {
	grant := session.Grant{Storage: result.Storage, Headers: map[string]string{}}
	for _, req := range result.Requests {
		if m.gate.Outside(req.URL) || req.Status == 0 || req.Status >= http.StatusBadRequest {
			continue
		}
		for name := range req.Header {
			if redact.IsAuthHeader(name) && !formtoken.IsHeader(name) {
				grant.Headers[http.CanonicalHeaderKey(name)] = req.Header.Get(name)
			}
		}
	}
	if token, isBearer := strings.CutPrefix(grant.Headers["Authorization"], "Bearer "); isBearer {
		grant.Bearer = token
		delete(grant.Headers, "Authorization")
	}
	for _, entry := range result.Storage {
		isJWT := strings.HasPrefix(entry.Value, "eyJ") && redact.WebToken.FindString(entry.Value) == strings.TrimRight(entry.Value, "=")
		isAccessToken := isJWT && !m.gate.Outside(entry.Origin) && !refreshKey.MatchString(entry.Key)
		if grant.Bearer == "" && len(grant.Headers) == 0 && isAccessToken {
			grant.Bearer = entry.Value
		}
	}
	grant.RenewAt = renewalTime(nil, grant.Bearer)
	return grant
}
