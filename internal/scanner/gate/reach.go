package gate

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/health"
	"assay/internal/scanner/page/errorpage"
)

const reachTimeout = 6 * time.Second

// Reach sends one request without credentials to cfg.Target, and returns nil
// if anything answers HTTP or TLS there. If the gate would refuse the request,
// a connection is enough. The error's text is safe to show; an address that
// the guard refuses gives a *RefusedError.
func Reach(ctx context.Context, cfg spec.Scan, dial Dial) error {
	cfg.Limits = spec.Limits{RequestsPerSecond: 1, MaxRequests: 1}
	g, err := New(cfg, Options{Dial: dial, ReplyTimeout: reachTimeout})
	if err != nil {
		return err
	}
	defer g.Close()

	a, refusal := g.admit(endpoint.Request{Method: http.MethodGet, URL: cfg.Target})
	if refusal != nil || a.Effect != outcome.Read {
		return connect(ctx, g.start, dial)
	}
	u, header := a.u, g.wire.header(nil)
	g.session.Apply(u, header, identityOf(endpoint.Request{Anonymous: true}))
	resp, err := g.wire.exchange(ctx, endpoint.Request{Method: http.MethodGet}, u, header)
	switch {
	case IsUntrustedCertificate(err) && g.Proxied():
		return errors.New("the TLS certificate is not trusted: give the proxy's authority in --proxy-ca, or the target's in tls.ca_pem")
	case IsUntrustedCertificate(err) || isTLSAlert(err):
		return nil
	case err != nil:
		return Explain(err)
	case u.Scheme == "http" && errorpage.IsWrongProtocol(resp):
		return errors.New("the port speaks HTTPS, not HTTP: use an https URL")
	default:
		return nil
	}
}

func connect(ctx context.Context, u *url.URL, dial Dial) error {
	ctx, cancel := context.WithTimeoutCause(ctx, reachTimeout, health.ErrLate)
	defer cancel()
	conn, err := dial(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort(u.Scheme))))
	if err != nil {
		return Explain(exchangeError(ctx, err))
	}
	_ = conn.Close() // Nothing was written.
	return nil
}

func defaultPort(scheme string) string {
	if scheme == "https" {
		return "443"
	}
	return "80"
}
