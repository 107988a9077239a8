package signin

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/errorpage"
)

const tokenDepth = 4

var saysFalse = lexicon.MustPattern("login", "says_false")

func (m *method) byJSON(ctx context.Context, g *gate.Gate, address *url.URL) (monitor.Login, error) {
	// The start page may set the anti-forgery cookie that the login wants back.
	_, _ = m.send(ctx, g, Navigation, endpoint.Request{Method: http.MethodGet, URL: m.target})
	reply, err := m.send(ctx, g, Password, endpoint.Request{
		Method: http.MethodPost, URL: address.String(), Body: spec.Unquoted(m.auth.Body),
		Header: http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}},
	})
	switch {
	case err != nil:
		return monitor.Login{}, err
	case reply.Status == http.StatusNotFound || reply.Status == http.StatusMethodNotAllowed:
		return monitor.Login{}, reject("The login at %s answered with status %d. Correct login_url.", shown(address), reply.Status)
	case reply.Status >= http.StatusBadRequest:
		return monitor.Login{}, reject("The login was refused with status %d. %s", reply.Status, checkPassword)
	}

	token := textAt(reply.Body, m.auth.TokenPath)
	if m.auth.TokenPath == "" {
		token = TokenIn(reply)
	}
	token = strings.TrimPrefix(token, "Bearer ")
	names := strings.Join(slices.Sorted(maps.Keys(members(reply.Body))), ", ")
	switch {
	case !httpguts.ValidHeaderFieldValue(token), token == "" && m.auth.TokenPath != "":
		return monitor.Login{}, reject("The login's reply has no token at %q; its members are: %.200s. Correct token_path. %s",
			m.auth.TokenPath, cmp.Or(names, "none"), checkPassword)
	case token == "" && len(g.Session().Cookies()) == 0:
		return monitor.Login{}, reject("The login gave neither a token nor a cookie; its reply's members are: %.200s. Give token_path. %s",
			cmp.Or(names, "none"), checkPassword)
	}

	grant := session.Grant{Bearer: token, RenewAt: renewalTime(reply.Body, token)}
	if m.auth.Name != "" && token != "" {
		grant.Bearer, grant.Headers = "", map[string]string{http.CanonicalHeaderKey(m.auth.Name): token}
	}
	login := monitor.Login{Session: g.Session().LoggedIn(grant)}
	if token == "" && (errorpage.SaysLoginFailed(string(reply.Body)) || saysFalse.Match(reply.Body)) {
		login.FailureHint = seemsRefused
	}
	return login, nil
}
