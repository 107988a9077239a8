package dashboard_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"

	"assay/internal/platform/ids"
)

const signInClientID, signInClientSecret = "assay", "the-client-secret"

// signInIssuer is a provider that checks the client, the redirect address and PKCE, and takes a code once.
type signInIssuer struct {
	*httptest.Server
	key    ed25519.PrivateKey
	grants sync.Map
}

type signInGrant struct {
	request url.Values
	claims  jwt.MapClaims
	key     ed25519.PrivateKey
}

func signInKey() ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed([]byte(strings.Repeat(ids.Secret(), 2)[:ed25519.SeedSize]))
}

func newSignInIssuer(t *testing.T) *signInIssuer {
	p := &signInIssuer{key: signInKey()}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		answer := p.answer(r)
		if answer == nil {
			w.WriteHeader(http.StatusBadRequest)
		}
		_ = json.NewEncoder(w).Encode(answer)
	}))
	t.Cleanup(p.Close)
	return p
}

func (p *signInIssuer) answer(r *http.Request) map[string]any {
	switch tenant, discovery := strings.CutSuffix(r.URL.Path, "/.well-known/openid-configuration"); {
	case discovery:
		return map[string]any{
			"issuer": p.URL + tenant, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
			"jwks_uri": p.URL + "/keys", "userinfo_endpoint": p.URL + "/userinfo",
			"id_token_signing_alg_values_supported": []string{"EdDSA"},
		}
	case r.URL.Path == "/userinfo":
		return map[string]any{"sub": "bob", "email": r.Header.Get("Authorization")[len("Bearer for:"):]}
	case r.URL.Path == "/keys":
		return map[string]any{"keys": []map[string]string{{"kty": "OKP", "crv": "Ed25519",
			"x": base64.RawURLEncoding.EncodeToString(p.key[ed25519.SeedSize:])}}}
	}
	found, _ := p.grants.LoadAndDelete(r.PostFormValue("code"))
	grant, known := found.(signInGrant)
	id, secret, _ := r.BasicAuth()
	verifier := r.PostFormValue("code_verifier")
	if !known || id != signInClientID || secret != signInClientSecret ||
		r.PostFormValue("redirect_uri") != grant.request.Get("redirect_uri") ||
		len(verifier) < 43 || oauth2.S256ChallengeFromVerifier(verifier) != grant.request.Get("code_challenge") {
		return nil
	}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, grant.claims).SignedString(grant.key)
	if err != nil {
		return nil
	}
	return map[string]any{"access_token": fmt.Sprint("for:", grant.claims["email"]), "token_type": "Bearer", "id_token": signed}
}

// authorize approves a request for Bob, but for the claims in changes, and gives the path that the browser goes back to.
func (p *signInIssuer) authorize(address string, changes jwt.MapClaims, key ed25519.PrivateKey) string {
	request, _ := url.ParseQuery(strings.TrimPrefix(address, p.URL+"/authorize?"))
	code, claims := ids.Secret(), jwt.MapClaims{
		"iss": p.URL, "aud": request.Get("client_id"), "exp": time.Now().Add(time.Hour).Unix(), "nonce": request.Get("nonce"),
		"sub": "bob", "email": "bob@corp.test", "email_verified": true,
	}
	maps.Copy(claims, changes)
	p.grants.Store(code, signInGrant{request, claims, key})
	return strings.TrimPrefix(request.Get("redirect_uri"), peopleBase) + "?" + peopleForm("code", code, "state", request.Get("state")).Encode()
}
