package health

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/page/diff"
)

const (
	// maxSends bounds the tries of one request while the target is up, and maxOutages those that outages void.
	maxSends, maxOutages = 3, 5
	// maxLooks is how many kinds of reply a route may show before only their statuses and types are compared.
	maxLooks  = 12
	maxRoutes = 20_000
)

// Repeat says whether a request may be sent again to verify its reply.
type Repeat int

// The choices.
const (
	// Never sends once. The request still waits while the target is known to be down.
	Never Repeat = iota
	// IfWorking is Freely for a page that has no query or is known to work, and else Never: its address may hold a one-time code.
	IfWorking
	// Sparingly is for requests of which few may be sent. They are repeated only for a reply that may be an outage's.
	Sparingly
	Freely
)

// route is where a request's verified replies are kept.
type route struct {
	shape string
	// isGuess is set for a probe of an address that has given no reply yet. Guesses share their refusals.
	isGuess bool
}

var allGuesses = route{}

// result is one exchange. Its look is zero if there was no reply, or only a gateway's.
type result struct {
	reply *endpoint.Response
	err   error
	look  diff.Look
}

func (r result) failed() bool { return r.look.Status == 0 }

func (r result) refusesValue() bool {
	return r.look.Status >= http.StatusBadRequest && r.look.Status != http.StatusNotFound
}

// explains reports whether a first reply says more than the second, which its own request may have caused or a route's outage given.
func (r result) explains(second result, request endpoint.Request, repeat Repeat) bool {
	switch {
	case r.failed() || second.failed():
		return false
	case repeat == Sparingly:
		// The second is refused as a duplicate.
		return r.look.Status < http.StatusBadRequest && second.refusesValue()
	case request.Probe:
		return false
	case r.reply.IsRedirect():
		// The first may show that the request ended the session.
		return !isSuccess(second.look)
	default:
		// The page is then known to have worked, and is not taken for a dead link.
		return isSuccess(r.look) && second.look.Status == http.StatusNotFound && strings.Contains(request.URL, "?")
	}
}

// Send gives the application's reply to a request, waiting out any outage. Its error is send's, or ErrAway.
// A reply that cannot be verified, as when the budget is spent, is given as it is.
func (m *Monitor) Send(ctx context.Context, request endpoint.Request, repeat Repeat, send Send) (*endpoint.Response, error) {
	key := m.routeOf(request)
	if repeat == IfWorking && (!strings.Contains(request.URL, "?") || slices.ContainsFunc(m.looksOf(key), isSuccess)) {
		repeat = Freely
	}
	var previous result
	for sends, outages := 1, 0; ; sends++ {
		if err := m.awaitReturn(ctx); err != nil {
			return nil, err
		}
		noticed := m.State().Outages
		got, isFinal := m.exchange(ctx, request, repeat, send)
		switch {
		case isFinal && got.err != nil && ctx.Err() == nil && !previous.failed():
			return previous.reply, nil
		case previous.explains(got, request, repeat):
			m.learn(key, previous)
			return previous.reply, nil
		case isFinal || m.isFamiliar(key, got):
			return got.reply, got.err
		case sends > 1 && got.look.Resembles(previous.look), sends >= maxSends:
			m.learn(key, got)
			return got.reply, got.err
		}
		err := m.checkAfter(ctx, request, got)
		wasDown := m.State().Outages > noticed
		switch previous = got; {
		case repeat < Sparingly, errors.Is(err, ErrAway) && !m.State().WasSeen():
			// Of a target that never worked, the reply says more than ErrAway.
			return got.reply, got.err
		case err != nil && (wasDown || errors.Is(err, ErrAway) || ctx.Err() != nil):
			return nil, err
		case err != nil:
			return got.reply, got.err
		case wasDown && outages < maxOutages:
			previous, sends, outages = result{}, 0, outages+1
		case errors.Is(got.err, ErrLate), repeat == Sparingly && (got.err != nil || !m.mayBeOutage(key, got)):
			m.learn(key, got)
			return got.reply, got.err
		}
	}
}

// ErrLate is the error of a request that got no reply in time. A second try would cost as much, so it gets none here.
var ErrLate = errors.New("the target did not answer in time")

