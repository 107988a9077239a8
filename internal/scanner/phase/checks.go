package phase

import (
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
)

// DryRunReason says why a dry run leaves something out.
const DryRunReason = "A dry run probes nothing: scan without dry_run."

// LeftOut says why the scan's choice of checks lacks one, or is "".
func (t *Target) LeftOut(checkID string) string {
	switch chosen := t.Config.Checks; {
	case chosen.Has(checkID):
		return ""
	case chosen.Excludes(checkID):
		return "It was left out by checks.exclude (--skip-checks)."
	default:
		return "It was left out by checks.include (--checks)."
	}
}

// UnmetNeed says why a check cannot run in this scan, or is "".
func (t *Target) UnmetNeed(c check.Check) string {
	logins := len(t.Config.Identities)
	if t.Config.Authentication != nil {
		logins++
	}
	switch needs := c.Needs; {
	case t.LeftOut(c.ID) != "":
		return t.LeftOut(c.ID)
	case t.Config.DryRun:
		return DryRunReason
	case c.Service != nil && !t.TriesPorts():
		return "It tests a host's services: scan with type network or full."
	case c.Service == nil && t.Config.Type == spec.Network:
		return "A scan of type network tests no web application: use type web or full."
	case needs.SecondUser && logins < 2:
		return "It compares users: supply authentication and identities."
	case needs.OwnSession && !t.Users[0].LogsIn:
		return "It must log in by itself: supply authentication of type form, json, oauth2 or browser."
	case needs.Login && t.Config.Authentication == nil:
		return "It needs a logged-in user: supply authentication."
	case needs.WritesAll && t.Config.Writes != spec.WritesAll && len(t.Config.AllowWrites) == 0:
		return "It changes a test user and puts the change back: set writes to all, or name the route in allow_writes."
	case needs.Browser && t.Users[0].Browser == nil:
		return "It needs a browser: install Chromium or set ASSAY_BROWSER."
	case needs.Callback && t.Callback == nil:
		return "It needs an address of this service that the target can reach: run assay serve with --callback-url."
	default:
		return ""
	}
}

// CheckEnv gives what a check may use when it works as u. It takes no lock.
func (t *Target) CheckEnv(u *User) check.Env {
	env := check.Env{
		Sender: u.Sender, User: u.forChecks(), Network: t.Gate, Browser: t.Users[0].Browser, Callback: t.Callback,
		Target: t.Config.Target, Writes: t.Config.Writes, TestData: t.Plan.TestData, Mode: t.Config.Mode, Marker: t.Marker,
		Records: t.Records, Components: t.Components,
	}
	if kept, ok := env.Browser.(loggedInBrowser); ok {
		// A check may bring a gate of its own, and a job that is repeated would mislead it.
		env.Browser = kept.Port
	}
	for _, other := range t.Users {
		env.Users = append(env.Users, other.forChecks())
	}
	return env
}

func (u *User) forChecks() check.User {
	shown := check.User{Name: u.Name, Role: u.Role, Sender: u.Sender, Gate: u.Gate, Authentication: u.Auth}
	if state := u.LoginState(); state.AnonymousBody == 0 {
		shown.LoginCheck = monitor.SessionCheck{URL: state.CheckURL, LoggedIn: state.LoggedIn}
	}
	return shown
}

// IsExclusive reports whether no other work may overlap the check's.
func IsExclusive(c check.Check) bool {
	return slices.ContainsFunc(c.Kinds, func(k check.Kind) bool { return k.Exclusive })
}
