// Package user keeps the people of an account, the ways they sign in, and their sessions.
package user

import (
	"context"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Role is what a user may do, by the table of powers.
type Role = account.Role

// The roles.
const (
	Owner  = account.Owner
	Member = account.Member
)

// Roles lists every role.
var Roles = []Role{Owner, Member}

// User is a person in one account.
type User struct {
	ID        string    `json:"id"`
	Email     string    `json:"email"`
	Role      Role      `json:"role"`
	CreatedAt time.Time `json:"created_at"`
	// SignedInAt is the latest sign-in, and nil for someone who is only invited.
	SignedInAt *time.Time `json:"signed_in_at,omitempty"`
}

// Version tells the user from what they were or will be, to one who manages them.
func (u User) Version() string { return account.VersionOf(u.Role) }

// IsOwner reports whether the user has that role.
func (u User) IsOwner() bool { return u.Role == Owner }

// person is a user with all that signs them in. It is one row, so that one write ends it all.
type person struct {
	User
	AccountID    string    `json:"account_id"`
	PasswordHash string    `json:"password_hash,omitempty"`
	Link         *link     `json:"link,omitempty"`
	Pin          *pin      `json:"pin,omitempty"`
	Sessions     []session `json:"sessions,omitempty"`
	// Networks are digests of where the user lately signed in from, newest last.
	Networks []string `json:"networks,omitempty"`
	SignIns  int      `json:"sign_ins,omitempty"`
}

type row = table.Record[person]

func (p person) caller() account.Caller {
	return account.Caller{AccountID: p.AccountID, Actor: p.Email, UserID: p.ID}
}

// Service is the operations on users.
type Service struct {
	platform.Ports
	Accounts account.Service
	// Egress are the special addresses at which an identity provider may be.
	Egress []netguard.Rule
	// PublicURL begins mailed links. Without it none is mailed.
	PublicURL string
}

const idPrefix, accountPrefix = "usr", "acct"

// load gives a row that does not exist for an id that names nobody.
func (s Service) load(ctx context.Context, accountID, id string) (row, error) {
	if !ids.Valid(accountPrefix, accountID) || !ids.Valid(idPrefix, id) {
		return row{}, nil
	}
	return table.LoadOrNew[person](ctx, s.Table, account.UserKey(accountID, id))
}

// newToken makes the secret of a link or a session. It begins with where its user's row is.
func (p person) newToken() string {
	return strings.TrimPrefix(p.AccountID, accountPrefix+"_") + strings.TrimPrefix(p.ID, idPrefix+"_") + ids.Secret()
}

// holderOf loads the user whom a token claims to be for.
func (s Service) holderOf(ctx context.Context, token string) (row, error) {
	if len(token) <= 2*ids.Length {
		return row{}, nil
	}
	return s.load(ctx, accountPrefix+"_"+token[:ids.Length], idPrefix+"_"+token[ids.Length:2*ids.Length])
}

func canonical(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

func checkEmail(email string) error {
	if !platform.IsMailAddress(email) {
		return problem.Invalid("email", "must be an e-mail address, such as ada@example.com")
	}
	return nil
}
