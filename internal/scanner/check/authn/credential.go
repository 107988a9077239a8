package authn

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

// maxCredentials bounds the requests spent on a site with many cookies.
const maxCredentials = 6

// Credential is one value by which a session may be known.
type Credential struct {
	// Type is spec.AuthBearer, spec.AuthHeader, spec.AuthQuery or spec.AuthCookie.
	Type spec.AuthType
	Name string
	// Scheme is what stands before a header's value, with its space.
	Scheme, Value string
}

// CredentialsOf lists a session's tokens, and then its cookies that may be secret.
func CredentialsOf(s *session.Session) []Credential {
	var all []Credential
	if token := s.Bearer(); token != "" {
		all = append(all, Credential{Type: spec.AuthBearer, Name: "Authorization", Value: token})
	}
	if given := s.Given(); given != nil && given.Type == spec.AuthQuery {
		all = append(all, Credential{Type: spec.AuthQuery, Name: given.Name, Value: given.Value})
	}
	headers := s.Granted().Headers
	if given := s.Given(); given != nil && given.Type == spec.AuthHeader {
		headers = map[string]string{given.Name: given.Value}
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		start := strings.LastIndexByte(headers[name], ' ') + 1
		all = append(all, Credential{spec.AuthHeader, name, headers[name][:start], headers[name][start:]})
	}
	for _, c := range s.Cookies() {
		if c.IsSecret() && c.Provider == "" {
			all = append(all, Credential{Type: spec.AuthCookie, Name: c.Name, Value: c.Value})
		}
	}
	return all[:min(len(all), maxCredentials)]
}

// GateWith gives a gate whose only credential is value, in c's place. The value is redacted from then on.
func (c Credential) GateWith(env check.Env, value string) *gate.Gate {
	auth := spec.Authentication{Type: c.Type, Name: c.Name, Token: value, Value: c.Scheme + value}
	if c.Type == spec.AuthCookie {
		auth.Value = c.Name + "=" + value
	}
	return env.User.Gate.As(env.User.Gate.NewSession(&auth))
}

// Describe says where the credential travels, as prose does.
func (c Credential) Describe() string {
	switch c.Type {
	case spec.AuthCookie:
		return "the cookie " + c.Name
	case spec.AuthQuery:
		return "the query parameter " + c.Name
	default:
		return "the header " + c.Name
	}
}

// FindCredential finds the user's first credential that passes test and opens the view by itself.
func (p *ProtectedPage) FindCredential(ctx context.Context, env check.Env, test func(Credential) bool) (key Credential,
	found bool, err error) {
	for _, c := range CredentialsOf(env.User.Gate.Session()) {
		if !test(c) {
			continue
		}
		if _, admitted, err := p.Request(ctx, c.GateWith(env, c.Value)); admitted || err != nil {
			return c, admitted, err
		}
	}
	return Credential{}, false, nil
}

// shortestRandom keeps a made-up value from being someone's real one.
const shortestRandom = 16

// RandomLike gives a random value with the length and the kinds of characters of like.
func RandomLike(like string) string {
	if len(like) < shortestRandom {
		return strings.ToLower(rand.Text())
	}
	value := make([]byte, len(like))
	_, _ = rand.Read(value) // Never fails.
	for i, c := range []byte(like) {
		switch {
		case c >= '0' && c <= '9':
			value[i] = '0' + value[i]%10
		case c >= 'a' && c <= 'z':
			value[i] = 'a' + value[i]%6
		case c >= 'A' && c <= 'Z':
			value[i] = 'A' + value[i]%6
		default:
			value[i] = c
		}
	}
	return string(value)
}

// JudgeCookieFlags asks for HttpOnly and Secure. It does not
// ask for SameSite, whose absence is no flaw by itself.
func JudgeCookieFlags(cookie *http.Cookie, exchange check.Exchange) check.Attempt {
	attempt := check.Attempt{Probe: exchange}
	var lacks []string
	if LacksSecure(cookie, exchange) {
		lacks = append(lacks, "Secure")
	}
	if !cookie.HttpOnly {
		lacks = append(lacks, "HttpOnly")
	}
	attempt.Shown, attempt.Fixed = len(lacks) > 0, len(lacks) == 0
	attempt.Detail = "It lacks " + strings.Join(lacks, " and ") + "."
	attempt.Evidence = "Set-Cookie: " + cookie.Name + "=" + outcome.Redacted
	if _, attributes, has := strings.Cut(cookie.Raw, ";"); has {
		attempt.Evidence += ";" + attributes
	}
	return attempt
}

// LacksSecure reports whether a cookie that was set over HTTPS may also travel without it.
func LacksSecure(cookie *http.Cookie, exchange check.Exchange) bool {
	return !cookie.Secure && strings.HasPrefix(exchange.Request.URL, "https:")
}
