package authlab

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

// fault is what is wrong with one API's tokens.
type fault string

const (
	// acceptsNone also concatenates its login's query.
	acceptsNone fault = "none"
	// confusesKeys also hands its login's members to a document store.
	confusesKeys   fault = "confusion"
	skipsSignature fault = "unverified"
	// weakSecret also ignores expiry.
	weakSecret   fault = "secret"
	takesAnyText fault = "any"
)

var signingKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, _ := rsa.GenerateKey(rand.Reader, 2048) // Fails only for a smaller size.
	return key
})

func tokenLabs() (labs []lab.Lab) {
	for _, f := range []fault{acceptsNone, confusesKeys, skipsSignature, weakSecret, takesAnyText} {
		site := func(options lab.Options) http.Handler { return newAPI(options, f) }
		labs = append(labs, lab.Define(lab.Lab{Name: "tokens-" + string(f), New: site, Configure: byJSON}))
	}
	return labs
}

func byJSON(scan *spec.Scan) {
	body := fmt.Appendf(nil, `{"email":%q,"password":%q}`, user, password)
	scan.Authentication = &spec.Authentication{Type: spec.AuthJSON, LoginURL: "/api/login", Body: body}
}

type api struct {
	*site
	// fault is empty in the sound twin.
	fault             fault
	method            jwt.SigningMethod
	signing, checking any
}

func newAPI(options lab.Options, f fault) http.Handler {
	a := &api{site: newSite(options), method: jwt.SigningMethodRS256, signing: signingKey(), checking: &signingKey().PublicKey}
	if f == weakSecret {
		secret := []byte(a.Either("your-256-bit-secret", rand.Text()+rand.Text()))
		a.method, a.signing, a.checking = jwt.SigningMethodHS256, secret, secret
	}
	if a.Flawed {
		a.fault = f
	}
	a.routes = map[string]http.HandlerFunc{
		"GET /":           lab.Static(`<h1>Letters</h1><a href="/api/me">Mine</a>`),
		"POST /api/login": a.login,
		"GET /api/me": func(w http.ResponseWriter, r *http.Request) {
			switch token, given := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); {
			case !given:
				lab.JSON(w, http.StatusUnauthorized, `{"error":"log in"}`)
			case a.accepts(token):
				lab.JSON(w, http.StatusOK, `{"name":"Ann","letters":3}`)
			case f == takesAnyText:
				// A refusal with this status is still one.
				lab.JSON(w, http.StatusOK, `{"error":"bad token"}`)
			default:
				lab.JSON(w, http.StatusUnauthorized, `{"error":"bad token"}`)
			}
		},
		"GET /.well-known/jwks.json": func(w http.ResponseWriter, _ *http.Request) {
			lab.JSON(w, http.StatusOK, `{"keys":[{"kty":"RSA","e":"AQAB","n":"`+base64.RawURLEncoding.EncodeToString(signingKey().N.Bytes())+`"}]}`)
		},
	}
	return a
}

// selects is how a document store compares a member of a query with a stored value.
func selects(query json.RawMessage, stored string) bool {
	var operators map[string]string
	if json.Unmarshal(query, &operators) != nil {
		return false
	}
	other, negated := operators["$ne"]
	return (negated && other != stored) || operators["$eq"] == stored
}

func (a *api) login(w http.ResponseWriter, r *http.Request) {
	var body struct{ Email, Password json.RawMessage }
	var name, given string
	// Whatever is missing or of another type stays empty.
	_ = json.NewDecoder(r.Body).Decode(&body)
	_, _ = json.Unmarshal(body.Email, &name), json.Unmarshal(body.Password, &given)
	passes := a.verify(name, given) || (a.fault == acceptsNone && matchesConcatenated(r.Context(), name, given)) ||
		(a.fault == confusesKeys && selects(body.Email, user) && selects(body.Password, password))
	claims := jwt.RegisteredClaims{Subject: "ann", ExpiresAt: jwt.NewNumericDate(time.Now().Add(time.Hour))}
	token, err := jwt.NewWithClaims(a.method, claims).SignedString(a.signing)
	if !passes || err != nil {
		lab.JSON(w, http.StatusUnauthorized, `{"error":"wrong name or password"}`)
		return
	}
	lab.JSON(w, http.StatusOK, `{"authentication":{"token":"`+token+`"}}`)
}

func (a *api) accepts(text string) bool {
	var options []jwt.ParserOption
	switch a.fault {
	case takesAnyText:
		return true
	case skipsSignature:
		_, _, err := jwt.NewParser().ParseUnverified(text, new(jwt.RegisteredClaims))
		return err == nil
	case weakSecret:
		options = append(options, jwt.WithoutClaimsValidation())
	}
	_, err := jwt.Parse(text, func(t *jwt.Token) (any, error) {
		switch {
		case a.fault == acceptsNone && t.Method == jwt.SigningMethodNone:
			return jwt.UnsafeAllowNoneSignatureType, nil
		case a.fault == confusesKeys && t.Method == jwt.SigningMethodHS256:
			der, err := x509.MarshalPKIXPublicKey(a.checking)
			return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}), err
		default:
			return a.checking, nil
		}
	}, options...)
	return err == nil
}
