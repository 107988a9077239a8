package gate

import (
	"context"
	"net/http"

	"assay/internal/scanner/endpoint"
)

// sendAndUse sends a request that stores a value, and gives the reply of the page that uses it, or else the request's own
// refusal. After a probe it stores the working value again, so that no page stays broken or slow.
func (g *Gate) sendAndUse(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	g.storing.Lock()
	defer g.storing.Unlock()
	page := endpoint.Request{Method: http.MethodGet, URL: req.UsedAt, Probe: true, Anonymous: req.Anonymous}
	req.UsedAt = ""
	reply, err := g.Send(ctx, req)
	if err != nil || reply.Status >= http.StatusBadRequest {
		return reply, err
	}
	reply, err = g.Send(ctx, page)
	if req.Original != nil {
		working := *req.Original
		working.UsedAt, working.Probe, working.Anonymous = "", true, req.Anonymous
		if _, failure := g.Send(ctx, working); err == nil && failure != nil {
			return nil, failure
		}
	}
	return reply, err
}
