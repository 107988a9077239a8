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

// Entry is what a login gave.
type Entry struct {
	Session session.Saved
	// Landing is the page on which it ended, or "".
	Landing string
	// Doubt says why the login seems to have failed, unless a page shows that it worked.
	Doubt string
}

// Enter logs in with a new session. The previous grant may hold a refresh token.
// After a *RejectedError it is not called again.
type Enter func(ctx context.Context, previous session.Grant) (Entry, error)

// RejectedError says that a login did not work, and that another try could lock the account.
type RejectedError struct {
	// Reason is safe to show, and ends with the remedy.
	Reason string
}

func (e *RejectedError) Error() string { return e.Reason }

// Keeper is the Sender of one logged-in user, and is safe for concurrent use.
//
// With given credentials it only watches them. With a way to log in, it asks
// the witness after each reply that may mean a lost session, logs in once for
// all callers, and sends their requests again.
type Keeper struct {
	watch *Watch
	gate  *gate.Gate
	// guest takes the requests to the login form, which could replace the user's session.
	guest *gate.Gate
	enter Enter
	start string

	// turn is held for writing while the session is being replaced.
	turn sync.RWMutex
	// entered is the session as its login left it. It and futile belong to the holder of turn.
	entered session.Saved
	// futile counts the logins that were tried without a witness, and changed nothing.
	futile int

	history history
}

// NewKeeper continues from state. enter is nil for given credentials, and start
// is the scan's start URL.
func NewKeeper(g *gate.Gate, enter Enter, start string, state State) *Keeper {
	return &Keeper{
		watch: NewWatch(g, state), gate: g, guest: g.As(g.NewSession(nil)), enter: enter, start: start,
		entered: g.Session().Save(), history: newHistory(),
	}
}

// State returns what is known so far.
func (k *Keeper) State() State { return k.watch.State() }

// Send implements gate.Sender. Its error may also be a *RejectedError, if no login ever worked.
func (k *Keeper) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	switch {
	case k.enter == nil || req.Anonymous:
		return k.watch.Send(ctx, req)
	case loginAddress.MatchString(pathOf(req.Plain().URL)) && gate.SignsIn(req):
		return k.guest.Send(ctx, req)
	}
	if err := k.Ready(ctx); err != nil {
		return nil, err
	}
	k.turn.RLock()
	state := k.State()
	resp, err := k.gate.Send(ctx, req)
	doubt := doubtOf(state, req, resp, err)
	overdue := k.history.note(req, resp, doubt != nil)
	k.turn.RUnlock()

	switch {
	case state.Lost:
	case doubt != nil && !k.history.isHarmless(*doubt):
		resp, err = k.lookInto(ctx, state, req, resp, err)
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
		k.turn.Lock()
		defer k.turn.Unlock()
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
	return k.enter != nil && !state.Lost && (state.Logins == 0 || (!renewAt.IsZero() && time.Now().After(renewAt)))
}

// Recheck asks the witness, and reports whether the session had to be replaced.
func (k *Keeper) Recheck(ctx context.Context) (renewed bool) {
	if k.enter == nil {
		k.watch.Recheck(ctx)
		return false
	}
	before := k.State()
	if before.Lost || k.ask(ctx) != ended {
		return false
	}
	k.turn.Lock()
	defer k.turn.Unlock()
	if k.State().Logins == before.Logins && k.ask(ctx) == ended {
		_ = k.recover(ctx) // An interruption shows in the caller's next request.
	}
	return k.State().Logins > before.Logins
}

// Period numbers the time since the session was last known to hold.
func (k *Keeper) Period() int { return k.history.period() }

// Lapsed reports whether the session was lost in any of these periods.
func (k *Keeper) Lapsed(first, last int) bool { return k.history.lapsed(first, last) }

// health is what the witness says of the session.
type health int

const (
	unknown health = iota
	holds
	ended
)

func (k *Keeper) ask(ctx context.Context) health {
	state := k.State()
	if state.Witness == "" {
		return unknown
	}
	asked := k.history.asking()
	resp, err := k.gate.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: state.Witness})
	switch {
	case err != nil || resp.Status >= http.StatusInternalServerError:
		return unknown
	case state.showsStranger(resp):
		return ended
	default:
		k.history.confirm(asked)
		return holds
	}
}
