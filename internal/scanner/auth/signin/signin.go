// Package signin logs a user in: by a form, a JSON request, OAuth 2 or the
// browser. Each login starts from an empty session, and submits the password once.
package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

// method is one user's way in. logIn must not be called concurrently.
type method struct {
	gate    *gate.Gate
	auth    spec.Authentication
	target  string
	browser browser.Port
	codes   codes
	// secretInBody is set once a token endpoint has refused a client's Basic credentials.
	secretInBody bool
	// attempt is nil, and variation zero, in the scan's own logins.
	attempt   *Attempt
	variation Variation
}

// New gives the way in that auth describes, or nil if its credentials are sent as given. port may be nil.
func New(g *gate.Gate, auth spec.Authentication, target string, port browser.Port) monitor.LogIn {
	if !auth.Type.LogsIn() {
		return nil
	}
	m := newMethod(g, auth, target, port)
	return func(ctx context.Context, previous session.Grant) (monitor.Login, error) {
		return m.logIn(ctx, g.NewSession(nil), previous)
	}
}

func newMethod(g *gate.Gate, auth spec.Authentication, target string, port browser.Port) *method {
	return &method{gate: g, auth: auth, target: target, browser: port, codes: codes{auth.TOTPSecret, g.Session().Logins()}}
}

// begin gives the gate and the first address of a login into an empty session.
func (m *method) begin(empty *session.Session) (*gate.Gate, *url.URL, error) {
	address, err := url.Parse(m.target)
	if err == nil {
		address, err = address.Parse(cmp.Or(m.auth.LoginURL, m.auth.TokenURL))
	}
	if err != nil {
		return nil, nil, reject("The login's address is not a valid URL. Correct it.")
	}
	return m.gate.ForLogin(empty, append(slices.Clone(m.auth.LoginOrigins), scope.Origin(address))...), address, nil
}

func (m *method) logIn(ctx context.Context, empty *session.Session, previous session.Grant) (monitor.Login, error) {
	g, address, err := m.begin(empty)
	if err != nil {
		return monitor.Login{}, err
	}
	var login monitor.Login
	switch m.auth.Type {
	case spec.AuthJSON:
		login, err = m.byJSON(ctx, g, address)
	case spec.AuthOAuth2:
		login, err = m.byOAuth(ctx, g, address, previous.Refresh)
	case spec.AuthBrowser:
		login, err = m.byBrowser(ctx, g, address)
	default:
		login, err = (&formLogin{method: m, gate: g}).run(ctx, address)
	}
	if refusal, refused := errors.AsType[*gate.RefusedError](err); refused && m.attempt == nil {
		err = reject("A step of the login was not sent, because %s. Check scope.exclude, the instructions and login_origins.", refusal.Reason)
	}
	return login, err
}

func reject(format string, args ...any) error {
	return &monitor.RejectedError{Reason: fmt.Sprintf(format, args...)}
}

const checkPassword = "Check the user name and the password. They were tried once, so that the account is not locked."

const seemsRefused = "The login seems to have been refused, and no page looked different after it. " + checkPassword
