package gate

import (
	"context"
	"errors"
	"net/http"
	"time"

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
	_, isHeld := errors.AsType[*RefusedError](err)
	wasSent := !isHeld && !errors.Is(err, ErrBudgetSpent)
	if err == nil && reply.Status < http.StatusBadRequest {
		reply, err = g.Send(ctx, page)
	}
	// An application that fails may have stored the probe first.
	if wasSent && req.Original != nil {
		working := *req.Original
		working.UsedAt, working.Anonymous = "", req.Anonymous
		if failure := Undo(ctx, g, working); err == nil && failure != nil {
			return nil, failure
		}
	}
	return reply, err
}

// Undo sends a working request after its probe, also when the scan has been stopped meanwhile.
func Undo(ctx context.Context, sender Sender, working endpoint.Request) error {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	working.Probe, working.Undoes = true, true
	_, err := sender.Send(ctx, working)
	return err
}
