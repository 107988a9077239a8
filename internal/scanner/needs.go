package scanner

import (
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
)

const dryRunProbesNothing = "A dry run probes nothing: scan without dry_run."

// unmetNeed says why a check cannot run in this scan, or is "".
func (s *Scan) unmetNeed(c check.Check) string {
	members := len(s.cfg.Identities)
	if s.cfg.Authentication != nil {
		members++
	}
	switch needs := c.Needs; {
	case s.cfg.DryRun:
		return dryRunProbesNothing
	case c.Service != nil && !s.triesPorts():
		return "It tests a host's services: scan with type network or full."
	case c.Service == nil && s.cfg.Type == spec.Network:
		return "A scan of type network tests no web application: use type web or full."
	case needs.SecondUser && members < 2:
		return "It compares users: supply authentication and identities."
	case needs.OwnSession && !s.users[0].logsIn:
		return "It must log in by itself: supply authentication of type form, json, oauth2 or browser."
	case needs.Login && s.cfg.Authentication == nil:
		return "It needs a logged-in user: supply authentication."
	case needs.WritesAll && s.cfg.Writes != spec.WritesAll && len(s.cfg.AllowWrites) == 0:
		return "It changes a test user and puts the change back: set writes to all, or name the route in allow_writes."
	case needs.Browser && s.users[0].browser == nil:
		return "It needs a browser: install Chromium or set ASSAY_BROWSER."
	case needs.Callback && s.callback == nil:
		return "It needs an address of this service that the target can reach: run assay serve with --callback-url."
	default:
		return ""
	}
}

// checkEnv gives what a check may use when it works as u. It takes no lock.
func (s *Scan) checkEnv(u *user) check.Env {
	env := check.Env{
		Sender: u.sender, User: u.forChecks(), Network: s.gate, Browser: s.users[0].browser, Callback: s.callback,
		Target: s.cfg.Target, Writes: s.cfg.Writes, TestData: s.plan.TestData, Mode: s.cfg.Mode, Marker: s.marker,
	}
	if kept, ok := env.Browser.(keptBrowser); ok {
		// A check may bring a gate of its own, and a job that is repeated would mislead it.
		env.Browser = kept.Port
	}
	for _, other := range s.users {
		env.Users = append(env.Users, other.forChecks())
	}
	return env
}

func (u *user) forChecks() check.User {
	shown := check.User{Name: u.name, Role: u.role, Sender: u.sender, Gate: u.gate, Authentication: u.auth}
	if state := u.loginState(); state.StrangerBody == 0 {
		shown.Witness = monitor.Witness{URL: state.Witness, Member: state.Member}
	}
	return shown
}

// survey may be read without the lock during discovery, when none of it changes.
func (s *Scan) survey() *check.Survey {
	return &check.Survey{Routes: s.state.Routes, Seen: s.state.Sightings, Notes: s.state.Notes, Services: s.state.Services}
}
