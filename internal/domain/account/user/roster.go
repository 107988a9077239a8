package user

import (
	"context"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const maxUsers = 500

// roster is all the users of an account, oldest first.
type roster struct {
	accountID string
	rows      []row
	// account is set by managedRoster.
	account account.Account
	// turn is saved with every change of who is a user or an owner. So two
	// owners who remove each other at once conflict, and one of them remains.
	turn table.Record[struct{}]
}

func (s Service) roster(ctx context.Context, accountID string) (roster, error) {
	turn, err := table.LoadOrNew[struct{}](ctx, s.Table, table.Key{Partition: accountID, Sort: "users"})
	if err != nil {
		return roster{}, err
	}
	rows, err := lists.Collect(table.Records[person](ctx, s.Table, table.Query{Partition: account.UserKey(accountID, "").Partition}))
	return roster{accountID: accountID, rows: rows, turn: turn}, err
}

// managedRoster refuses a caller who lacks the power for an action. It asks after reading turn, so a later demotion fails the write.
func (s Service) managedRoster(ctx context.Context, caller account.Caller, action account.Action) (roster, error) {
	owned, err := s.Accounts.Get(ctx, caller)
	if err != nil {
		return roster{}, err
	}
	all, err := s.roster(ctx, caller.AccountID)
	if err != nil {
		return roster{}, err
	}
	all.account = owned
	return all, caller.May(ctx, s.Table, action)
}

// find gives a row that does not exist if nobody matches.
func (r roster) find(match func(person) bool) row {
	if at := slices.IndexFunc(r.rows, func(record row) bool { return match(record.Value) }); at >= 0 {
		return r.rows[at]
	}
	return row{}
}

func (r roster) withID(id string) row { return r.find(func(p person) bool { return p.ID == id }) }

func (r roster) withEmail(email string) row {
	return r.find(func(p person) bool { return p.Email == email })
}

// add gives the row of a new user, yet to be saved.
func (r roster) add(u User) (row, error) {
	if len(r.rows) >= maxUsers {
		return row{}, problem.New(problem.InvalidState, "the account has %d users already: remove one first", maxUsers)
	}
	u.ID = ids.New(idPrefix)
	return table.NewRecord(account.UserKey(r.accountID, u.ID), person{User: u, AccountID: r.accountID}), nil
}

// canSpare refuses to lose the last owner. One who is only invited does not replace one who has signed in.
func (r roster) canSpare(leaving person) error {
	successor := r.find(func(p person) bool {
		return p.ID != leaving.ID && p.IsOwner() && (p.SignedInAt != nil || leaving.SignedInAt == nil)
	})
	if leaving.IsOwner() && !successor.Exists() {
		return problem.New(problem.InvalidState, "%s is the last owner: another owner must have signed in first", leaving.Email)
	}
	return nil
}
