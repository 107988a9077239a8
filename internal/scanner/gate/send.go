package gate

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/health"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/memory"
)

// Send implements Sender. When ctx ends, it returns the context's cause.
func (g *Gate) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	if req.Method == "" {
		req.Method = http.MethodGet
	}
	if req.UsedAt != "" {
		return g.sendAndUse(ctx, req)
	}
	if monitor := g.monitorOf(req.URL); monitor != nil && g.Refusal(req) == nil {
		return monitor.Send(ctx, req, g.repeatOf(ctx, req), g.sendNamed)
	}
	return g.sendNamed(ctx, req)
}

func (g *Gate) sendUnverified(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	if req.Token != nil {
		if a, refusal := g.admit(req); refusal == nil {
			return g.sendWithToken(ctx, req, a)
		}
	}
	defer g.lock()()
	resp, err := g.send(ctx, req)
	if err == nil && g.lackedTokenCookie(ctx, req, resp) {
		return g.send(ctx, req)
	}
	return resp, err
}

func (g *Gate) send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	a, refusal := g.admit(req)
	if refusal == nil && a.Effect == outcome.Open && !a.lifted && req.Original == nil {
		g.opening.Lock()
		defer g.opening.Unlock()
		a, refusal = g.admit(req)
	}
	if refusal != nil {
		g.RecordRefusal(req, refusal)
		return nil, refusal
	}
	resp, err := g.sendAdmitted(ctx, req, &a)
	for err == nil && a.needsControl {
		again, err := g.sendAdmitted(ctx, req, &a)
		if err != nil || again.Status != resp.Status {
			break
		}
		// The later reply has the tokens that are valid now.
		resp = again
	}
	return resp, err
}

// sendAdmitted tries again while the target answers 429 or 503.
func (g *Gate) sendAdmitted(ctx context.Context, req endpoint.Request, a *admission) (*endpoint.Response, error) {
	for attempt := 0; ; attempt++ {
		resp, err := g.sendInOrder(ctx, req, a)
		if err != nil {
			return nil, err
		}
		switch resp.Status {
		case http.StatusTooManyRequests:
			g.pace.backOff(max(retryAfter(resp.Header), shortestPause<<attempt))
			if attempt >= maxRetries {
				return nil, ErrThrottled
			}
		case http.StatusServiceUnavailable:
			// The application may have acted before it failed, so a write is not repeated.
			g.pace.backOff(retryAfter(resp.Header))
			if attempt > 0 || a.Effect != outcome.Read {
				return resp, nil
			}
		default:
			g.pace.observe(resp.Elapsed)
			return resp, nil
		}
	}
}

// spend waits for a request's turn, and counts it.
func (g *Gate) spend(ctx context.Context, req endpoint.Request, effect outcome.Effect) (*place, error) {
	if !req.Undoes && !g.hasBudget() {
		return nil, ErrBudgetSpent
	}
	turn, err := g.pace.turn(ctx)
	if err != nil {
		return nil, err
	}
	if !g.recordRequest(req, effect) {
		return nil, ErrBudgetSpent
	}
	return turn, nil
}

// sendInWindow exempts a page's own requests, some of which are meant to wait.
func (g *Gate) sendInWindow(ctx context.Context, req endpoint.Request, a *admission) (*endpoint.Response, error) {
	if !req.Probe {
		return g.sendOnce(ctx, req, a)
	}
	if err := g.window.enter(ctx); err != nil {
		return nil, err
	}
	var latency time.Duration
	defer func() { g.window.leave(latency) }()
	resp, err := g.sendOnce(ctx, req, a)
	if err == nil {
		latency = resp.Elapsed
	} else if IsLate(err) {
		latency = g.wire.replyTimeout
	}
	return resp, err
}

func (g *Gate) sendOnce(ctx context.Context, req endpoint.Request, a *admission) (*endpoint.Response, error) {
	u, release := a.u, func(*endpoint.Response) {}
	if a.Effect == outcome.Create || a.Effect == outcome.Change && req.Plain().Control.Registers {
		var refusal *RefusedError
		if release, refusal = g.reserveRecord(req, *a); refusal != nil {
			g.RecordRefusal(req, g.withAllowWrite(refusal, req))
			return nil, refusal
		}
	}
	if a.Effect != outcome.Read && a.Effect != outcome.Query {
		memory.HoldOf(ctx).Pin()
	}
	turn, err := g.spend(ctx, req, a.Effect)
	if err != nil {
		release(nil)
		return nil, err
	}
	if req.Barrier != nil {
		req.Barrier.Wait(ctx)
	}
	header, credentials := g.fullHeader(req, u)
	writesDone := g.writesDone.Load()
	if a.Effect == outcome.Create || a.Effect == outcome.Change {
		g.writesBegun.Add(1)
		defer g.writesDone.Add(1)
	}
	resp, err := g.transmit(ctx, outgoing{req, a.Effect, u, header, credentials, turn}, (*wire).exchange)
	if refusal, ok := errors.AsType[*RefusedError](err); ok {
		g.RecordRefusal(req, refusal)
	} else if errors.Is(err, health.ErrLate) {
		g.pace.observe(g.wire.replyTimeout)
	}
	if err != nil {
		return nil, err
	}
	release(resp)
	a.needsControl = g.watchOpening(req, *a, resp, writesDone)
	if g.dropLongCookies(ctx, req, u, header.Get("Cookie"), resp) {
		return g.sendOnce(ctx, req, a)
	}
	if g.isProvider(u) {
		g.session.ObserveProvider(u, resp.Header)
	} else {
		g.session.Observe(u, resp.Header, keptCookies(req, resp))
	}
	return resp, nil
}

// fullHeader gives the whole header of a request, and names the secrets in it.
func (g *Gate) fullHeader(req endpoint.Request, u *url.URL) (http.Header, []endpoint.Placeholder) {
	header := g.wire.header(req.Header)
	if g.isProvider(u) {
		g.session.ApplyProvider(u, header)
		return header, nil
	}
	credentials := g.session.Apply(u, header, identityOf(req))
	if !isSafe(req.Method) && !req.Forged {
		credentials = append(credentials, session.EchoToken(header)...)
	}
	return header, credentials
}

func identityOf(r endpoint.Request) session.Identity {
	switch {
	case r.Anonymous:
		return session.Anonymous
	case r.Fresh:
		return session.GivenOnly
	default:
		return session.Full
	}
}

// keptCookies takes no login from the reply to a password or to a changed cookie, since that may be another user's.
// Nor does it take an echo of a probe.
func keptCookies(req endpoint.Request, resp *endpoint.Response) session.Kept {
	switch {
	case !req.Probe && identityOf(req) == session.Full:
		return session.KeepAll
	case req.Anonymous || req.HoldsPassword || req.Header.Get("Cookie") != req.Plain().Header.Get("Cookie"),
		slices.ContainsFunc(resp.Header.Values("Set-Cookie"), AnyMarker.MatchString):
		return session.KeepNone
	default:
		return session.KeepRenewed
	}
}
