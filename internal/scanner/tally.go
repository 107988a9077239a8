package scanner

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// tally counts how the runs of one check ended.
type tally struct {
	Ran int `json:"ran"`
	// Refused runs were stopped by the user's own scope or write policy.
	Refused int    `json:"refused,omitempty"`
	Refusal string `json:"refusal,omitempty"`
	// Skip is the reason of the latest run that found nothing to test.
	Skip    string `json:"skip,omitempty"`
	Failed  int    `json:"failed,omitempty"`
	Failure string `json:"failure,omitempty"`
}

func (s *Scan) count(checkID string, err error) {
	t := s.state.Tallies[checkID]
	skipped, wasSkipped := errors.AsType[check.Skipped](err)
	switch refusal, refused := errors.AsType[*gate.RefusedError](err); {
	case err == nil:
		t.Ran++
	case wasSkipped:
		t.Skip = string(skipped)
	case refused && refusal.Rule != gate.RuleAddress:
		t.Refused, t.Refusal = t.Refused+1, refusal.Reason
	default:
		t.Failed, t.Failure = t.Failed+1, explain(err)
	}
	s.state.Tallies[checkID] = t
}

// probeCounter counts one task's probes, and those that were turned away.
type probeCounter struct {
	next             gate.Sender
	sent, turnedAway atomic.Int64
}

func (p *probeCounter) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	resp, err := p.next.Send(ctx, req)
	if err == nil && req.Original != nil {
		p.sent.Add(1)
		if resp.Status == http.StatusForbidden || resp.Status == http.StatusNotAcceptable {
			p.turnedAway.Add(1)
		}
	}
	return resp, err
}

// firewall counts the inputs whose probes were mostly turned away, although
// their ordinary request was answered during the crawl.
type firewall struct {
	Inputs int `json:"inputs"`
	Walled int `json:"walled"`
}

func (f *firewall) add(route crawl.Route, in endpoint.Input, probes *probeCounter) {
	// Many firewalls read only parameters' values, so other inputs would dilute the count.
	isParameter := in.In != endpoint.Header && in.In != endpoint.Cookie && in.In != endpoint.Path && !in.IsName()
	if !isParameter || probes.sent.Load() == 0 || route.Baseline.Status >= http.StatusBadRequest {
		return
	}
	f.Inputs++
	// A firewall lets a plain word through, so half of the probes is a wall.
	if 2*probes.turnedAway.Load() >= probes.sent.Load() {
		f.Walled++
	}
}

func (f firewall) blocksNearlyAll() bool { return f.Walled > 0 && 4*f.Walled >= 3*f.Inputs }
