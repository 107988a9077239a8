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
	// maxFutile bounds the logins tried on a site whose pages give no check page.
	maxFutile = 3
)

// symptom is a way in which one action was answered that may mean a lost session.
type symptom struct {
	action        uint64
	indicators    Indicators
	anonymousBody bool
}

// symptomOf gives nil for a reply that shows no sign of a lost session.
func symptomOf(state State, req endpoint.Request, resp *endpoint.Response, err error) *symptom {
	if errors.Is(err, gate.ErrNoToken) {
		return &symptom{action: gate.Action(req)}
	} else if err != nil {
		return nil
	}
	indicators := indicatorsOf(resp)
	suspicious := DemandsLogin(req.URL, resp)
	if state.CheckURL != "" {
		asAnonymous := (!succeeded(indicators.Status) && indicators.Status == state.AnonymousStatus) || state.isAnonymousBody(resp) ||
			(indicators.Error && state.AnonymousError)
		lacksLogout := state.LoggedIn.Logout && succeeded(indicators.Status) && resp.IsHTML() && !indicators.Logout
		suspicious = suspicious || asAnonymous || lacksLogout || indicators.Form || resp.IsRedirect() || session.EndsSession(resp.Header)
	}
	if !suspicious {
		return nil
	}
	return &symptom{gate.Action(req), indicators, state.isAnonymousBody(resp)}
}

// investigate gives the reply that req gets with a session that holds. before is the state in which it was sent.
func (k *Keeper) investigate(ctx context.Context, before State, req endpoint.Request, resp *endpoint.Response,
	err error) (*endpoint.Response, error) {
	sameSession := func() bool { return k.State().Logins == before.Logins }
	if before.CheckURL != "" {
		// A renewal loads its session before it counts the login, and that session must not vouch for the earlier one.
		k.renewing.RLock()
		health := ended
		if sameSession() {
			health = k.checkSession(ctx)
		}
		k.renewing.RUnlock()
		if health == alive {
			k.history.markHarmless(*symptomOf(before, req, resp, err))
		}
		if health != ended {
			return resp, err
		}
	}
	k.renewing.Lock()
	defer k.renewing.Unlock()
	switch {
	case k.State().Lost:
		return resp, err
	case !sameSession():
	case before.CheckURL == "":
		return k.tryNewSession(ctx, before, req, resp, err)
	case k.checkSession(ctx) != ended:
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

// tryNewSession stands in for a check page: a refusal that a new login cures was a lost session.
func (k *Keeper) tryNewSession(ctx context.Context, before State, req endpoint.Request, resp *endpoint.Response,
	err error) (*endpoint.Response, error) {
	if k.futile >= maxFutile || k.history.age() <= youngSession {
		return resp, err
	}
	if stop := k.renew(ctx); stop != nil {
		return nil, stop
	}
	resp, err = k.gate.Send(ctx, req)
	if still := symptomOf(before, req, resp, err); still != nil {
		k.futile++
		k.history.markHarmless(*still)
	} else if err == nil {
		k.watch.update(func(s *State) { s.Noticed = true })
	}
	return resp, err
}

// recover replaces a session that has ended, and finds any request that ended it. The caller holds renewing.
func (k *Keeper) recover(ctx context.Context) error {
	suspects := k.history.endSession()
	if culprit := k.evidentLogout(ctx, suspects); culprit != nil {
		k.gate.NoteLogout(culprit.req)
		_ = k.gate.Decline(culprit.req) // So that coverage lists it.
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

// evidentLogout finds a reply that shows a logout, by taking the cookie away or by
// leading to the front page, where the site does neither for a session that has expired.
func (k *Keeper) evidentLogout(ctx context.Context, suspects []sent) *sent {
	if !slices.ContainsFunc(suspects, func(s sent) bool { return s.tookCookie || s.ledHome }) {
		return nil
	}
	stale := k.gate.NewSession(nil)
	stale.Load(k.lastLogin)
	expired, err := k.gate.As(stale).Send(ctx, endpoint.Request{Method: http.MethodGet, URL: k.State().CheckURL})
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
// A suspect is followed by a request for the check page whatever its reply. The caller holds renewing.
func (k *Keeper) repeat(ctx context.Context, req endpoint.Request, suspect bool) (*endpoint.Response, error) {
	for {
		resp, err := k.gate.Send(ctx, req)
		symptom := symptomOf(k.State(), req, resp, err)
		k.history.note(req, resp, symptom != nil)
		young := k.history.age() <= youngSession
		if (symptom == nil && !suspect) || k.checkSession(ctx) != ended {
			return resp, err
		}
		k.history.endSession()
		if young && !req.Probe {
			k.gate.NoteLogout(req)
			_ = k.gate.Decline(req) // So that coverage lists it.
		}
		if stop := k.renew(ctx); stop != nil {
			return nil, stop
		}
		if young || k.State().Lost {
			return resp, err
		}
	}
}
