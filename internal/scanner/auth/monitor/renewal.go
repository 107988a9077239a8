package monitor

import (
	"context"
	"errors"
	"net/http"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const (
	// loginAttempts keeps one dropped connection from costing the scan.
	loginAttempts = 2
	// A site may end any number of sessions, but not one for every few requests.
	freeLogins       = 25
	requestsPerLogin = 5
)

// renew replaces the session, or marks it lost. The caller holds renewing. Its error is an interruption.
func (k *Keeper) renew(ctx context.Context) error {
	if k.State().Logins >= freeLogins+k.gate.Requests()/requestsPerLogin {
		k.giveUp("The site ended each new session almost at once. Put whatever ends it in scope.exclude.")
		return nil
	}
	var login Login
	for attempt := 1; ; attempt++ {
		var err error
		if login, err = k.logIn(ctx, k.gate.Session().Granted()); err == nil {
			break
		}
		if stop := gate.Interruption(ctx, err); stop != nil {
			return stop
		}
		if rejected, ok := errors.AsType[*RejectedError](err); ok {
			k.giveUp(rejected.Reason)
			return nil
		}
		if attempt == loginAttempts {
			k.giveUp("The login could not be finished: " + gate.Explain(err).Error() + ". Check its address, and scan again when it answers.")
			return nil
		}
	}
	k.gate.Session().Load(login.Session)
	k.lastLogin = login.Session
	k.history.begin()
	return k.verify(ctx, login)
}

// verify counts a login only if nothing shows that it failed.
func (k *Keeper) verify(ctx context.Context, login Login) error {
	if k.State().Logins == 0 {
		if err := k.findCheckPage(ctx, login.Landing); err != nil {
			return err
		}
		if state := k.State(); login.FailureHint != "" && (state.CheckURL == "" || state.AnonymousBody != 0) {
			k.giveUp(login.FailureHint)
			return nil
		}
	} else if k.checkSession(ctx) == ended {
		k.giveUp("A new login did not bring the session back. Check that the account is not locked, and that its password was not changed.")
		return nil
	}
	k.watch.update(func(s *State) {
		if s.Logins++; s.Logins == 1 {
			s.Landing = login.Landing
		}
	})
	return nil
}

// findCheckPage tries the two likeliest pages before the crawl tries the rest.
func (k *Keeper) findCheckPage(ctx context.Context, landing string) error {
	for _, address := range []string{landing, k.start} {
		req := endpoint.Request{Method: http.MethodGet, URL: address}
		if k.State().CheckURL != "" || k.gate.Refusal(req) != nil {
			continue
		}
		resp, err := k.gate.Send(ctx, req)
		if err == nil && k.watch.takeComparison(req, resp) {
			k.watch.compare(ctx, req, resp)
		}
		if stop := gate.Interruption(ctx, err); stop != nil {
			return stop
		}
	}
	return nil
}

func (k *Keeper) giveUp(reason string) {
	reason = k.gate.Redactor().Text(reason)
	k.watch.update(func(s *State) { s.Lost, s.Rejection = true, reason })
}
