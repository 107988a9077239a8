package session

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/redact"
)

// Grant is what a login earned, besides cookies.
type Grant struct {
	// Bearer goes in the Authorization header.
	Bearer  string            `json:"bearer,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Storage []Stored          `json:"storage,omitempty"`
	// Refresh is an OAuth refresh token.
	Refresh string `json:"refresh,omitempty"`
	// RenewAt is zero when the grant's end is not known.
	RenewAt time.Time `json:"renew_at,omitzero"`
}

func (g Grant) credentials() []credential {
	var all []credential
	if g.Bearer != "" {
		all = append(all, credential{endpoint.Placeholder{Header: "Authorization", Prefix: "Bearer ", Variable: TokenVariable}, g.Bearer, true})
	}
	for _, name := range slices.Sorted(maps.Keys(g.Headers)) {
		all = append(all, credential{endpoint.Placeholder{Header: name, Variable: HeaderVariable(name)}, g.Headers[name], true})
	}
	return all
}

// Saved is what a session has gained since New. It must be sealed.
type Saved struct {
	Cookies []Cookie `json:"cookies,omitempty"`
	Grant   Grant    `json:"grant,omitzero"`
}

// Save gives what Load needs.
func (s *Session) Save() Saved { return Saved{Cookies: s.Acquired(), Grant: s.Granted()} }

// Load replaces all that the session has gained, in one step.
func (s *Session) Load(saved Saved) {
	secrets := map[string]string{"bearer": saved.Grant.Bearer, "refresh": saved.Grant.Refresh}
	maps.Copy(secrets, saved.Grant.Headers)
	for _, entry := range saved.Grant.Storage {
		if redact.IsSessionName(entry.Key) {
			secrets[entry.Key] = entry.Value
		}
	}
	for name, secret := range secrets {
		s.redactor.Rotate("granted "+name, secret)
	}
	for _, c := range saved.Cookies {
		s.learn(c.Name, c)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jar, s.grant = slices.Clone(saved.Cookies), saved.Grant
}

// LoggedIn gives what a session that has just logged in passes on to the user's own.
func (s *Session) LoggedIn(grant Grant) Saved {
	saved := Saved{Cookies: s.stored(), Grant: grant}
	for i := range saved.Cookies {
		saved.Cookies[i].Login = true
	}
	return saved
}

// Granted gives the grant of the latest login.
func (s *Session) Granted() Grant {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.grant
}

// Given is the authentication that is sent as it was given, or nil.
func (s *Session) Given() *spec.Authentication { return s.authentication }

// Bearer gives the session's bearer token, given or granted, or "".
func (s *Session) Bearer() string {
	for _, c := range slices.Concat(s.Granted().credentials(), s.credentials) {
		if c.Variable == TokenVariable {
			return c.value
		}
	}
	return ""
}

// Cookies gives every cookie of the session, for a browser. Given ones belong to the target's host.
func (s *Session) Cookies() []Cookie {
	cookies := s.stored()
	target, err := url.Parse(s.target)
	if err != nil {
		return cookies
	}
	for _, c := range s.given {
		_, value, _ := strings.Cut(c.pair, "=")
		cookies = append(cookies, Cookie{Host: strings.ToLower(target.Hostname()), Path: "/", Name: c.name, Value: value})
	}
	return cookies
}

var publicMember = lexicon.MustPattern("login", "public_member")

func loginSecrets(auth spec.Authentication) []string {
	secrets := append(secretMembers("", spec.Unquoted(auth.Body)), auth.Password, auth.TOTPSecret, auth.ClientSecret, auth.RefreshToken)
	for _, step := range auth.Steps {
		if step.Secret {
			secrets = append(secrets, step.Value)
		}
	}
	return secrets
}

func secretMembers(name string, value json.RawMessage) []string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		if publicMember.MatchString(name) {
			return nil
		}
		return []string{text}
	}
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) != nil && redact.IsIdentityName(name) && !publicMember.MatchString(name) {
		return []string{string(value)} // such as a PIN that is a number
	}
	var secrets []string
	for key, member := range members {
		secrets = append(secrets, secretMembers(key, member)...)
	}
	return secrets
}
