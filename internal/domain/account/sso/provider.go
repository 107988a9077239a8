package sso

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
)

const (
	requestTimeout = 6 * time.Second
	maxReplyBytes  = 256 << 10
)

// isProtected reports whether an address may carry secrets: by HTTPS, or within this machine.
func isProtected(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.User != nil {
		return false
	}
	return u.Scheme == "https" || u.Scheme == "http" && netguard.IsLoopback(u.Hostname())
}

// limited is a transport for protected addresses only, with a cap on each reply.
type limited struct{ next http.RoundTripper }

func (l limited) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isProtected(request.URL.String()) {
		return nil, errors.New("the address is not https")
	}
	response, err := l.next.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	}
	return response, err
}

// guarded gives the context through which both libraries send all their requests.
func (s Service) guarded(ctx context.Context) context.Context {
	guard := netguard.Guard{Network: s.Users.Network, Rules: s.Users.Egress, Public: netguard.AnyPublic}
	return oidc.ClientContext(ctx, &http.Client{
		Transport:     limited{&http.Transport{DialContext: guard.DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: maxReplyBytes}},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       requestTimeout,
	})
}

// discover takes a guarded context.
func discover(ctx context.Context, issuer string) (*oidc.Provider, error) {
	provider, err := oidc.NewProvider(ctx, issuer)
	if err == nil && (!isProtected(provider.Endpoint().AuthURL) || !isProtected(provider.Endpoint().TokenURL)) {
		err = errors.New("the provider's endpoints are not https")
	}
	return provider, err
}

// whyUndiscovered repeats nothing of a reply that is not a provider's.
func whyUndiscovered(err error) string {
	if _, refused := errors.AsType[*netguard.RefusedError](err); refused {
		return "is at an address that this service may not reach: the operator can permit a private one with --allow-egress"
	}
	if mismatch, is := errors.AsType[*oidc.IssuerMismatchError](err); is {
		return fmt.Sprintf("must be spelt as the provider spells it: %q", problem.Excerpt(mismatch.Discovered))
	}
	return "did not answer as an OpenID Connect provider at /.well-known/openid-configuration"
}

func (s Service) logFault(ctx context.Context, accountID string, cause error) {
	s.Users.Logger.WarnContext(ctx, "single sign-on failed", "account_id", accountID, "error", fmt.Sprintf("%.300s", cause))
}
