package discover

import (
	"context"
	"net/http"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/password"
)

// screen screens an input, and gives the sender for its further probes.
//
// The other fields of a form with a password are tested in full where that can lock nobody out: in a sign-up, in a login that
// reads them without a password, and in one that reads them with a made-up account if no user of the scan depends on logging in.
func screen(ctx context.Context, env check.Env, t endpoint.Template, in endpoint.Input) (*check.Screening, *controlledSender, error) {
	run := func(t endpoint.Template) (*check.Screening, *controlledSender, error) {
		controlled, sender := env, &controlledSender{next: env.Sender, gate: env.User.Gate}
		controlled.Sender = sender
		s, err := check.Screen(ctx, controlled, t, in)
		sender.screened = true
		return s, sender, err
	}
	if in.IsCommonHeader() && t.Value(in) == "" && len(t.Together) == 0 {
		s, sender, err := run(t)
		if err != nil || !s.ValueMatters || s.Marked.Status >= http.StatusBadRequest {
			return s, sender, err
		}
		// It may matter only that the header is there, and its absence is then no baseline for a probe.
		return run(t.Set(in, env.Marker))
	}
	if len(t.Accounts) == 0 || slices.Contains(t.Accounts, in) || slices.Contains(t.Passwords, in) || password.MayHold(in.Name) {
		return run(t)
	}
	inFull := t
	inFull.SignIn = false
	if t.Control.Registers {
		return run(inFull)
	}
	if len(t.Passwords) != 1 {
		return run(t)
	}
	if s, sender, err := run(inFull.Set(t.Passwords[0], "")); err != nil || !s.Inert() {
		return s, sender, err
	}
	s, sender, err := run(t)
	if err == nil && !s.Inert() && !slices.ContainsFunc(env.Users, logsIn) {
		s.Claim.Template = inFull
	}
	return s, sender, err
}

// logsIn reports whether a limit on the failed logins from one address could keep a user out.
func logsIn(u check.User) bool {
	return u.Authentication != nil && u.Authentication.Type != spec.AuthCookie && u.Authentication.Type != spec.AuthBearer
}
