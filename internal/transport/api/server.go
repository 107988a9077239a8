// Package api is the HTTP API. It reads requests, calls the service and
// writes replies, and has no rules of its own.
package api

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"path"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/service"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
)

// Prefix begins the path of every route but the health check and those of the group Share.
const Prefix = "/v1"

// strangerLimit is the requests a minute for one address without a valid key.
const strangerLimit = 60

// Handler serves every route.
func Handler(s service.Service) http.Handler { return handler(s, routes(s), byKey(s)) }

func byKey(s service.Service) authenticator {
	return func(r *http.Request) (account.Caller, account.Limits, error) { return authenticate(r, s.Accounts) }
}

// HandlerAs serves every request as caller, with no key and no rate limit. It
// is for a command that calls the service in its own process, and must never listen.
func HandlerAs(s service.Service, caller account.Caller) http.Handler {
	return handler(s, routes(s), func(*http.Request) (account.Caller, account.Limits, error) {
		return caller, account.Limits{RequestsPerMinute: math.MaxInt32}, nil
	})
}

type authenticator func(*http.Request) (account.Caller, account.Limits, error)

func handler(s service.Service, served []route, identify authenticator) http.Handler {
	mux := NewMux(endpoint{s, identify, route{Operation: Operation{access: keyIfGiven}, serve: func(x *exchange) error {
		asked, _, _ := strings.Cut(x.request.RequestURI, "?")
		return problem.New(problem.NotFound, "there is no route %s %s; %s/openapi.json lists them",
			problem.Excerpt(x.request.Method), problem.Excerpt(asked), Prefix)
	}}})
	for _, route := range served {
		mux.Handle(route.Operation, endpoint{s, identify, route})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The mux would answer a doubled or final slash with a redirect or a miss.
		if cleaned := path.Clean("/" + r.URL.Path); cleaned != r.URL.Path {
			r = r.Clone(r.Context())
			r.URL.Path, r.URL.RawPath = cleaned, ""
		}
		mux.For(r.URL.Path).ServeHTTP(w, r)
	})
}

// endpoint does for one route what every request needs.
type endpoint struct {
	service  service.Service
	identify authenticator
	route    route
}

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	x := &exchange{writer: w, request: r, id: ids.New("req"), base: BaseOf(r, e.service.PublicURL)}
	SetUsualHeaders(w.Header(), x.id, strings.HasPrefix(x.base, "https:"))

	err := e.serve(x)
	if err != nil && e.route.page {
		x.failPage(err)
	} else if err != nil {
		x.fail(err)
	}
	attrs := []any{
		"request_id", x.id, "operation", e.route.ID, "status", x.status, "account_id", x.caller.AccountID, "ms", time.Since(began).Milliseconds(),
	}
	if id := r.PathValue("scan_id"); id != "" {
		attrs = append(attrs, "scan_id", problem.Excerpt(id))
	}
	switch log := e.service.Logger; {
	case x.status == http.StatusInternalServerError && !errors.Is(r.Context().Err(), context.Canceled):
		log.ErrorContext(r.Context(), "request failed", append(attrs, "error", err)...)
	case r.Method == http.MethodGet && err == nil: // polls would drown the rest
		log.DebugContext(r.Context(), "request", attrs...)
	default:
		log.InfoContext(r.Context(), "request", attrs...)
	}
}

func (e endpoint) serve(x *exchange) (err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it so too
			panic(cause)
		} else if cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := e.admit(x); err != nil {
		return err
	}
	return e.route.serve(x)
}

// admit authenticates a request and counts it: against its account, or without one against its address.
func (e endpoint) admit(x *exchange) error {
	subject, limit := "address#"+AddressOf(x.request, e.service.TrustedProxies), strangerLimit
	var refusal error
	switch header := x.request.Header.Get("Authorization"); {
	case e.route.access == anyone:
		subject = "health#" + subject
	case e.route.access == byAddress:
	case header != "" || e.route.access == keyRequired:
		var limits account.Limits
		if x.caller, limits, refusal = e.identify(x.request); refusal == nil {
			subject, limit = x.caller.AccountID, limits.RequestsPerMinute
		}
	}

	quota, err := e.service.Accounts.Spend(x.request.Context(), subject, limit)
	header := x.writer.Header()
	header.Set("X-RateLimit-Limit", strconv.Itoa(quota.Limit))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(quota.Remaining))
	header.Set("X-RateLimit-Reset", strconv.FormatInt(quota.Reset.Unix(), 10))
	wait := max(1, int(quota.Reset.Sub(e.service.Now()).Seconds()))
	switch {
	case err != nil, refusal != nil && problem.CodeOf(refusal) == problem.Internal:
		return fmt.Errorf("admit a request: %s", errors.Join(err, refusal).Error())
	case quota.Exceeded && e.route.access != anyone:
		header.Set("Retry-After", strconv.Itoa(wait))
		return problem.New(problem.RateLimited, "more than %d requests in this minute; try again in %d seconds", limit, wait)
	}
	return refusal
}

func authenticate(r *http.Request, accounts account.Service) (account.Caller, account.Limits, error) {
	scheme, secret, _ := strings.Cut(strings.TrimSpace(r.Header.Get("Authorization")), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return account.Caller{}, account.Limits{}, problem.New(problem.Unauthorized, "send an API key in the header Authorization: Bearer KEY")
	}
	return accounts.Authenticate(r.Context(), strings.TrimSpace(secret))
}
