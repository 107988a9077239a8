package discover

import (
	"context"
	"net/http"
	"slices"
	"time"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/diff"
)

const (
	// MaxControls bounds those that a route's own kinds of reply may cost.
	MaxControls = 3
	// A route that a gateway answers for is asked again for this long.
	routePatience, routePause = 3 * time.Second, 100 * time.Millisecond
)

// controlledSender follows a probe that gets a new kind of reply with the working request. The
// reference pages stay up when only one route is away, and that may be over before the input's last probe.
type controlledSender struct {
	next gate.Sender
	gate *gate.Gate
	// baseline is the first reply to the working request, and seen has the kinds that need no control.
	baseline diff.Look
	seen     []diff.Look
	// screened is set once the screening is over, whose probes stand between two working requests.
	screened bool
	controls int
	// unconfirmed is set while a probe has been sent since the last working request, and interrupted
	// once a control has failed, with that status.
	unconfirmed, interrupted bool
	failedWith               int
}

// Send must not be called concurrently.
func (s *controlledSender) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	reply, err := s.next.Send(ctx, req)
	if err != nil {
		return nil, err
	}
	if req.Original == nil && s.baseline.Status != 0 {
		return reply, nil
	}
	look := diff.LookOf(req, reply)
	if s.baseline.Status == 0 {
		s.baseline, s.seen = s.gate.WithoutLayout(req.URL, look), []diff.Look{look}
		return reply, nil
	}
	s.unconfirmed = s.screened
	isGateway := reply.Status >= http.StatusBadGateway
	refusesValue := reply.Status == http.StatusBadRequest || reply.Status == http.StatusUnprocessableEntity
	switch {
	case s.interrupted || s.baseline.Status >= http.StatusBadRequest || req.HoldsPassword:
		return reply, nil
	case isGateway:
	case slices.ContainsFunc(s.seen, look.SameOutline), refusesValue:
		return reply, nil
	case !s.screened || s.controls >= MaxControls:
		s.seen = append(s.seen, look)
		return reply, nil
	default:
		s.controls, s.seen = s.controls+1, append(s.seen, look)
	}
	waited, err := s.control(ctx, *req.Original)
	if err != nil || s.interrupted || (!waited && !isGateway) {
		return reply, err
	}
	// That kind of reply was the outage's.
	s.seen, s.unconfirmed = slices.DeleteFunc(s.seen, look.SameOutline), s.screened
	return s.next.Send(ctx, req)
}

// control sends the working request, and waits a little for a route that has failed.
func (s *controlledSender) control(ctx context.Context, working endpoint.Request) (waited bool, _ error) {
	working.Probe = true
	for began := time.Now(); ; waited = true {
		reply, err := s.next.Send(ctx, working)
		if err != nil {
			return waited, err
		}
		look := s.gate.WithoutLayout(working.URL, diff.LookOf(working, reply))
		if s.unconfirmed = false; !s.baseline.IsReplacedBy(look) {
			return waited, nil
		}
		if reply.Status < http.StatusInternalServerError || time.Since(began) > routePatience {
			s.interrupted, s.failedWith = true, reply.Status
			return waited, nil
		}
		select {
		case <-time.After(routePause):
		case <-ctx.Done():
			return waited, context.Cause(ctx)
		}
	}
}
