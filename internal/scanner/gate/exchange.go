package gate

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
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
func (g *Gate) transmit(ctx context.Context, out outgoing, exchange exchanger) (*endpoint.Response, error) {
	identity := identityOf(out.req)
	if g.isProvider(out.u) {
		identity = session.Anonymous
	}
	u, key := g.session.WithKey(out.u, identity)
	began := time.Now()
	resp, err := exchange(g.wire, out.turn.following(ctx), out.req, u, out.header)
	g.logRequest(out.req, out.effect, began, resp)
	if err != nil {
		return nil, err
	}
	resp.Credentials = append(out.credentials, key...)
	return resp, nil
}
