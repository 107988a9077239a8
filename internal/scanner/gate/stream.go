package gate

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/health"
	"assay/internal/scanner/memory"
)

// Upgrade sends a WebSocket's opening request, whose URL is http or https and
// whose header asks for the upgrade. The stream is nil unless the reply is 101.
// It is closed when ctx ends, and the caller must close it in any case.
func (g *Gate) Upgrade(ctx context.Context, req endpoint.Request) (*endpoint.Response, io.ReadWriteCloser, error) {
	req.Method = http.MethodGet
	a, refusal := g.admit(req)
	if refusal != nil {
		g.RecordRefusal(req, refusal)
		return nil, nil, refusal
	}
	turn, err := g.spend(ctx, req, a.Effect)
	if err != nil {
		return nil, nil, err
	}
	var stream io.ReadWriteCloser
	open := func(w *wire, ctx context.Context, req endpoint.Request, u *url.URL, header http.Header) (*endpoint.Response, error) {
		opening, cancel := context.WithTimeoutCause(ctx, w.replyTimeout, health.ErrLate)
		defer cancel()
		reply, err := w.roundTrip(opening, req, u, header)
		if err != nil {
			return nil, err
		}
		resp := &endpoint.Response{Status: reply.StatusCode, Header: reply.Header}
		if opened, ok := reply.Body.(io.ReadWriteCloser); ok && reply.StatusCode == http.StatusSwitchingProtocols {
			context.AfterFunc(ctx, func() { _ = opened.Close() })
			stream = opened
			return resp, nil
		}
		defer func() { _ = reply.Body.Close() }()
		resp.Body, _ = readBody(reply, MaxBodyBytes, memory.HoldOf(ctx)) // The refusal's status is what counts.
		return resp, nil
	}
	header, credentials := g.fullHeader(req, a.u)
	resp, err := g.transmit(ctx, outgoing{req, a.Effect, a.u, header, credentials, turn}, open)
	return resp, stream, err
}

// Connector opens connections to ports of the target's host.
type Connector interface {
	Connect(ctx context.Context, port uint16) (net.Conn, error)
}

const (
	connectTimeout = 3 * time.Second
	// conversationTimeout bounds all that is said on one connection.
	conversationTimeout = 5 * time.Second
)

// Connect opens a TCP connection to a port of the target's host, which counts
// as one request. Only network and full scans may. The connection ends after a
// few seconds or with ctx, and the caller must close it in any case.
func (g *Gate) Connect(ctx context.Context, port uint16) (net.Conn, error) {
	if g.cfg.Type != spec.Network && g.cfg.Type != spec.Full {
		return nil, &RefusedError{Rule: RuleScope, Reason: "only a scan of type network or full connects to other services"}
	}
	return g.connect(ctx, g.start.Hostname(), port)
}

// ToOrigin gives a Connector for any type of scan. It reaches only the port of
// u's origin, and only if that origin is in scope.
func (g *Gate) ToOrigin(u *url.URL) Connector { return originConnector{g, u} }

type originConnector struct {
	gate   *Gate
	origin *url.URL
}

func (c originConnector) Connect(ctx context.Context, port uint16) (net.Conn, error) {
	host := c.origin.Hostname()
	asked := scope.Origin(&url.URL{Scheme: c.origin.Scheme, Host: net.JoinHostPort(host, strconv.Itoa(int(port)))})
	if asked != scope.Origin(c.origin) || !slices.Contains(c.gate.scope.Origins(), asked) {
		return nil, &RefusedError{Rule: RuleScope, Reason: scope.OtherOrigin.Reason()}
	}
	return c.gate.connect(ctx, host, port)
}

// Proxied reports whether the scan goes through the operator's proxy. No Connector connects then.
func (g *Gate) Proxied() bool { return g.cfg.Proxy != nil }

func (g *Gate) connect(ctx context.Context, host string, port uint16) (net.Conn, error) {
	if g.Proxied() {
		return nil,
			&RefusedError{Rule: RuleAddress, Reason: "ports and TLS are not tested through the operator's proxy, which may answer for them"}
	}
	if _, err := g.spend(ctx, endpoint.Request{}, outcome.Read); err != nil {
		return nil, err
	}
	dialing, cancel := context.WithTimeoutCause(ctx, connectTimeout, health.ErrLate)
	defer cancel()
	conn, err := g.wire.transport.DialContext(dialing, "tcp", net.JoinHostPort(host, strconv.Itoa(int(port))))
	if err != nil {
		err = exchangeError(dialing, err)
		if _, refused := errors.AsType[*RefusedError](err); refused {
			g.refund()
		}
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(conversationTimeout)) // A connection that cannot have one still ends with ctx.
	return &boundConn{conn, context.AfterFunc(ctx, func() { _ = conn.Close() })}, nil
}

// refund takes back the count of a request that the guard did not let out.
func (g *Gate) refund() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.activity.Requests--
}

// boundConn lets go of its context when it is closed.
type boundConn struct {
	net.Conn
	release func() bool
}

func (c *boundConn) Close() error {
	c.release()
	return c.Conn.Close()
}
