package jwt

import (
	"bytes"
	"context"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net/http"
	"strings"

	jose "github.com/golang-jwt/jwt/v5"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/jsonscan"
)

// keySet is a set of keys, or the document that says where one is.
type keySet struct {
	KeysAt string `json:"jwks_uri"`
	Keys   []struct {
		Modulus  string `json:"n"`
		Exponent string `json:"e"`
	} `json:"keys"`
}

// publishedKey gives the usual spellings of the RSA key that verifies t, if the site publishes it in scope.
func publishedKey(ctx context.Context, env check.Env, t token) ([][]byte, error) {
	if !strings.HasPrefix(t.algorithm(), "RS") && !strings.HasPrefix(t.algorithm(), "PS") {
		return nil, nil
	}
	method, origin := jose.GetSigningMethod(t.algorithm()), check.Page(env.Target).Origin()
	for _, path := range []string{"/.well-known/jwks.json", "/.well-known/openid-configuration", "/jwks.json"} {
		published, err := fetchKeySet(ctx, env, origin+path)
		if err == nil && published.KeysAt != "" {
			published, err = fetchKeySet(ctx, env, published.KeysAt)
		}
		if err != nil {
			return nil, err
		}
		for _, k := range published.Keys {
			key := &rsa.PublicKey{N: number(k.Modulus), E: int(number(k.Exponent).Int64())}
			if method != nil && method.Verify(t.signed, t.signature, key) == nil {
				return encodingsOf(key)
			}
		}
	}
	return nil, nil
}

func fetchKeySet(ctx context.Context, env check.Env, address string) (keySet, error) {
	var published keySet
	request := endpoint.Request{Method: http.MethodGet, URL: address, Anonymous: true, Probe: true}
	if env.User.Gate.Refusal(request) != nil {
		return published, nil
	}
	exchange, err := env.Send(ctx, request)
	if err == nil {
		_ = jsonscan.Unmarshal(exchange.Reply.Body, &published) // Anything else publishes nothing.
	}
	return published, err
}

func number(encoded string) *big.Int {
	digits, _ := encoding.DecodeString(strings.TrimRight(encoded, "=")) // A malformed key verifies nothing.
	return new(big.Int).SetBytes(digits)
}

func encodingsOf(key *rsa.PublicKey) ([][]byte, error) {
	der, err := x509.MarshalPKIXPublicKey(key)
	if err != nil {
		return nil, err
	}
	usual := pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})
	older := pem.EncodeToMemory(&pem.Block{Type: "RSA PUBLIC KEY", Bytes: x509.MarshalPKCS1PublicKey(key)})
	return [][]byte{usual, bytes.TrimSpace(usual), older, der}, nil
}
