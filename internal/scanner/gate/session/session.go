// Package session holds who a scan is to its target: the credentials it was
// given, what a login earned it, and the cookies it has acquired.
package session

import (
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/challenge"
	"assay/internal/scanner/redact"
)

const (
	// A header or cookie value shorter than this is likely a setting, such as
	// lang=en-GB, and removing it wherever it stands would garble the evidence.
	shortestSecretValue = 8
	// A cookie value shorter than this is a secret only together with its name.
	shortestCredential = 4
)

// Identity says how much of the session a request carries.
type Identity int

// The identities.
const (
	// Full carries everything.
	Full Identity = iota
	// GivenOnly leaves out acquired cookies, but for those of the login.
	GivenOnly
	// Anonymous carries only the scan's headers.
	Anonymous
)

// Session is safe for concurrent use.
type Session struct {
	renewals    atomic.Int64
	hasAccount  bool
	credentials []credential
	given       []givenCookie
	secrets     []string
	redactor    *redact.Redactor
	// authentication is nil for an anonymous visitor, and for a user who logs in.
	authentication *spec.Authentication
	// responder is nil unless the authentication answers challenges.
	responder *challenge.Responder
	target    string
	logins    Logins

	mu  sync.Mutex
	jar []Cookie
	// grant is replaced whole, and never changed.
	grant Grant
}

type credential struct {
	endpoint.Placeholder
	value         string
	authenticates bool
}

type givenCookie struct {
	name, pair    string
	authenticates bool
}

// New builds the session of a scan and teaches redactor its secrets, now and
// as they are acquired.
func New(cfg spec.Scan, redactor *redact.Redactor) *Session {
	s := &Session{redactor: redactor, target: cfg.Target, hasAccount: cfg.Authentication != nil, logins: Logins{turn: make(chan struct{}, 1)}}
	for _, name := range slices.Sorted(maps.Keys(cfg.Headers)) {
		s.addHeader(name, cfg.Headers[name], false)
	}
	if auth := cfg.Authentication; auth != nil {
		s.addAuthentication(*auth)
	}
	redactor.Add(s.secrets...)
	others := slices.Clone(cfg.Retired)
	for _, identity := range cfg.Identities {
		others = append(others, identity.Authentication)
	}
	for _, other := range others {
		New(spec.Scan{Target: cfg.Target, Authentication: &other}, redactor) // only to teach the redactor
	}
	return s
}

func (s *Session) addAuthentication(auth spec.Authentication) {
	authorize := func(prefix, variable, value string) {
		placeholder := endpoint.Placeholder{Header: "Authorization", Prefix: prefix, Variable: variable}
		s.credentials = append(s.credentials, credential{placeholder, value, true})
		s.secrets = append(s.secrets, value)
	}
	if auth.Type.LogsIn() {
		s.secrets = append(s.secrets, s.withoutWords(auth.Username, loginSecrets(auth))...)
		return
	}
	s.authentication = &auth
	switch auth.Type {
	case spec.AuthBearer:
		authorize("Bearer ", TokenVariable, strings.TrimPrefix(strings.TrimSpace(auth.Token), "Bearer "))
	case spec.AuthBasic:
		authorize("Basic ", BasicVariable, base64.StdEncoding.EncodeToString([]byte(auth.Username+":"+auth.Password)))
		s.addPassword(auth)
	case spec.AuthDigest:
		s.responder = challenge.Digest(auth.Username, auth.Password, func(answer string) { s.redactor.Rotate("digest answer", answer) })
		s.addPassword(auth)
	case spec.AuthNTLM:
		s.responder = challenge.NTLM(auth.Username, auth.Password, func(answer string) { s.redactor.Rotate("ntlm answer", answer) })
		s.addPassword(auth)
	case spec.AuthHeader:
		s.addHeader(auth.Name, auth.Value, true)
	case spec.AuthQuery:
		s.secrets = append(s.secrets, auth.Value)
	case spec.AuthCookie:
		s.addHeader("Cookie", auth.Value, true)
	}
}

