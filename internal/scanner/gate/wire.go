package gate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/health"
	"assay/internal/scanner/memory"
)

const (
	// MaxBodyBytes is how much of a reply is read, after decompression.
	MaxBodyBytes = 2 << 20
	// MaxLargeBytes is the same for a request marked Large.
	MaxLargeBytes = 16 << 20

	maxHeaderBytes      = 128 << 10
	defaultReplyTimeout = 10 * time.Second
	maxIdleConnections  = 128
)

// wire makes one bounded HTTP exchange. It ignores proxy variables and follows no redirect.
type wire struct {
	transport    *http.Transport
	tls          spec.TLS
	userAgent    string
	scanID       string
	replyTimeout time.Duration
	// proxyCA is the authority of the operator's proxy, or "".
	proxyCA string
	// offersCertificate is set only on a wire to the origins in scope.
	offersCertificate bool
}

func newWire(cfg spec.Scan, opts Options) (*wire, error) {
	if opts.Dial == nil {
		return nil, errors.New("gate: a dialer with the address guard is required")
	}
	if field, reason := cfg.ProxyConflict(); field != "" {
		return nil, errors.New(field + " " + reason)
	}
	if cfg.TLS.CAPEM != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(cfg.TLS.CAPEM)) {
		return nil, errors.New("tls.ca_pem holds no PEM certificate")
	}
	proxyCA := cmp.Or(cfg.Proxy, &spec.Proxy{}).CAPEM
	trust := &tls.Config{InsecureSkipVerify: cfg.TLS.Insecure, MinVersion: tls.VersionTLS12, RootCAs: rootsWith(proxyCA + cfg.TLS.CAPEM)}
	return &wire{
		transport: &http.Transport{
			DialContext:            opts.Dial,
			TLSClientConfig:        trust,
			TLSHandshakeTimeout:    defaultReplyTimeout,
			MaxResponseHeaderBytes: maxHeaderBytes,
			MaxIdleConnsPerHost:    maxIdleConnections,
			IdleConnTimeout:        30 * time.Second,
		},
		tls:          cfg.TLS,
		proxyCA:      proxyCA,
		userAgent:    "Assay/" + cmp.Or(opts.Version, "dev") + " (security scan)",
		scanID:       cmp.Or(cfg.ID, "pending"),
		replyTimeout: cmp.Or(opts.ReplyTimeout, defaultReplyTimeout),
	}, nil
}

// rootsWith gives the system's authorities and those in the PEM text. Nil stands for the system's alone.
func rootsWith(authorities string) *x509.CertPool {
	if authorities == "" {
		return nil
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	pool.AppendCertsFromPEM([]byte(authorities))
	return pool
}

// header copies a request's header and names the scanner in it. A probe may
// replace User-Agent, but nothing replaces ScanHeader.
func (w *wire) header(given http.Header) http.Header {
	header := http.Header{"User-Agent": {w.userAgent}, "Accept": {"text/html,application/json;q=0.9,*/*;q=0.8"}}
	for name, values := range given {
		header[http.CanonicalHeaderKey(name)] = values
	}
	header.Set(spec.ScanHeader, w.scanID)
	return header
}

// withClientCertificate gives a wire with connections of its own that offers the scan's certificate, or w if there is none.
func (w *wire) withClientCertificate() (*wire, error) {
	if w.tls.ClientCertPEM == "" {
		return w, nil
	}
	certificate, err := tls.X509KeyPair([]byte(w.tls.ClientCertPEM), []byte(w.tls.ClientKeyPEM))
	if err != nil {
		return nil, errors.New("tls.client_cert_pem and tls.client_key_pem are no certificate and its key")
	}
	other := *w
	other.transport, other.offersCertificate = w.transport.Clone(), true
	// With Certificates it would be withheld from a server whose list of authorities leaves out its issuer.
	other.transport.TLSClientConfig.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		return &certificate, nil
	}
	// Some servers ask for it only once they have seen the path.
	other.transport.TLSClientConfig.Renegotiation = tls.RenegotiateFreelyAsClient
	return &other, nil
}

