package signin

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"regexp"

	"golang.org/x/net/http/httpguts"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

// oauthError matches the error codes of RFC 6749, which are safe to show.
var oauthError = regexp.MustCompile(`^[a-z_]{1,40}$`)

// byOAuth uses a refresh token if there is one, else the password grant if
// there is a user name, else the client's own credentials.
func (m *method) byOAuth(ctx context.Context, g *gate.Gate, address *url.URL, refresh string) (monitor.Login, error) {
	if refresh = cmp.Or(refresh, m.auth.RefreshToken); refresh != "" {
		login, err := m.requestToken(ctx, g, address, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refresh}})
		if _, rejected := errors.AsType[*monitor.RejectedError](err); !rejected || (m.auth.RefreshToken != "" && m.auth.Username == "") {
			login.Session.Grant.Refresh = cmp.Or(login.Session.Grant.Refresh, refresh)
			return login, err
		}
	}
	grant := url.Values{"grant_type": {"client_credentials"}}
	if m.auth.Username != "" {
		grant = url.Values{"grant_type": {"password"}, "username": {m.auth.Username}, "password": {m.auth.Password}}
	}
	for name, value := range map[string]string{"scope": m.auth.Scope, "audience": m.auth.Audience} {
		if value != "" {
			grant.Set(name, value)
		}
	}
	return m.requestToken(ctx, g, address, grant)
}

func (m *method) requestToken(ctx context.Context, g *gate.Gate, address *url.URL, grant url.Values) (monitor.Login, error) {
	header := http.Header{"Content-Type": {endpoint.FormType}, "Accept": {"application/json"}}
	basic := m.auth.ClientSecret != "" && !m.secretInBody
	if basic {
		pair := url.QueryEscape(m.auth.ClientID) + ":" + url.QueryEscape(m.auth.ClientSecret)
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(pair)))
	} else {
		grant.Set("client_id", m.auth.ClientID)
		if m.auth.ClientSecret != "" {
			grant.Set("client_secret", m.auth.ClientSecret)
		}
	}
	request := endpoint.Request{Method: http.MethodPost, URL: address.String(), Header: header, Body: []byte(grant.Encode())}
	reply, err := m.send(ctx, g, Password, request)
	if err != nil {
		return monitor.Login{}, err
	}
	token, code := textAt(reply.Body, "access_token"), oauthError.FindString(textAt(reply.Body, "error"))
	mayBeClient := code != "invalid_grant" && !grant.Has("password") && reply.Status < http.StatusInternalServerError
	switch {
	case token != "" && httpguts.ValidHeaderFieldValue(token):
		return monitor.Login{Session: session.Saved{Grant: session.Grant{
			Bearer: token, Refresh: textAt(reply.Body, "refresh_token"), RenewAt: renewalTime(reply.Body, token),
		}}}, nil
	case basic && (code == "invalid_client" || mayBeClient):
		// Some servers read a client's secret only from the body. A password goes again only if it was not what was refused.
		m.secretInBody = true
		return m.requestToken(ctx, g, address, grant)
	default:
		return monitor.Login{},
			reject("The token endpoint answered with status %d (%s). Check token_url, the client's id and secret, and the grant's credentials.",
				reply.Status, cmp.Or(code, "no access_token"))
	}
}
