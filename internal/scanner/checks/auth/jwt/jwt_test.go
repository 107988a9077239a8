package jwt_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	jose "github.com/golang-jwt/jwt/v5"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/auth/jwt"
)

var key = []byte("a key that is in no list: 9f86d081")

func account(verifies bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		_, _, err := jose.NewParser().ParseUnverified(given, &jose.RegisteredClaims{})
		if verifies {
			_, err = jose.Parse(given, func(*jose.Token) (any, error) { return key, nil })
		}
		if err != nil {
			http.Error(w, "Log in.", http.StatusUnauthorized)
			return
		}
		checktest.HTML(w, "<h1>Your account</h1><p>Ann Elliot</p><p>Kellynch Hall</p><p>Three orders</p>")
	}
}

func TestUnverifiedSignature(t *testing.T) {
	token, err := jose.NewWithClaims(jose.SigningMethodHS256, jose.RegisteredClaims{Subject: "ann"}).SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	checktest.Verify(t, checktest.Case{
		Login: &spec.Authentication{Type: spec.AuthBearer, Token: token},
		Check: jwt.Signature(), Path: "/account", Flawed: account(false), Sound: account(true),
	})
}

// The site shows the same to all, so that no forged token can be tried.
func TestAWellKnownSecretIsFoundWithoutAProtectedPage(t *testing.T) {
	for secret, isKnown := range map[string]bool{"change-this-secret": true, "c2VjcmV0": true, string(key): false} {
		token, err := jose.NewWithClaims(jose.SigningMethodHS512, jose.RegisteredClaims{Subject: "ann"}).SignedString([]byte(secret))
		if err != nil {
			t.Fatal(err)
		}
		server := httptest.NewServer(checktest.Page("<h1>Welcome</h1>", ""))
		t.Cleanup(server.Close)
		target := checktest.Open(t, spec.Scan{Target: server.URL, Authentication: &spec.Authentication{Type: spec.AuthBearer, Token: token}})
		checktest.Expect(t, target.Part(jwt.WeakSecret(), "login"), isKnown)
	}
}