// forAssets gives a wire to other origins, for which the scan's TLS settings do not hold.
func (w *wire) forAssets(dial Dial) *wire {
	if dial == nil {
		return nil
	}
	other := *w
	other.transport, other.tls = w.transport.Clone(), spec.TLS{}
	other.transport.DialContext, other.transport.TLSClientConfig = dial, &tls.Config{MinVersion: tls.VersionTLS12,
		RootCAs: rootsWith(w.proxyCA)}
	return &other
}

func (w *wire) exchange(scan context.Context, req endpoint.Request, u *url.URL, header http.Header) (*endpoint.Response, error) {
	ctx, cancel := context.WithCancelCause(scan)
	defer cancel(nil)
	timer := time.AfterFunc(w.replyTimeout, func() { cancel(health.ErrLate) })
	defer timer.Stop()

	began := time.Now()
	reply, err := w.roundTrip(ctx, req, u, header)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	limit, bodyTimeout := MaxBodyBytes, w.replyTimeout/2
	if req.Large {
		limit, bodyTimeout = MaxLargeBytes, w.replyTimeout
	}
	timer.Reset(bodyTimeout)
	hold := memory.HoldOf(scan)
	content, err := readBody(reply, limit, hold)
	secure := u.Scheme == "https"
	resp := &endpoint.Response{
		Status: reply.StatusCode, Header: reply.Header, Elapsed: time.Since(began),
		Body: content[:min(len(content), limit)], Truncated: err != nil || len(content) > limit,
		InsecureTLS: secure && w.tls.Insecure, CustomCA: secure && w.tls.CAPEM != "", ClientCertificate: secure && w.offersCertificate,
	}
	if noRoom := hold.Need(costOf(req, resp)); noRoom != nil || scan.Err() != nil {
		return nil, cmp.Or(context.Cause(scan), noRoom)
	}
	return resp, nil
}

func (w *wire) roundTrip(ctx context.Context, request endpoint.Request, u *url.URL, header http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, request.Method, u.Scheme+"://"+u.Host, bytes.NewReader(request.Body))
	if err != nil {
		return nil, fmt.Errorf("building the request: %w", err)
	}
	if header.Get("Accept-Encoding") == "" && header.Get("Range") == "" && req.Method != http.MethodHead {
		// If the transport asked for it, it would undo one layer and hide any others from readBody.
		header.Set("Accept-Encoding", "gzip")
	}
	req.Header = header
	req.URL = asWritten(req.URL, u)
	reply, err := w.transport.RoundTrip(req)
	if err != nil {
		return nil, exchangeError(ctx, err)
	}
	return reply, nil
}

// asWritten gives the address at origin whose RequestURI has the bytes of u's path and query.
func asWritten(origin, u *url.URL) *url.URL {
	exact := &url.URL{Scheme: origin.Scheme, Host: origin.Host, Path: u.Path, RawPath: u.RawPath, RawQuery: u.RawQuery}
	if !strings.HasPrefix(u.RawPath, "//") {
		// Otherwise net/url re-encodes a path that holds a character it dislikes.
		exact.Opaque = u.RawPath
	}
	return exact
}

func exchangeError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if refused, ok := errors.AsType[*netguard.RefusedError](err); ok {
		return &RefusedError{Rule: RuleAddress, Reason: refused.Error()}
	}
	return err
}

// IsUntrustedCertificate reports whether Send failed on the target's certificate.
func IsUntrustedCertificate(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted
}

// parseTarget splits an absolute URL and keeps its path as written, in RawPath.
func parseTarget(raw string) (*url.URL, error) {
	raw, _, _ = strings.Cut(raw, "#")
	raw, query, _ := strings.Cut(raw, "?")
	scheme, rest, _ := strings.Cut(raw, "://")
	host, path, _ := strings.Cut(rest, "/")
	u, err := url.Parse(scheme + "://" + host)
	if err != nil || u.Host == "" {
		return nil, errors.New("not an absolute URL")
	}
	u.RawPath, u.RawQuery = endpoint.EscapeBytes("/"+path, breaksRequestLine), endpoint.EscapeBytes(query, breaksRequestLine)
	if u.Path, err = url.PathUnescape(u.RawPath); err != nil {
		u.Path = u.RawPath
	}
	return u, nil
}

func breaksRequestLine(c byte) bool { return c <= ' ' || c >= 0x7f }
