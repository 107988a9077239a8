package gate

import (
	"context"
	"errors"
	"net/http"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
)

// Asset reads a script, style or font on another public origin, for the
// browser. It is a plain GET: no credential, cookie or header of the scan goes
// with it, and none is kept. Of header, only what chooses a format is sent.
func (g *Gate) Asset(ctx context.Context, address string, header http.Header) (*endpoint.Response, error) {
	req := endpoint.Request{Method: http.MethodGet, URL: address, Large: true}
	u, err := parseTarget(address)
	if err != nil || u.User != nil || (u.Scheme != "http" && u.Scheme != "https") || g.assetWire == nil || !g.Outside(address) ||
		g.session.ShowsKey(address) {
		refusal := &RefusedError{Rule: RuleScope, Reason: "the origin is not in scope"}
		g.RecordRefusal(req, refusal)
		return nil, refusal
	}
	if _, err := g.spend(ctx, req, outcome.Read); err != nil {
		return nil, err
	}
	plain := http.Header{}
	for _, name := range []string{"Accept", "Accept-Language", "Origin", "User-Agent"} {
		if values := header.Values(name); len(values) > 0 {
			plain[name] = values
		}
	}
	began := time.Now()
	resp, err := g.assetWire.exchange(ctx, req, u, g.wire.header(plain))
	g.logRequest(req, outcome.Read, began, resp)
	if refusal, ok := errors.AsType[*RefusedError](err); ok {
		g.RecordRefusal(req, refusal)
	}
	if err != nil {
		return nil, err
	}
	resp.Header.Del("Set-Cookie")
	return resp, nil
}
