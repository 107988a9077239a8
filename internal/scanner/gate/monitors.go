package gate

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"path"
	"time"

	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/health"
	"assay/internal/scanner/page/diff"
)

// Repeats says which of a piece of work's requests may be sent again to verify their replies.
type Repeats int

// The choices.
const (
	RepeatNothing Repeats = iota
	// RepeatPages is for work that follows a flow, whose addresses may work only once.
	RepeatPages
	// RepeatReads is for the crawl, which sends each write for the first time.
	RepeatReads
	// RepeatProbes is for work that sends its requests many times anyway.
	RepeatProbes
)

type repeatsKey struct{}

// WithRepeats gives the context of such work.
func WithRepeats(ctx context.Context, repeats Repeats) context.Context {
	return context.WithValue(ctx, repeatsKey{}, repeats)
}

func (g *Gate) repeatOf(ctx context.Context, req endpoint.Request) health.Repeat {
	repeats, _ := ctx.Value(repeatsKey{}).(Repeats)
	if repeats == RepeatNothing || g.login != nil || req.OwnRecord {
		return health.Never
	}
	// A start page outside the include patterns is read once, and a password may count as a failed login.
	req.Probe = true
	decision, hasPassword := g.Decide(req), req.HoldsPassword || SignsIn(req)
	onlyAsks := (decision.Effect == outcome.Read || decision.Effect == outcome.Query) && !hasPassword && !decision.Capped
	switch {
	case decision.Refusal != nil && decision.Refusal.Rule == RuleScope:
		return health.Never
	case repeats == RepeatPages && onlyAsks && req.Method == http.MethodGet:
		return health.IfWorking
	case repeats == RepeatPages:
		return health.Never
	case onlyAsks, repeats == RepeatProbes && !decision.Capped && !hasPassword:
		return health.Freely
	default:
		return health.Sparingly
	}
}

// watchHealth sets up a monitor for each origin in scope.
func (g *Gate) watchHealth(patience time.Duration) {
	if patience <= 0 {
		return
	}
	g.monitors = map[string]*health.Monitor{}
	for i, origin := range g.scope.Origins() {
		start, folder := origin+"/", "/"
		if i == 0 {
			start, folder = g.WithoutKeys(g.cfg.Target), path.Dir(g.start.RawPath+"x")
		}
		g.monitors[origin] = health.New(health.Config{
			Send: g.sendUnverified, MayRead: g.isPlainRead, IsTransient: isTransient, Credentials: g.cfg.Authentication != nil,
			Start: start, Missing: origin + path.Join(folder, Marker(g.cfg.ID)), Marker: Marker(g.cfg.ID), Patience: patience,
		})
	}
}

func (g *Gate) isPlainRead(address string) bool {
	decision := g.Decide(endpoint.Request{Method: http.MethodGet, URL: address, Probe: true})
	return decision.Refusal == nil && decision.Effect == outcome.Read
}

// isTransient leaves out what waiting cannot mend, such as a certificate that is not trusted.
func isTransient(err error) bool {
	_, unconnected := errors.AsType[*net.OpError](err)
	_, noTunnel := errors.AsType[*netguard.ProxyError](err)
	isCutOff := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || isReset(err)
	return (unconnected && !isTLSAlert(err)) || noTunnel || isCutOff || IsLate(err) ||
		errors.Is(err, ErrThrottled) || errors.Is(err, ErrNoToken)
}

func (g *Gate) monitorOf(address string) *health.Monitor {
	u, err := parseTarget(address)
	if err != nil || g.monitors == nil {
		return nil
	}
	return g.monitors[scope.Origin(u)]
}

// Health gives what is known of each origin's.
func (g *Gate) Health() map[string]health.State {
	states := make(map[string]health.State, len(g.monitors))
	for origin, monitor := range g.monitors {
		states[origin] = monitor.State()
	}
	return states
}

// Outages counts those that have been noticed, on all origins.
func (g *Gate) Outages() (count int) {
	for _, monitor := range g.monitors {
		count += monitor.State().Outages
	}
	return count
}

// CheckHealth returns once the origin of address has been seen up, as health.Monitor.Check does.
func (g *Gate) CheckHealth(ctx context.Context, address string) error {
	if monitor := g.monitorOf(address); monitor != nil {
		return monitor.Check(ctx)
	}
	return nil
}

// IsCatchAll reports whether a reply is what the target gives for an address that does not exist.
func (g *Gate) IsCatchAll(req endpoint.Request, reply *endpoint.Response) bool {
	monitor := g.monitorOf(req.URL)
	return monitor != nil && monitor.IsCatchAll(req, reply)
}

// WithoutLayout takes from the look of a page the words that the site's other pages have too.
func (g *Gate) WithoutLayout(address string, look diff.Look) diff.Look {
	if monitor := g.monitorOf(address); monitor != nil {
		return monitor.State().WithoutLayout(address, look)
	}
	return look
}
