package gate

import (
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/health"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/instructions"
	"assay/internal/scanner/redact"
)

// Dial opens a connection, and refuses addresses that may not be reached with
// a *netguard.RefusedError.
type Dial = func(ctx context.Context, network, address string) (net.Conn, error)

// Options are what a gate needs besides the scan's configuration.
type Options struct {
	Dial Dial
	// DialAssets reaches public addresses only. Without it, Asset refuses everything.
	DialAssets Dial
	// Reach is what Dial permits, as data for a Lease.
	Reach   netguard.Permits
	Version string
	// ReplyTimeout bounds the wait for a reply's header. Its body gets half as
	// long again. The default is ten seconds.
	ReplyTimeout time.Duration
	// Patience is how long an outage is waited out. With none the target's health is not watched.
	Patience time.Duration
}

// Gate is the Sender of one user of one scan. It is safe for concurrent use.
type Gate struct {
	*shared
	session *session.Session
	// login is set in a view from ForLogin.
	login *loginRights
	// tokenLock is write-locked while a form's token must stay valid, or the login's cookie.
	tokenLock sync.RWMutex
	// wizards belongs to the holder of that write lock.
	wizards  map[uint64]*wizardState
	tokens   tokenCache
	renewals renewals
	// administrator is set in a view from AsAdministrator.
	administrator bool
	// fetchedTokenCookie is set once the start page was read for an anti-forgery cookie.
	fetchedTokenCookie atomic.Bool
}

// shared is what holds for all users of a scan.
type shared struct {
	cfg   spec.Scan
	reach netguard.Permits
	scope *scope.Scope
	start *url.URL
	// keyParameters are those of the users whose key goes in the query.
	keyParameters []string
	policy        policy
	judgements    judgements
	redactor      *redact.Redactor
	pace          *pacer
	window        *window
	wire          *wire
	dedicated     dedicatedWires
	// providerWire leads to login origins that are out of scope.
	providerWire *wire
	// assetWire is nil when other origins cannot be reached.
	assetWire *wire
	// monitors are by origin.
	monitors map[string]*health.Monitor
	// cookieBytesTaken is the length of a Cookie header that the start page did not refuse.
	cookieBytesTaken atomic.Int64

	// writesBegun and writesDone count the requests that may add a record.
	writesBegun, writesDone atomic.Int64
	writeOrder              writeOrder
	// storing is held from the storing of a value until the page that uses it has been read.
	storing sync.Mutex
	// opening is held while an editor is opened, so that one that acts is opened once and not by every worker.
	opening sync.Mutex

	mu       sync.Mutex
	caps     Caps
	openings openings
	limit    int
	// lent counts the requests that unsettled leases hold.
	lent     int
	activity Activity
}

// New builds the gate of a scan. The exclusions in its instructions hold from
// the first request; if one was not understood, writes are held back.
func New(cfg spec.Scan, opts Options) (*Gate, error) {
	if cfg.Limits.RequestsPerSecond <= 0 || cfg.Limits.MaxRequests <= 0 {
		return nil, errors.New("gate: the request rate and the request budget must be set")
	}
	given, plan := cfg, instructions.Read(cfg.Instructions)
	cfg.Scope.Exclude = slices.Concat(cfg.Scope.Exclude, plan.Exclusions)
	inScope, err := scope.New(cfg.Target, cfg.Scope)
	if err == nil {
		inScope, err = inScope.Within(plan.Only)
	}
	if err != nil {
		return nil, err
	}
	keyParameters := session.KeyParameters(cfg)
	start, err := parseTarget(endpoint.WithoutParameters(cfg.Target, keyParameters))
	if err != nil {
		return nil, err
	}
	w, err := newWire(cfg, opts)
	if err != nil {
		return nil, err
	}
	scopeWire, err := w.withClientCertificate()
	if err != nil {
		return nil, err
	}
	writePolicy, err := newPolicy(cfg, len(plan.NotUnderstood) > 0)
	if err != nil {
		return nil, err
	}
	redactor := redact.New(plan.Secrets()...)
	identity := session.New(cfg, redactor)
	observeGiven(redactor, cfg)
	g := &Gate{session: identity, shared: &shared{
		cfg: given, reach: opts.Reach, scope: inScope, start: start, keyParameters: keyParameters,
		policy: writePolicy, caps: Caps{MaxRecordsPerForm, MaxRecords},
		redactor: redactor, wire: scopeWire, providerWire: w, assetWire: w.forAssets(opts.DialAssets),
		pace: newPacer(cfg.Limits.RequestsPerSecond), window: newWindow(), limit: cfg.Limits.MaxRequests,
	}}
	g.watchHealth(opts.Patience)
	return g, nil
}

