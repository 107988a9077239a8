package account

import (
	"context"
	"slices"
	"strings"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Role is a user's column in the table of powers.
type Role string

// The roles.
const (
	Owner  Role = "owner"
	Member Role = "member"
)

func (r Role) standing() Standing {
	if r == Owner {
		return AsOwner
	}
	return AsMember
}

// person is what powers depend on in a user's row, which package user keeps.
type person struct {
	Email      string     `json:"email"`
	Role       Role       `json:"role"`
	CreatedAt  time.Time  `json:"created_at"`
	SignedInAt *time.Time `json:"signed_in_at"`
	Link       struct {
		FromOperator bool `json:"from_operator"`
	} `json:"link"`
}

// isInCharge reports whether this is an owner who has signed in, or whom the operator has invited.
func (p person) isInCharge() bool {
	return p.Role == Owner && (p.SignedInAt != nil || p.Link.FromOperator)
}

func peopleOf(ctx context.Context, t table.Table, accountID string) ([]person, error) {
	return table.Values[person](ctx, t, table.Query{Partition: UserKey(accountID, "").Partition})
}

// UserAddresses lists those of an account's users, invited ones too, in order.
func UserAddresses(ctx context.Context, t table.Table, accountID string) ([]string, error) {
	people, err := peopleOf(ctx, t, accountID)
	return slices.Sorted(slices.Values(lists.Map(people, func(p person) string { return p.Email }))), err
}

// UserKey locates a user's row.
func UserKey(accountID, userID string) table.Key {
	return table.Key{Partition: accountID + "#users", Sort: userID}
}

// RemovedKey locates the mark that is left of a removed user, by their address or by what else identifies them.
func RemovedKey(accountID string, identity ...string) table.Key {
	return table.Key{Partition: accountID + "#removed-users", Sort: ids.Digest(identity...)}
}

// WasRemoved reports whether an address is that of a removed user, who has not been invited again.
func WasRemoved(ctx context.Context, t table.Table, accountID, email string) (bool, error) {
	email = strings.ToLower(email)
	mark, err := table.LoadOrNew[struct{}](ctx, t, RemovedKey(accountID, email))
	if err != nil || !mark.Exists() {
		return false, err
	}
	people, err := peopleOf(ctx, t, accountID)
	return !slices.ContainsFunc(people, func(p person) bool { return p.Email == email }), err
}

// holderRemains gives the condition that keeps a user who is being removed from gaining a key meanwhile.
func (s Service) holderRemains(ctx context.Context, caller Caller) ([]table.Op, error) {
	if caller.UserID == "" {
		return nil, nil
	}
	holder, err := table.LoadOrNew[struct{}](ctx, s.Table, UserKey(caller.AccountID, caller.UserID))
	if err == nil && !holder.Exists() {
		err = problem.New(problem.Unauthorized, "you are no longer a user of this account")
	}
	return []table.Op{holder.Unchanged()}, err
}

// WithoutKeysOf gives the operation that revokes a user's keys, and their ids.
func (s Service) WithoutKeysOf(ctx context.Context, accountID, userID string) (table.Op, []string, error) {
	record, err := s.load(ctx, accountID)
	var revoked []Key
	revoked, record.Value.Keys = lists.Split(record.Value.Keys, func(k Key) bool { return k.UserID == userID })
	return record.Save(), lists.Map(revoked, func(k Key) string { return k.ID }), err
}

// HandingOverFirstKey gives the operations that make the account's first key that of an owner
// with the account's own address, under which it has acted all along. There are none for anyone else,
// nor once an owner is in charge, when the key would gain powers.
func (s Service) HandingOverFirstKey(ctx context.Context, accountID, userID, email string) ([]table.Op, []Change, error) {
	record, err := s.load(ctx, accountID)
	at := slices.IndexFunc(record.Value.Keys, func(k Key) bool { return k.First && k.UserID == "" })
	if err != nil || at < 0 || !strings.EqualFold(email, record.Value.Email) {
		return nil, nil, err
	}
	if people, err := peopleOf(ctx, s.Table, accountID); err != nil || slices.ContainsFunc(people, person.isInCharge) {
		return nil, nil, err
	}
	key := &record.Value.Keys[at]
	key.UserID, key.UserEmail = userID, email
	return []table.Op{record.Save()}, []Change{key.grant().Adopted()}, nil
}

// RequiringSingleSignOn gives the operation that sets an account's RequiresSingleSignOn.
func (s Service) RequiringSingleSignOn(ctx context.Context, accountID string, required bool) (table.Op, error) {
	record, err := s.load(ctx, accountID)
	if record.Value.RequiresSingleSignOn && !required {
		record.Value.PasswordEpoch++
	}
	record.Value.RequiresSingleSignOn = required
	return record.Save(), err
}