func (s *Session) addHeader(name, value string, authenticates bool) {
	name, value = http.CanonicalHeaderKey(name), strings.TrimSpace(value)
	if name == "Cookie" {
		s.addCookies(value, authenticates)
		return
	}
	s.credentials = append(s.credentials, credential{endpoint.Placeholder{Header: name, Variable: HeaderVariable(name)}, value, authenticates})
	if strings.HasPrefix(name, "Accept") || name == "Content-Type" || name == "Origin" || name == "Referer" {
		return
	}
	if authenticates || len(value) >= shortestSecretValue {
		s.secrets = append(s.secrets, value)
	}
	// In "Token abc123" the part after the scheme is a secret by itself.
	if _, token, ok := strings.Cut(value, " "); ok && len(token) >= shortestSecretValue {
		s.secrets = append(s.secrets, token)
	}
}

func (s *Session) addCookies(header string, authenticates bool) {
	pairs := cookiePairs(strings.TrimPrefix(header, "Cookie:"))
	for _, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		s.given = append(s.given, givenCookie{name, pair, authenticates})
	}
	s.secrets = append(s.secrets, cookieSecrets(pairs)...)
}

// spellings gives a cookie's value as sent and as the application reads it.
func spellings(value string) []string {
	if decoded, err := url.PathUnescape(strings.Trim(value, `"`)); err == nil && decoded != value {
		return []string{value, decoded}
	}
	return []string{value}
}

// Responder answers the target's challenges for this user. It is nil for other types of authentication.
func (s *Session) Responder() *challenge.Responder { return s.responder }

// GivenCookies names the cookies that the user supplied.
func (s *Session) GivenCookies() []string {
	names := make([]string, len(s.given))
	for i, c := range s.given {
		names[i] = c.name
	}
	return names
}

// Apply adds the session to the header of a request for u, and names what it
// added. The caller has established that u is in scope. A cookie already in
// the header replaces an acquired one of its name, but never a given one.
func (s *Session) Apply(u *url.URL, header http.Header, identity Identity) []endpoint.Placeholder {
	var added []endpoint.Placeholder
	for _, c := range slices.Concat(s.credentials, s.Granted().credentials()) {
		if c.authenticates && identity == Anonymous {
			continue
		}
		header.Set(c.Header, c.Prefix+c.value)
		added = slices.DeleteFunc(added, func(p endpoint.Placeholder) bool { return p.Header == c.Header })
		added = append(added, c.Placeholder)
	}

	pairs := cookiePairs(strings.Join(header.Values("Cookie"), ";"))
	var given, acquired []string
	for _, c := range s.given {
		if !c.authenticates || identity != Anonymous {
			pairs = slices.DeleteFunc(pairs, named(c.name))
			given = append(given, c.pair)
		}
	}
	loggedIn := false
	for _, c := range s.cookiesFor(u) {
		if (identity == Full || (identity == GivenOnly && c.Login)) && !slices.ContainsFunc(pairs, named(c.Name)) {
			acquired, loggedIn = append(acquired, c.Name+"="+c.Value), loggedIn || c.Login
		}
	}
	if len(given)+len(acquired) > 0 {
		header.Set("Cookie", strings.Join(slices.Concat(pairs, given, acquired), "; "))
		added = append(added, endpoint.Placeholder{Header: "Cookie", Variable: CookieVariable, Acquired: len(given) == 0 && !loggedIn})
	}
	return added
}

func named(name string) func(pair string) bool {
	return func(pair string) bool { return strings.HasPrefix(pair, name+"=") }
}

func cookiePairs(header string) []string {
	var pairs []string
	for pair := range strings.SplitSeq(header, ";") {
		if pair = strings.TrimSpace(pair); pair != "" {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// IsAuthenticated reports whether the session stands for a user with an account.
func (s *Session) IsAuthenticated() bool {
	return s.hasAccount || s.Bearer() != "" || slices.ContainsFunc(s.Acquired(), func(c Cookie) bool { return c.Login })
}
