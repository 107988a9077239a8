package monitor

import (
	"context"
	"net/http"
	"sync"
	"time"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

// Login is what a login gave.
type Login struct {
	Session session.Saved
	// Landing is the page on which it ended, or "".
	Landing string
	// FailureHint says why the login seems to have failed, unless a page shows that it worked.
	FailureHint string
}

// LogIn logs in with a new session. The previous grant may hold a refresh token.
// After a *RejectedError it is not called again.
type LogIn func(ctx context.Context, previous session.Grant) (Login, error)

// RejectedError says that a login did not work, and that another try could lock the account.
type RejectedError struct {
	// Reason is safe to show, and ends with the remedy.
	Reason string
}

func (e *RejectedError) Error() string { return e.Reason }

// Keeper is the Sender of one logged-in user, and is safe for concurrent use.
//
// With given credentials it only watches them. With a way to log in, it asks
// for the check page after each reply that may mean a lost session, logs in once for
// all callers, and sends their requests again.
type Keeper struct {
	watch *Watch
	gate  *gate.Gate
	// loginGate takes the requests to the login form, which could replace the user's session.
	loginGate *gate.Gate
	logIn     LogIn
	start     string

	// renewing is write-locked while the session is being replaced.
	renewing sync.RWMutex
	// lastLogin is the session as its login left it. It and futile belong to the holder of renewing.
	lastLogin session.Saved
	// futile counts the logins that were tried without a check page, and changed nothing.
	futile int

	history history
}

// NewKeeper continues from state. logIn is nil for given credentials, and start
// is the scan's start URL.
func NewKeeper(g *gate.Gate, logIn LogIn, start string, state State) *Keeper {
	return &Keeper{
		watch: NewWatch(g, state), gate: g, loginGate: g.As(g.NewSession(nil)), logIn: logIn, start: start,
		lastLogin: g.Session().Save(), history: newHistory(),
	}
}

// State returns what is known so far.
func (k *Keeper) State() State { return k.watch.State() }

// Send implements gate.Sender. Its error may also be a *RejectedError, if no login ever worked.
func (k *Keeper) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	switch {
	case k.logIn == nil || req.Anonymous:
		return k.watch.Send(ctx, req)
	case loginAddress.MatchString(pathOf(req.Plain().URL)) && gate.SignsIn(req):
		return k.loginGate.Send(ctx, req)
	}
	if err := k.Ready(ctx); err != nil {
		return nil, err
	}
	k.renewing.RLock()
	state := k.State()
	resp, err := k.gate.Send(ctx, req)
	symptom := symptomOf(state, req, resp, err)
	overdue := k.history.note(req, resp, symptom != nil)
	k.renewing.RUnlock()

	switch {
	case state.Lost:
	case symptom != nil && !k.history.isHarmless(*symptom):
		resp, err = k.investigate(ctx, state, req, resp, err)
	case overdue:
		k.Recheck(ctx)
	}
	if err == nil && k.watch.takeComparison(req, resp) {
		k.watch.compare(ctx, req, resp)
	}
	return resp, err
}

// Ready logs in if that has not been done, or if the token is about to expire.
func (k *Keeper) Ready(ctx context.Context) error {
	if k.isDue() {
		k.renewing.Lock()
		defer k.renewing.Unlock()
		if k.isDue() {
			if err := k.renew(ctx); err != nil {
				return err
			}
		}
	}
	if state := k.State(); state.Logins == 0 && state.Rejection != "" {
		return &RejectedError{state.Rejection}
	}
	return nil
}

func (k *Keeper) isDue() bool {
	state, renewAt := k.State(), k.gate.Session().Granted().RenewAt
	return k.logIn != nil && !state.Lost && (state.Logins == 0 || (!renewAt.IsZero() && time.Now().After(renewAt)))
}

// Recheck asks for the check page, and reports whether the session had to be replaced.
func (k *Keeper) Recheck(ctx context.Context) (renewed bool) {
	if k.logIn == nil {
		k.watch.Recheck(ctx)
		return false
	}
	before := k.State()
	if before.Lost || k.checkSession(ctx) != ended {
		return false
	}
	k.renewing.Lock()
	defer k.renewing.Unlock()
	if k.State().Logins == before.Logins && k.checkSession(ctx) == ended {
		_ = k.recover(ctx) // An interruption shows in the caller's next request.
	}
	return k.State().Logins > before.Logins
}

// Period numbers the time since the session was last known to hold.
func (k *Keeper) Period() int { return k.history.period() }

// LostDuring reports whether the session was lost in any of these periods.
func (k *Keeper) LostDuring(first, last int) bool { return k.history.lostDuring(first, last) }

// health is what the check page says of the session.
type health int

const (
	unknown health = iota
	alive
	ended
)

func (k *Keeper) checkSession(ctx context.Context) health {
	state := k.State()
	if state.CheckURL == "" {
		return unknown
	}
	checked := k.history.beginCheck()
	resp, err := k.gate.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: state.CheckURL})
	switch {
	case err != nil || resp.Status >= http.StatusInternalServerError:
		return unknown
	case state.showsLoggedOut(resp):
		return ended
	default:
		k.history.confirm(checked)
		return alive
	}
}
