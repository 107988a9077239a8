package dashboard

import (
	"crypto/subtle"
	"net/http"
	"strings"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
)

const (
	signInPath = "/sign-in"
	// Browsers take a name with the prefix only over HTTPS, and let no other host set it.
	sessionCookie, securePrefix = "assay_session", "__Host-"
	tokenField                  = "csrf_token"
)

// base is the address at which the browser reaches this service.
func (c *call) base() string { return api.BaseOf(c.request, c.PublicURL) }

func (c *call) isSecure() bool {
	return strings.HasPrefix(c.base(), "https:") || strings.HasPrefix(api.BaseOf(c.request, ""), "https:")
}

func (c *call) cookieName(name string) string {
	if c.isSecure() {
		return securePrefix + name
	}
	return name
}

func (c *call) cookie(name string) string {
	cookie, err := c.request.Cookie(c.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (c *call) sessionSecret() string { return c.cookie(sessionCookie) }

// setCookie removes the cookie when value is "".
func (c *call) setCookie(name, value string, lifetime time.Duration) {
	cookie := &http.Cookie{
		Name: c.cookieName(name), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: c.isSecure(), SameSite: http.SameSiteLaxMode,
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(c.writer, cookie)
}

// identify leaves the call without a session if its cookie is missing, expired or revoked.
func (c *call) identify() error {
	secret := c.sessionSecret()
	if secret == "" {
		return nil
	}
	session, err := c.Users.Authenticate(c.ctx, secret)
	if problem.CodeOf(err) == problem.Unauthorized {
		return nil
	} else if err != nil {
		return err
	}
	c.session, c.caller = &session, session.Caller()
	return nil
}

// formToken is known only to pages that were served to this session.
func (c *call) formToken() string { return ids.Digest("form", c.sessionSecret()) }

var crossOrigin = http.NewCrossOriginProtection()

// checkNotForged asks the browser where a form came from and, unless the route is public, the form for its token.
func (c *call) checkNotForged(public bool) error {
	hasToken := public || subtle.ConstantTimeCompare([]byte(c.request.PostForm.Get(tokenField)), []byte(c.formToken())) == 1
	if !hasToken || crossOrigin.Check(c.request) != nil {
		return problem.New(problem.Forbidden, "the form did not come from a current page of this site: go back, reload it and try again")
	}
	return nil
}
