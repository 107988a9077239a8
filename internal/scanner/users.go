package scanner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/records"
)

// user is one of those as whom a scan visits its target.
type user struct {
	name string
	role spec.Role
	gate *gate.Gate
	// keeper is nil for a stranger. sender leads through the keeper, if there is one, to the gate.
	keeper *monitor.Keeper
	sender gate.Sender
	auth   *spec.Authentication
	// logsIn is set when the keeper can get a session by itself.
	logsIn bool
	// browser is nil when there is none.
	browser browser.Port
	// guest marks the stranger who is added to see what members are not shown, such as the login form.
	guest bool
}

func (s *Scan) newUsers(port browser.Port, saved checkpoint) []*user {
	newUser := func(name string, role spec.Role, g *gate.Gate, auth *spec.Authentication, saved savedUser) *user {
		g.Session().Load(saved.Session)
		u := &user{name: name, role: role, gate: g, sender: g, auth: auth, browser: port}
		if auth != nil {
			u.keeper = monitor.NewKeeper(g, signin.New(g, *auth, s.cfg.Target, port), s.cfg.Target, saved.Login)
			u.sender, u.logsIn = u.keeper, auth.Type.LogsIn()
		}
		if u.logsIn && port != nil {
			u.browser = keptBrowser{port, u.keeper}
		}
		u.sender = s.watched(u, u.sender)
		return u
	}
	own := savedUser{session.Saved{Cookies: saved.Cookies, Grant: saved.Grant}, saved.Login}
	users := []*user{newUser(spec.Primary, spec.RoleUser, s.gate, s.cfg.Authentication, own)}
	for _, id := range s.cfg.Identities {
		as := s.gate.As
		if id.Role == spec.RoleAdmin {
			as = s.gate.AsAdministrator
		}
		users = append(users, newUser(id.Name, id.Role, as(s.gate.NewSession(&id.Authentication)), &id.Authentication, saved.Others[id.Name]))
	}
	if s.cfg.Authentication == nil {
		users[0].name = spec.Anonymous
	} else if users[0].logsIn || len(users) > 1 {
		guest := newUser(spec.Anonymous, "", s.gate.As(s.gate.NewSession(nil)), nil, saved.Others[spec.Anonymous])
		guest.guest, guest.browser = true, nil
		users = append(users, guest)
	}
	return users
}

// watched gives a sender whose additions the scan keeps track of.
func (s *Scan) watched(u *user, sender gate.Sender) gate.Sender {
	return s.records.Watch(records.User{Name: u.name, Gate: u.gate, Sender: sender})
}

// unwatched gives the user for looking at the scan's records, and removing them.
func (u *user) unwatched() records.User {
	return records.User{Name: u.name, Gate: u.gate, Sender: u.replaySender()}
}

// userNamed finds the user of a template's As, or gives nil. What a stranger
// found can be asked by the scan's own user, if it has no stranger.
func (s *Scan) userNamed(name string) *user {
	if i := slices.IndexFunc(s.users, func(u *user) bool { return u.name == name }); i >= 0 {
		return s.users[i]
	}
	if name == "" || name == spec.Anonymous {
		return s.users[0]
	}
	return nil
}

// userOf is userNamed for the templates of this scan, whose users are known.
func (s *Scan) userOf(name string) *user {
	if u := s.userNamed(name); u != nil {
		return u
	}
	return s.users[0]
}

// source says where the user's credentials were given.
func (u *user) source() string {
	if u.name == spec.Primary {
		return "in authentication"
	}
	return fmt.Sprintf("of the identity %q", u.name)
}

func (u *user) loginState() monitor.State {
	if u.keeper == nil {
		return monitor.State{}
	}
	return u.keeper.State()
}

func (u *user) save() savedUser { return savedUser{u.gate.Session().Save(), u.loginState()} }

// replaySender leaves out a keeper that can only watch, since a replay asks about the login itself.
func (u *user) replaySender() gate.Sender {
	if u.logsIn {
		return u.keeper
	}
	return u.gate
}

func (s *Scan) identityCoverage() []outcome.IdentityCoverage {
	var identities []outcome.IdentityCoverage
	for _, u := range s.users {
		if u.keeper == nil {
			continue
		}
		state, status := u.loginState(), outcome.LoginUnconfirmed
		switch {
		case state.Rejection != "" && state.Logins == 0:
			status = outcome.LoginFailed
		case state.Lost:
			status = outcome.LoginLost
		case state.Worked():
			status = outcome.LoginConfirmed
		}
		identities = append(identities, outcome.IdentityCoverage{Name: u.name, Role: string(u.role), Login: status, Logins: state.Logins})
	}
	return identities
}

// loginRecheckTimeout leaves time for a new login.
const loginRecheckTimeout = 10 * time.Second

// recheckLogins catches a loss that no reply in the phase gave away, and reports whether it was mended.
func (s *Scan) recheckLogins(ctx context.Context) (renewed bool) {
	ctx, cancel := context.WithTimeout(ctx, loginRecheckTimeout)
	defer cancel()
	for _, u := range s.users {
		if u.keeper != nil && u.keeper.Recheck(ctx) {
			renewed = true
		}
	}
	return renewed
}
