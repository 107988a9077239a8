//go:build !race && !awsrig

package acceptance_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"assay/internal/domain/scan"
	"assay/internal/scanmodel/spec"
)

// refusedAt is a scan of the blabbing site whose login fails, with a reply that repeats the credentials.
func refusedAt(p *planted, origin string) scan.Request {
	return scan.Request{Target: origin, Authentication: &spec.Authentication{
		Type: spec.AuthOAuth2, TokenURL: origin + "/refuse", ClientID: "app", ClientSecret: p.plant("refused client secret"),
		Username: "kim", Password: p.plant("refused password"),
	}}
}

// blabbingSite logs users in every way there is. It then repeats all that it was sent,
// and all that it handed out, in its links, its headers and next to its flaws.
func blabbingSite(t *testing.T, p *planted) scan.Request {
	password, session := p.plant("form password")+" &/+", p.plant("session cookie from the site")
	jsonToken, accessToken, refreshToken := p.plant("token from a JSON login"), p.plant("OAuth access token"), p.plant("renewed refresh token")
	instructed := p.plant("password in the instructions")
	mux := http.NewServeMux()
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w,
			`<html><form method="post" action="/login"><input name="user"><input type="password" name="password"><button>Log in</button></form>`)
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("password") != password {
			http.Error(w, "wrong password "+r.PostFormValue("password"), http.StatusUnauthorized)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: session})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	for path, grant := range map[string]string{
		"/session": `{"token": "` + jsonToken + `"}`,
		"/oauth": `{"access_token": "` + accessToken + `", "refresh_token": "` + refreshToken +
			`", "token_type": "bearer", "expires_in": 3600}`,
	} {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, grant)
		})
	}
	mux.HandleFunc("POST /refuse", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // one that was cut short is refused as well
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error": "invalid_client", "error_description": %q}`, r.Header.Get("Authorization")+" "+string(body))
	})
	credentialsOf := func(r *http.Request) string {
		_, basic, _ := r.BasicAuth()
		return strings.Join(strings.Fields(r.Header.Get("Authorization")+" "+basic+" "+r.Header.Get("Cookie")+" "+r.Header.Get("X-Key")), " ")
	}
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if credentialsOf(r) == "" {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		w.Header().Set("Server", "blab/1.0 "+credentialsOf(r))
		fmt.Fprintf(w, `<html><title>%[1]s</title><a href="/logout">Log out</a> <a href="/shelf/%[2]s?q=poems&amp;as=%[3]s">Shelf</a> <a `+
			`href="/delete?as=%[3]s">Delete</a>`,
			credentialsOf(r), r.Header.Get("X-Pass"), url.QueryEscape(credentialsOf(r)))
	})
	mux.HandleFunc("GET /shelf/{pass}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Seen", credentialsOf(r))
		fmt.Fprintf(w, `<html><h1>The shelf</h1><p>Open every day.</p><p>%s %s %s <b>%s %s</b> %s %s</p>`,
			url.QueryEscape(password), instructed, credentialsOf(r), r.URL.Query().Get("q"), echoed, r.Header.Get("X-Pass"), password)
	})
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)

	bearer := p.plant("bearer token")
	request := scan.Request{
		Target: site.URL + "/?token=" + bearer, Name: "as " + bearer, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 5000},
		Headers:      map[string]string{"X-Pass": p.plant("secret header")},
		Instructions: "Log in as carol with password " + instructed + ". The moon is made of " + bearer + ". Focus on XSS.",
		Authentication: &spec.Authentication{Type: spec.AuthForm, LoginURL: "/login", Username: "ada",
			Password: password, TOTPSecret: p.plant("TOTP secret")},
	}
	for i, auth := range []spec.Authentication{
		{Type: spec.AuthBearer, Token: bearer},
		{Type: spec.AuthBasic, Username: "bob", Password: p.plant("basic password")},
		{Type: spec.AuthHeader, Name: "X-Key", Value: p.plant("header credential")},
		{Type: spec.AuthCookie, Value: "sid=" + p.plant("given cookie")},
		{Type: spec.AuthJSON, LoginURL: "/session", Body: json.RawMessage(`{"user": "eve", "password": "` + p.plant("JSON password") + `"}`)},
		{Type: spec.AuthOAuth2, TokenURL: site.URL + "/oauth", ClientID: "app", ClientSecret: p.plant("client secret"),
			RefreshToken: p.plant("refresh token")},
	} {
		request.Identities = append(request.Identities, spec.Identity{Name: fmt.Sprint("user-", i), Authentication: auth})
	}
	return request
}
