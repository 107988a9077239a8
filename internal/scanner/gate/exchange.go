package gate

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/challenge"
	"assay/internal/scanner/gate/session"
)

// outgoing is an admitted request that has had its turn.
type outgoing struct {
	req    endpoint.Request
	effect outcome.Effect
	u      *url.URL
	header http.Header
	// credentials names the secrets in header.
	credentials []endpoint.Placeholder
	turn        *place
}

// exchanger is wire.exchange, or another way to make one exchange.
type exchanger func(*wire, context.Context, endpoint.Request, *url.URL, http.Header) (*endpoint.Response, error)

// transmit adds the credentials that fullHeader cannot, and sends and logs the request.
// Each further exchange that a challenge needs waits its turn, and counts against the budget.
func (g *Gate) transmit(ctx context.Context, out outgoing, exchange exchanger) (*endpoint.Response, error) {
	identity, w := identityOf(out.req), g.wire
	if g.isProvider(out.u) {
		identity, w = session.Anonymous, g.providerWire
	}
	u, key := g.session.WithKey(out.u, identity)
	var last *endpoint.Response
	send := func(on *challenge.Connection, header http.Header) (_ *endpoint.Response, err error) {
		if last != nil {
			g.session.Observe(u, last.Header, keptCookies(out.req, last))
			// A request that was challenged did nothing, so it stays one write.
			if out.turn, err = g.spend(ctx, out.req, outcome.Read); err != nil {
				return nil, err
			}
		}
		began := time.Now()
		last, err = exchange(g.dedicated.wireFor(on, w), out.turn.following(ctx), out.req, u, header)
		g.observeSecrets(out.req, last)
		g.logRequest(out.req, out.effect, began, last)
		if err == nil {
			last.Credentials = slices.Concat(out.credentials, key)
		}
		return last, err
	}
	responder := g.session.Responder()
	if responder == nil || identity == session.Anonymous {
		return send(nil, out.header)
	}
	out.credentials = append(out.credentials,
		endpoint.Placeholder{Header: "Authorization", Scheme: responder.Scheme(), Variable: session.UserVariable})
	return responder.Do(ctx, challenge.Request{
		Origin: scope.Origin(u), Method: out.req.Method, URI: asWritten(u, u).RequestURI(), Header: out.header, Probe: out.req.Probe,
	}, send)
}
