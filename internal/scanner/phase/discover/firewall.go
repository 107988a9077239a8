package discover

import (
	"context"
	"net/http"
	"sync/atomic"

	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// probeCounter counts one task's probes, and those that were turned away.
type probeCounter struct {
	next          gate.Sender
	sent, blocked atomic.Int64
}

func (p *probeCounter) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	resp, err := p.next.Send(ctx, req)
	if err == nil && req.Original != nil {
		p.sent.Add(1)
		if isBlocked(resp) {
			p.blocked.Add(1)
		}
	}
	return resp, err
}

func isBlocked(reply *endpoint.Response) bool {
	return reply.Status == http.StatusForbidden || reply.Status == http.StatusNotAcceptable
}

// Firewall counts the inputs whose probes were mostly turned away, although
// their ordinary request was answered during the crawl.
type Firewall struct {
	Inputs  int `json:"inputs"`
	Blocked int `json:"walled"`
}

func (f *Firewall) add(route crawl.Route, in endpoint.Input, probes *probeCounter) {
	// Many firewalls read only parameters' values, so other inputs would dilute the count.
	isParameter := in.In != endpoint.Header && in.In != endpoint.Cookie && in.In != endpoint.Path && !in.IsName()
	if !isParameter || probes.sent.Load() == 0 || route.Baseline.Status >= http.StatusBadRequest {
		return
	}
	f.Inputs++
	// A firewall lets a plain word through, so half of the probes is a wall.
	if 2*probes.blocked.Load() >= probes.sent.Load() {
		f.Blocked++
	}
}

// BlocksNearlyAll reports whether a clean result would say little about the application.
func (f Firewall) BlocksNearlyAll() bool { return f.Blocked > 0 && 4*f.Blocked >= 3*f.Inputs }
