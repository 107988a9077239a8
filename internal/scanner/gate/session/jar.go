package session

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

const (
	maxCookies     = 100
	maxCookieBytes = 4096
	// A value this long may be a session id, whatever its cookie is called.
	opaqueLength = 16
)

// Cookie is one that the target set. The standard jar cannot be saved, and a
// scan must keep its cookies from one step to the next.
type Cookie struct {
	Host       string `json:"host"`
	Subdomains bool   `json:"subdomains,omitempty"`
	Path       string `json:"path"`
	Name       string `json:"name"`
	Value      string `json:"value"`
	Secure     bool   `json:"secure,omitempty"`
	// SameSite is the attribute as it was set, or 0.
	SameSite http.SameSite `json:"same_site,omitempty"`
	// Scriptable marks a cookie that a reply set without HttpOnly.
	Scriptable bool `json:"scriptable,omitempty"`
	// Login marks a cookie that the session had when its login ended.
	Login bool `json:"login,omitempty"`
	// Provider is the origin that set the cookie, if that is a login origin out of scope.
	Provider string `json:"provider,omitempty"`
}

// IsSecret reports whether the value may authenticate its bearer. An
// anti-forgery token does not, and forms must be able to repeat it.
func (c Cookie) IsSecret() bool {
	return !formtoken.IsCookie(c.Name) && (redact.IsSessionName(c.Name) || len(c.Value) >= opaqueLength && !c.holdsSettings())
}

// IsSetting reports whether the cookie can be varied without losing the session.
func (c Cookie) IsSetting() bool {
	return !formtoken.IsCookie(c.Name) && !redact.IsSessionName(c.Name)
}

// AppliesTo reports whether a browser would send the cookie to u.
func (c Cookie) AppliesTo(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	onHost := host == c.Host || (c.Subdomains && strings.HasSuffix(host, "."+c.Host))
	onPath := strings.HasPrefix(u.Path+"/", strings.TrimSuffix(c.Path, "/")+"/")
	return onHost && onPath && (!c.Secure || u.Scheme == "https")
}

// Kept says which cookies of a reply are sent from then on.
type Kept int

// The choices.
const (
	KeepNone Kept = iota
	// KeepRenewed keeps only a new value of one of the login's secret cookies, without which the login may end.
	KeepRenewed
	KeepAll
)

// Observe reads the cookies in a reply from u. Their secrets are always learned. A given cookie is never replaced.
func (s *Session) Observe(u *url.URL, header http.Header, kept Kept) { s.observe(u, header, kept, "") }

// Renewals counts the new values that the login's secret cookies have had.
func (s *Session) Renewals() int64 { return s.renewals.Load() }

func (s *Session) observe(u *url.URL, header http.Header, kept Kept, provider string) {
	for _, line := range header.Values("Set-Cookie") {
		set, err := http.ParseSetCookie(line)
		if err != nil || len(line) > maxCookieBytes {
			continue
		}
		cookie := cookieFrom(u, set)
		cookie.Provider, cookie.Login = provider, s.isOfLogin(cookie)
		isRenewed := s.renews(cookie) && !hasExpired(set)
		keep := kept == KeepAll || kept == KeepRenewed && isRenewed
		if isGiven := slices.Contains(s.GivenCookies(), set.Name); !keep || isGiven {
			cookie.Login = cookie.Login || isGiven
			// After a probe only by name: any other long value may be the probe itself.
			if keep || !cookie.IsSetting() {
				s.learn("passing "+cookie.Name, cookie)
			}
			continue
		}
		s.learn(cookie.Name, cookie)
		if s.store(cookie, hasExpired(set)); isRenewed {
			s.renewals.Add(1)
		}
	}
}

// renews reports whether c gives one of the login's secret cookies another value of about its length.
func (s *Session) renews(c Cookie) bool {
	return slices.ContainsFunc(s.stored(), func(old Cookie) bool {
		isAlike := 3*len(old.Value) < 4*len(c.Value) && 3*len(c.Value) < 4*len(old.Value)
		return old.Login && old.sameAs(c) && old.IsSecret() && old.Value != c.Value && isAlike
	})
}

// isOfLogin reports whether c replaces a cookie of the login.
func (s *Session) isOfLogin(c Cookie) bool {
	return slices.ContainsFunc(s.stored(), func(old Cookie) bool { return old.Login && old.sameAs(c) })
}

func (c Cookie) sameAs(other Cookie) bool {
	return c.Host == other.Host && c.Path == other.Path && c.Name == other.Name
}

func hasExpired(set *http.Cookie) bool {
	return set.MaxAge < 0 || (set.MaxAge == 0 && !set.Expires.IsZero() && set.Expires.Before(time.Now()))
}

// EndsSession reports whether a reply takes away a cookie that may be the session's.
func EndsSession(header http.Header) bool {
	return slices.ContainsFunc(header.Values("Set-Cookie"), func(line string) bool {
		set, err := http.ParseSetCookie(line)
		return err == nil && (hasExpired(set) || set.Value == "") && redact.IsSessionName(set.Name) && !formtoken.IsCookie(set.Name)
	})
}

func (s *Session) learn(name string, c Cookie) {
	if c.IsSecret() {
		for _, value := range spellings(c.Value) {
			s.redactor.Rotate(name, value)
		}
	}
}

func cookieFrom(u *url.URL, set *http.Cookie) Cookie {
	c := Cookie{
		Host: strings.ToLower(u.Hostname()), Path: set.Path, Name: set.Name, Value: set.Value,
		Scriptable: !set.HttpOnly, Secure: set.Secure && u.Scheme == "https", SameSite: set.SameSite,
	}
	if domain := strings.ToLower(strings.TrimPrefix(set.Domain, ".")); domain != "" && strings.HasSuffix("."+c.Host, "."+domain) {
		c.Host, c.Subdomains = domain, true
	}
	if !strings.HasPrefix(c.Path, "/") {
		c.Path = path.Dir("/" + strings.TrimPrefix(u.Path, "/"))
	}
	return c
}

func (s *Session) store(c Cookie, expired bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jar = slices.DeleteFunc(s.jar, func(old Cookie) bool {
		same := old.sameAs(c)
		c.Login = c.Login || (same && old.Login)
		return same
	})
	if !expired && len(s.jar) < maxCookies {
		s.jar = append(s.jar, c)
	}
}

// stored gives a copy of the cookies that the target set.
func (s *Session) stored() []Cookie {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.jar)
}

func (s *Session) cookiesFor(u *url.URL) []Cookie {
	return slices.DeleteFunc(s.stored(), func(c Cookie) bool { return !c.AppliesTo(u) })
}

// Acquired lists the cookies that the target set, for a checkpoint. One that
// repeats a given secret is left out.
func (s *Session) Acquired() []Cookie {
	return slices.DeleteFunc(s.stored(), func(c Cookie) bool {
		return slices.ContainsFunc(s.secrets, func(secret string) bool {
			return secret != "" && strings.Contains(c.Value, secret)
		})
	})
}

// Restore takes in the cookies of an earlier step, or of a browser. A given cookie is never replaced.
func (s *Session) Restore(cookies []Cookie) {
	for _, c := range cookies {
		if slices.Contains(s.GivenCookies(), c.Name) {
			continue
		}
		c.Login = c.Login || s.isOfLogin(c)
		s.learn(c.Name, c)
		s.store(c, false)
	}
}
