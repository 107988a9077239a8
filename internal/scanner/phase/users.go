package phase

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/records"
)

// User is an identity as which a scan visits its target.
type User struct {
	Name string
	Role spec.Role
	Gate *gate.Gate
	// Keeper is nil for an anonymous user. Sender leads through it, if there is one, to the gate.
	Keeper *monitor.Keeper
	Sender gate.Sender
	Auth   *spec.Authentication
	// LogsIn is set when Keeper can get a session by itself.
	LogsIn bool
	// Browser is nil when there is none.
	Browser browser.Port
	// Guest marks the anonymous user who is added to see what logged-in users are not shown, such as the login form.
	Guest bool
}

// Users begins with the scan's own.
type Users []*User

// SavedUser is what a checkpoint keeps of a user.
type SavedUser struct {
	Session session.Saved `json:"session"`
	Login   monitor.State `json:"login"`
}

// AddUsers sets up the users of t.Config, from what was saved of the scan's own and of the others by name.
func (t *Target) AddUsers(port browser.Port, own SavedUser, others map[string]SavedUser) {
	add := func(name string, role spec.Role, g *gate.Gate, auth *spec.Authentication, saved SavedUser) *User {
		g.Session().Load(saved.Session)
		u := &User{Name: name, Role: role, Gate: g, Sender: g, Auth: auth, Browser: port}
		if auth != nil {
			u.Keeper = monitor.NewKeeper(g, signin.New(g, *auth, t.Config.Target, port), t.Config.Target, saved.Login)
			u.Sender, u.LogsIn = u.Keeper, auth.Type.LogsIn()
		}
		if u.LogsIn && port != nil {
			u.Browser = loggedInBrowser{port, u.Keeper}
		}
		u.Sender = t.Tracked(u, u.Sender)
		t.Users = append(t.Users, u)
		return u
	}
	primary := add(spec.Primary, spec.RoleUser, t.Gate, t.Config.Authentication, own)
	for _, id := range t.Config.Identities {
		as := t.Gate.As
		if !id.Role.IsOrdinary() {
			as = t.Gate.AsAdministrator
		}
		add(id.Name, id.Role, as(t.Gate.NewSession(&id.Authentication)), &id.Authentication, others[id.Name])
	}
	if t.Config.Authentication == nil {
		primary.Name = spec.Anonymous
	} else if primary.LogsIn || len(t.Users) > 1 {
		guest := add(spec.Anonymous, "", t.Gate.As(t.Gate.NewSession(nil)), nil, others[spec.Anonymous])
		guest.Guest, guest.Browser = true, nil
	}
}

// Tracked gives a sender whose additions the scan keeps track of.
func (t *Target) Tracked(u *User, sender gate.Sender) gate.Sender {
	return t.Records.Watch(records.User{Name: u.Name, Gate: u.Gate, Sender: sender})
}

// Untracked gives the user for looking at the scan's records, and removing them.
func (u *User) Untracked() records.User {
	return records.User{Name: u.Name, Gate: u.Gate, Sender: u.ReplaySender()}
}

// Named finds the user of a template's As, or gives nil. In a scan with no
// anonymous user, its own may ask for what an anonymous one found.
func (users Users) Named(name string) *User {
	if i := slices.IndexFunc(users, func(u *User) bool { return u.Name == name }); i >= 0 {
		return users[i]
	}
	if name == "" || name == spec.Anonymous {
		return users[0]
	}
	return nil
}

// Of is Named for the templates of this scan, whose users are known.
func (users Users) Of(name string) *User { return cmp.Or(users.Named(name), users[0]) }

// Source says where the user's credentials were given.
func (u *User) Source() string {
	if u.Name == spec.Primary {
		return "in authentication"
	}
	return fmt.Sprintf("of the identity %q", u.Name)
}

// LoginState is zero for an anonymous user.
func (u *User) LoginState() monitor.State {
	if u.Keeper == nil {
		return monitor.State{}
	}
	return u.Keeper.State()
}

// Period numbers the time since the user's session was last known to hold.
func (u *User) Period() int {
	if u.Keeper == nil {
		return 0
	}
	return u.Keeper.Period()
}

// Save gives what a checkpoint keeps of the user.
func (u *User) Save() SavedUser { return SavedUser{u.Gate.Session().Save(), u.LoginState()} }

// ReplaySender leaves out a keeper that can only watch, since a replay asks about the login itself.
func (u *User) ReplaySender() gate.Sender {
	if u.LogsIn {
		return u.Keeper
	}
	return u.Gate
}

// loginRecheckTimeout leaves time for a new login.
const loginRecheckTimeout = 10 * time.Second

// recheckLogins catches a lost session that no reply gave away, and reports whether one was renewed.
func (users Users) recheckLogins(ctx context.Context) (renewed bool) {
	// The replies are verified, since an outage's page may look like a logged-out one.
	ctx, cancel := context.WithTimeout(gate.WithRepeats(ctx, gate.RepeatReads), loginRecheckTimeout)
	defer cancel()
	for _, u := range users {
		if u.Keeper != nil && u.Keeper.Recheck(ctx) {
			renewed = true
		}
	}
	return renewed
}
