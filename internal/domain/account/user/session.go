package user

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const (
	// SessionLifetime ends a session however much it is used.
	SessionLifetime = 30 * 24 * time.Hour
	// IdleLifetime ends one that is not used.
	IdleLifetime = 3 * 24 * time.Hour
	// seenEvery is how often a session's use is written down.
	seenEvery = 15 * time.Minute

	maxSessions, maxNetworks, maxAgentBytes, maxOthers = 20, 8, 200, 10
)

var errNoSession = problem.New(problem.Unauthorized, "sign in")

// Client is where a sign-in comes from.
type Client struct {
	Network   string `json:"network"`
	UserAgent string `json:"user_agent"`
}

// Device is a session, as its user sees it listed.
type Device struct {
	Client
	ID         string    `json:"id"`
	ByProvider bool      `json:"by_provider,omitempty"`
	CreatedAt  time.Time `json:"created_at"`
	SeenAt     time.Time `json:"seen_at"`
}

type session struct {
	Device
	Digest string `json:"digest"`
	// PasswordEpoch is the account's, when the session began.
	PasswordEpoch int        `json:"password_epoch,omitempty"`
	Others        []Namesake `json:"others,omitempty"`
}

// Namesake is another account that the same address and password sign in to.
type Namesake struct {
	AccountID   string `json:"account_id"`
	AccountName string `json:"account_name"`
}

func (d Device) expired(now time.Time) bool {
	return now.Sub(d.CreatedAt) >= SessionLifetime || now.Sub(d.SeenAt) >= IdleLifetime
}

// Session is a user who is signed in.
type Session struct {
	ID      string
	User    User
	Account account.Account
	Others  []Namesake

	person person
}

// Caller is the user, for the service's operations.
func (s Session) Caller() account.Caller {
	return account.Caller{AccountID: s.Account.ID, Actor: s.User.Email, UserID: s.User.ID}
}

// HasPassword is false for someone who has only ever used single sign-on.
func (s Session) HasPassword() bool { return s.person.PasswordHash != "" }

// Devices lists the user's sessions, newest first.
func (s Session) Devices() []Device {
	var devices []Device
	for _, each := range slices.Backward(s.person.Sessions) {
		devices = append(devices, each.Device)
	}
	return devices
}

// begin adds a session, in place of the oldest if there are too many, and gives its secret.
func (p *person) begin(made session, now time.Time) string {
	secret, network := p.newToken(), ids.Digest(made.Network)
	made.UserAgent = strings.ToValidUTF8(made.UserAgent[:min(len(made.UserAgent), maxAgentBytes)], "")
	made.ID, made.Digest, made.CreatedAt, made.SeenAt = ids.New("ses"), ids.Digest(secret), now, now
	p.dropExpired(now)
	p.Sessions = last(maxSessions, append(p.Sessions, made))
	p.Networks = last(maxNetworks, append(slices.DeleteFunc(p.Networks, func(known string) bool { return known == network }), network))
	p.SignedInAt = &now
	p.SignIns++
	return secret
}

func (p *person) dropExpired(now time.Time) {
	p.Sessions = slices.DeleteFunc(p.Sessions, func(each session) bool { return each.expired(now) })
}

// dropEnded also drops a member's sessions by password, if single sign-on is required or has been since they began.
func (p *person) dropEnded(a account.Account, now time.Time) {
	p.dropExpired(now)
	p.Sessions = slices.DeleteFunc(p.Sessions, func(each session) bool {
		return !each.ByProvider && !p.IsOwner() && (a.RequiresSingleSignOn || each.PasswordEpoch < a.PasswordEpoch)
	})
}

// setRole keeps a promotion from bringing back the sessions that had ended.
func (p *person) setRole(a account.Account, role Role, now time.Time) {
	p.dropEnded(a, now)
	p.Role = role
}

func last[T any](n int, items []T) []T { return items[max(0, len(items)-n):] }

// Authenticate finds the session of a cookie's secret, by reading the user's row and the account's.
func (s Service) Authenticate(ctx context.Context, secret string) (Session, error) {
	record, err := s.holderOf(ctx, secret)
	if err != nil || !record.Exists() {
		return Session{}, problem.First(err, errNoSession)
	}
	p, digest := &record.Value, ids.Digest(secret)
	theirs, err := s.Accounts.Get(ctx, p.caller())
	if err != nil {
		return Session{}, err
	}
	p.dropEnded(theirs, s.Now())
	at := slices.IndexFunc(p.Sessions, func(each session) bool { return each.Digest == digest })
	if at < 0 {
		return Session{}, errNoSession
	}
	current := &p.Sessions[at]
	if s.Now().Sub(current.SeenAt) >= seenEvery {
		current.SeenAt = s.Now()
		// After a conflict, the next request writes it.
		if err := s.Table.Write(ctx, record.Save()); err != nil && !errors.Is(err, table.ErrConflict) {
			return Session{}, err
		}
	}
	return Session{ID: current.ID, User: p.User, Account: theirs, Others: current.Others, person: *p}, nil
}

// EndSession ends one of the caller's own sessions. One that has ended already is no error.
func (s Service) EndSession(ctx context.Context, caller account.Caller, id string) error {
	return s.changeSelf(ctx, caller, func(p *person) ([]table.Op, error) {
		at := slices.IndexFunc(p.Sessions, func(each session) bool { return each.ID == id })
		if at < 0 {
			return nil, nil
		}
		p.Sessions = slices.Delete(p.Sessions, at, at+1)
		return caller.Did(s.Now(), account.UserSignedOut, p.ID, ""), caller.May(ctx, s.Table, account.UserSignedOut)
	})
}