// As gives the gate of another user, with the same scope, pace, budget and activity.
func (g *Gate) As(user *session.Session) *Gate { return &Gate{shared: g.shared, session: user} }

// AsAdministrator is As for a user whose everyday forms act on everyone's data. By default it adds nothing.
func (g *Gate) AsAdministrator(user *session.Session) *Gate {
	return &Gate{shared: g.shared, session: user, administrator: true}
}

// NewSession makes the session of a user, or of an anonymous visitor if auth is nil.
func (g *Gate) NewSession(auth *spec.Authentication) *session.Session {
	return session.New(spec.Scan{Target: g.cfg.Target, Headers: g.cfg.Headers, Authentication: auth}, g.redactor)
}

// Scope is the scan's scope, with the exclusions from its instructions.
func (g *Gate) Scope() *scope.Scope { return g.scope }

// Session is the user whose gate this is.
func (g *Gate) Session() *session.Session { return g.session }

// Redactor knows every secret that has passed the gate.
func (g *Gate) Redactor() *redact.Redactor { return g.redactor }

// SharePace gives this gate 1/scans of its rate from now on.
func (g *Gate) SharePace(scans int) { g.pace.share(scans) }

// Rate is the number of requests a second that may be sent at present.
func (g *Gate) Rate() float64 { return g.pace.rate() }

// Latency is the time that recent replies took, or 0 before the first.
func (g *Gate) Latency() time.Duration { return g.pace.latency() }

// Window is the number of probes that may be in flight at present.
func (g *Gate) Window() int { return g.window.size() }

// LimitRequests sets the count at which Send returns ErrBudgetSpent.
func (g *Gate) LimitRequests(limit int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.limit = limit
}

// Close drops idle connections.
func (g *Gate) Close() {
	g.wire.transport.CloseIdleConnections()
	g.providerWire.transport.CloseIdleConnections()
	g.dedicated.close()
	if g.assetWire != nil {
		g.assetWire.transport.CloseIdleConnections()
	}
}

// Decision is what the gate would do with a request.
type Decision struct {
	// Judgement is zero for a request that is out of scope.
	Judgement
	// Refusal is nil for a request that would be sent.
	Refusal *RefusedError
	// Capped is set when it, or a step that is repeated for it, creates a record and counts against the caps.
	Capped bool
}

// Decide applies scope and the write policy to req. It sends and records nothing.
func (g *Gate) Decide(req endpoint.Request) Decision {
	a, refusal := g.admit(req)
	capped := a.Effect == outcome.Create && !a.lifted || req.Wizard != nil && req.Wizard.OneTime && g.anyCapped(req.Wizard.Steps)
	return Decision{a.Judgement, refusal, refusal == nil && capped}
}

// Capped is the Decision's.
func (g *Gate) Capped(req endpoint.Request) bool { return g.Decide(req).Capped }

// Lifted reports whether req is sent whatever its effect, because of writes: all or allow_writes.
func (g *Gate) Lifted(req endpoint.Request) bool {
	a, refusal := g.admit(req)
	return refusal == nil && a.lifted
}

// Refusal says why scope or the write policy would refuse req, or returns nil.
// It sends and records nothing.
func (g *Gate) Refusal(req endpoint.Request) *RefusedError { return g.Decide(req).Refusal }

// Decline is Refusal for a request that was wanted: a refusal is recorded.
func (g *Gate) Decline(req endpoint.Request) *RefusedError {
	refusal := g.Refusal(req)
	if refusal != nil {
		g.RecordRefusal(req, refusal)
	}
	return refusal
}
