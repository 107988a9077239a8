package discover

import (
	"context"
	"net/http"
	"slices"
	"time"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/diff"
)

const (
	// maxControls bounds those that a route's own kinds of reply may cost. Each repeats its probe too.
	maxControls = 3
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
	// probed is set once a probe has followed the screening.
	probed bool
	// failedWith is the status of the control that failed, or 0.
	failedWith int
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
	s.probed = s.screened
	isGateway := reply.Status >= http.StatusBadGateway
	refusesValue := reply.Status == http.StatusBadRequest || reply.Status == http.StatusUnprocessableEntity
	switch {
	case s.failedWith != 0 || s.baseline.Status >= http.StatusBadRequest || req.HoldsPassword:
		return reply, nil
	case isGateway:
	case slices.ContainsFunc(s.seen, look.SameOutline), refusesValue:
		return reply, nil
	case slices.ContainsFunc(s.seen, func(seen diff.Look) bool { return !seen.Differs(look) }):
		// A probe that has the name of one of the page's elements changes the outline, and nothing else.
		return reply, nil
	case !s.screened || s.controls >= maxControls:
		s.seen = append(s.seen, look)
		return reply, nil
	default:
		s.controls, s.seen = s.controls+1, append(s.seen, look)
	}
	if err := s.control(ctx, *req.Original); err != nil || s.failedWith != 0 {
		return reply, err
	}
	// The route may have come back just before the control.
	if reply, err = s.next.Send(ctx, req); err == nil && !diff.LookOf(req, reply).SameOutline(look) {
		s.seen = slices.DeleteFunc(s.seen, look.SameOutline)
	}
	return reply, err
}

// senderAfter gives the sender for the probes that follow a shared screening.
func senderAfter(env check.Env, s *check.Screening) *controlledSender {
	working := s.Claim.Template.Request()
	look := diff.LookOf(working, s.Baseline)
	return &controlledSender{
		next: env.Sender, gate: env.User.Gate, screened: true, baseline: env.User.Gate.WithoutLayout(working.URL, look), seen: []diff.Look{look},
	}
}

// control sends the working request, and waits a little for a route that has failed.
func (s *controlledSender) control(ctx context.Context, working endpoint.Request) error {
	working.Probe = true
	for began := time.Now(); ; {
		reply, err := s.next.Send(ctx, working)
		if err != nil {
			return err
		}
		look := s.gate.WithoutLayout(working.URL, diff.LookOf(working, reply))
		if !s.baseline.IsReplacedBy(look) {
			return nil
		}
		if reply.Status < http.StatusInternalServerError || time.Since(began) > routePatience {
			s.failedWith = reply.Status
			return nil
		}
		select {
		case <-time.After(routePause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