// awaitReturn holds a request back during an outage.
func (m *Monitor) awaitReturn(ctx context.Context) error {
	if state := m.State(); state.DownSince.IsZero() || (!state.WasSeen() && m.outOfPatience()) {
		return nil
	}
	if err := m.Check(ctx); !errors.Is(err, ErrAway) || m.State().WasSeen() {
		return err
	}
	return nil
}

// exchange sends once. The result is final if it is an error that no outage explains, or needs no verifying.
func (m *Monitor) exchange(ctx context.Context, request endpoint.Request, repeat Repeat, send Send) (got result, isFinal bool) {
	got.reply, got.err = send(ctx, request)
	switch {
	case got.err != nil:
		return got, ctx.Err() != nil || !m.cfg.IsTransient(got.err)
	case isGatewayFailure(got.reply.Status):
		return got, false
	case repeat < Sparingly || got.reply.Truncated || isStatic(got.reply):
		return got, true
	}
	got.look = diff.LookOf(request, got.reply)
	return got, false
}

// isStatic reports whether a reply is a file of a type that no notice has.
func isStatic(reply *endpoint.Response) bool {
	kind := reply.MediaType()
	isPage := kind == "" || kind == "text/plain" || strings.HasSuffix(kind, "html") || strings.HasSuffix(kind, "json") ||
		strings.HasSuffix(kind, "xml")
	return reply.Status == http.StatusOK && !isPage
}

func isSuccess(look diff.Look) bool {
	return look.Status >= http.StatusOK && look.Status < http.StatusMultipleChoices
}

// checkAfter checks the target's health, after trying the page as a reference.
func (m *Monitor) checkAfter(ctx context.Context, request endpoint.Request, got result) error {
	var err error
	if request.Method == http.MethodGet && !request.Probe && request.Token == nil && isSuccess(got.look) {
		err = m.consider(ctx, request.URL, got.look)
	} else if !got.failed() && m.State().Tries == 0 {
		err = m.consider(ctx, m.cfg.Start, got.look)
	}
	if err != nil {
		return err
	}
	return m.Check(ctx)
}

func (m *Monitor) routeOf(request endpoint.Request) route {
	plain := request.Plain()
	address, _, _ := strings.Cut(plain.URL, "?")
	key := route{shape: plain.Method + " " + pathshape.Of(address)}
	key.isGuess = request.Probe && request.Original == nil && plain.Method == http.MethodGet && len(m.looksOf(key)) == 0
	return key
}

func (m *Monitor) looksOf(key route) []diff.Look {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.looks[key.shape]
}

func (m *Monitor) isFamiliar(key route, got result) bool {
	switch looks := m.looksOf(key); {
	case got.failed():
		return false
	case key.isGuess:
		return m.State().isMissing(got.look) || slices.ContainsFunc(m.looksOf(allGuesses), got.look.Matches)
	default:
		return slices.ContainsFunc(looks, got.look.Matches) || (len(looks) >= maxLooks && slices.ContainsFunc(looks, got.look.SameKind))
	}
}

func (m *Monitor) learn(key route, got result) {
	if key.isGuess && !isSuccess(got.look) {
		key = allGuesses
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.looks) >= maxRoutes {
		clear(m.looks) // This costs only further checks.
	}
	if known := m.looks[key.shape]; !got.failed() && len(known) < 2*maxLooks {
		m.looks[key.shape] = append(slices.Clip(known), got.look)
	}
}

// mayBeOutage reports whether a reply is unlike all with which its route has accepted a request, and is no way of refusing a value.
func (m *Monitor) mayBeOutage(key route, got result) bool {
	accepted := slices.DeleteFunc(slices.Clone(m.looksOf(key)), func(look diff.Look) bool { return look.Status >= http.StatusBadRequest })
	return got.failed() || (len(accepted) > 0 && !got.refusesValue() && !slices.ContainsFunc(accepted, got.look.Resembles))
}

// IsCatchAll reports whether a reply is what the target gives for an address that does not exist.
func (m *Monitor) IsCatchAll(request endpoint.Request, reply *endpoint.Response) bool {
	return m.State().isMissing(diff.LookOf(request, reply))
}
