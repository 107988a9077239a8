package dashboard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"runtime/debug"
	"time"

	"assay/internal/domain/service"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
)

const (
	// policy allows nothing inline and nothing from elsewhere.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri " +
		"'none'; frame-ancestors 'none'"

	maxFormBytes = 4 << 20
	// The requests a minute for one address with no session, and the least for a user, whose live pages poll.
	strangerLimit, leastUserLimit = 120, 600
)

var errNoPage = problem.New(problem.NotFound, "there is no such page")

// endpoint does for one route what every request needs.
type endpoint struct {
	service service.Service
	route   route
}

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	c := &call{Service: e.service, ctx: r.Context(), request: r, writer: w, id: ids.New("req")}
	c.protect()
	answer, err := e.serve(c)
	if err == nil {
		err = answer.send(c)
	}
	if err != nil {
		_ = failure(c, err).send(c) // Its page has nothing that could fail.
	}
	// The pattern is logged, since a path may hold a token.
	attrs := []any{"request_id", c.id, "page", e.route.pattern, "status", c.status, "account_id", c.caller.AccountID,
		"ms", time.Since(began).Milliseconds()}
	switch {
	case c.status == http.StatusInternalServerError && !errors.Is(c.ctx.Err(), context.Canceled):
		c.Logger.ErrorContext(c.ctx, "page failed", append(attrs, "error", err)...)
	case r.Method == http.MethodGet:
		c.Logger.DebugContext(c.ctx, "page", attrs...)
	default:
		c.Logger.InfoContext(c.ctx, "page", attrs...)
	}
}

func (c *call) protect() {
	header := c.writer.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	api.SetUsualHeaders(header, c.id, c.isSecure())
}

func (e endpoint) serve(c *call) (_ reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := problem.First(c.identify(), c.spend()); err != nil {
		return nil, err
	}
	if c.session == nil && !e.route.public {
		return c.toSignIn(), nil
	}
	if c.request.Method == http.MethodPost {
		c.request.Body = http.MaxBytesReader(c.writer, c.request.Body, maxFormBytes)
		if c.request.ParseForm() != nil {
			return nil, problem.New(problem.Validation, "the form could not be read, or is larger than %d MB", maxFormBytes>>20)
		}
		if err := c.checkNotForged(e.route.public); err != nil {
			return nil, err
		}
		c.caller.Shown = c.posted(shownField)
	}
	return e.route.serve(c)
}

func (c *call) spend() error {
	subject, limit := "dashboard#address#"+api.AddressOf(c.request, c.TrustedProxies), strangerLimit
	if c.session != nil {
		subject, limit = c.caller.AccountID+"#dashboard#"+c.session.User.ID, max(leastUserLimit, c.session.Account.Limits.RequestsPerMinute)
	}
	quota, err := c.Accounts.Spend(c.ctx, subject, limit)
	if err == nil && quota.Exceeded {
		c.writer.Header().Set("Retry-After", fmt.Sprint(max(1, int(quota.Reset.Sub(c.Now()).Seconds()))))
		return problem.New(problem.RateLimited, "too many requests: wait a minute, and try again")
	}
	return err
}

// toSignIn comes back to a page afterwards, but never repeats an action.
func (c *call) toSignIn() reply {
	if c.request.Method != http.MethodGet || c.request.URL.Path == "/" {
		return redirect(signInPath)
	}
	return redirect(signInPath + "?next=" + url.QueryEscape(c.request.URL.RequestURI()))
}
