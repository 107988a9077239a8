package monitor

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

const (
	// A session that ends within youngSession requests was ended by one of them, and did not expire.
	youngSession = 5
	// maxFutile bounds the logins tried on a site whose pages give no witness.
	maxFutile = 3
)

// doubt is a way in which one action was answered that may mean a lost session.
type doubt struct {
	action        uint64
	look          Look
	strangersBody bool
}

// doubtOf gives nil for a reply that shows no sign of a lost session.
func doubtOf(state State, req endpoint.Request, resp *endpoint.Response, err error) *doubt {
	if errors.Is(err, gate.ErrNoToken) {
		return &doubt{action: gate.Action(req)}
	} else if err != nil {
		return nil
	}
	look := lookOf(resp)
	doubtful := Demanded(req.URL, resp)
	if state.Witness != "" {
		asStranger := (!succeeded(look.Status) && look.Status == state.StrangerStatus) || state.isStrangersBody(resp)
		lacksLogout := state.Member.Logout && succeeded(look.Status) && resp.IsHTML() && !look.Logout
		doubtful = doubtful || asStranger || lacksLogout || look.Form || resp.IsRedirect() || session.EndsSession(resp.Header)
	}
	if !doubtful {
		return nil
	}
	return &doubt{gate.Action(req), look, state.isStrangersBody(resp)}
}

// lookInto gives the reply that req gets with a session that holds. before is the state in which it was sent.
func (k *Keeper) lookInto(ctx context.Context, before State, req endpoint.Request, resp *endpoint.Response, err error) (*endpoint.Response, error) {
	sameSession := func() bool { return k.State().Logins == before.Logins }
	if before.Witness != "" {
		if health := k.ask(ctx); health != ended && sameSession() {
			if health == holds {
				k.history.excuse(*doubtOf(before, req, resp, err))
			}
			return resp, err
		}
	}
	k.turn.Lock()
	defer k.turn.Unlock()
	switch {
	case k.State().Lost:
		return resp, err
	case !sameSession():
	case before.Witness == "":
		return k.tryNewSession(ctx, before, req, resp, err)
	case k.ask(ctx) != ended:
		return resp, err
	default:
		if stop := k.recover(ctx); stop != nil {
			return nil, stop
		}
	}
	if k.State().Lost {
		return resp, err
	}
	return k.repeat(ctx, req, false)
}

// tryNewSession stands in for a witness: a refusal that a new login cures was a lost session.
func (k *Keeper) tryNewSession(ctx context.Context, before State, req endpoint.Request, resp *endpoint.Response, err error) (*endpoint.Response, error) {
	if k.futile >= maxFutile || k.history.age() <= youngSession {
		return resp, err
	}
	if stop := k.renew(ctx); stop != nil {
		return nil, stop
	}
	resp, err = k.gate.Send(ctx, req)
	if still := doubtOf(before, req, resp, err); still != nil {
		k.futile++
		k.history.excuse(*still)
	} else if err == nil {
		k.watch.update(func(s *State) { s.Noticed = true })
	}
	return resp, err
}

// recover replaces a session that has ended, and finds any request that ended it. The caller holds turn.
func (k *Keeper) recover(ctx context.Context) error {
	suspects := k.history.lapse()
	if culprit := k.evident(ctx, suspects); culprit != nil {
		k.gate.NoteLogout(culprit.req)
		_ = k.gate.Decline(culprit.req) // For the ledger.
		suspects = nil
	}
	if err := k.renew(ctx); err != nil {
		return err
	}
	for _, suspect := range suspects {
		if suspect.req.Method != http.MethodGet || k.State().Lost {
			continue
		}
		_, err := k.repeat(ctx, suspect.req, true)
		if stop := gate.Interruption(ctx, err); stop != nil {
			return stop
		}
		if k.gate.Refusal(suspect.req) != nil {
			break
		}
	}
	return nil
}

// evident finds a reply that said goodbye, by taking the cookie away or by
// leading to the front page, where the site does neither for a session that has expired.
func (k *Keeper) evident(ctx context.Context, suspects []sent) *sent {
	if !slices.ContainsFunc(suspects, func(s sent) bool { return s.tookCookie || s.ledHome }) {
		return nil
	}
	stale := k.gate.NewSession(nil)
	stale.Load(k.entered)
	expired, err := k.gate.As(stale).Send(ctx, endpoint.Request{Method: http.MethodGet, URL: k.State().Witness})
	if err != nil {
		return nil
	}
	for _, s := range suspects {
		if (s.tookCookie && !session.EndsSession(expired.Header)) || (s.ledHome && expired.IsRedirect() && !leadsHome(expired)) {
			return &s
		}
	}
	return nil
}

// repeat sends req alone, so that a session which ends now was ended by it or has expired.
// A suspect is followed by a question to the witness whatever its reply. The caller holds turn.
func (k *Keeper) repeat(ctx context.Context, req endpoint.Request, suspect bool) (*endpoint.Response, error) {
	for {
		resp, err := k.gate.Send(ctx, req)
		doubt := doubtOf(k.State(), req, resp, err)
		k.history.note(req, resp, doubt != nil)
		young := k.history.age() <= youngSession
		if (doubt == nil && !suspect) || k.ask(ctx) != ended {
			return resp, err
		}
		k.history.lapse()
		if young && !req.Probe {
			k.gate.NoteLogout(req)
			_ = k.gate.Decline(req) // For the ledger.
		}
		if stop := k.renew(ctx); stop != nil {
			return nil, stop
		}
		if young || k.State().Lost {
			return resp, err
		}
	}
}
