package account

import (
	"context"
	"slices"

	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// UserKey locates a user's row. Package user keeps it; here it only matters that it exists.
func UserKey(accountID, userID string) table.Key {
	return table.Key{Partition: accountID + "#users", Sort: userID}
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

// WithoutKeysOf gives the operation that revokes a user's keys, and their number.
func (s Service) WithoutKeysOf(ctx context.Context, accountID, userID string) (table.Op, int, error) {
	record, err := s.load(ctx, accountID)
	before := len(record.Value.Keys)
	record.Value.Keys = slices.DeleteFunc(record.Value.Keys, func(k Key) bool { return k.UserID == userID })
	return record.Save(), before - len(record.Value.Keys), err
}

// RequiringSingleSignOn gives the operation that sets an account's RequiresSingleSignOn.
func (s Service) RequiringSingleSignOn(ctx context.Context, accountID string, required bool) (table.Op, error) {
	record, err := s.load(ctx, accountID)
	record.Value.RequiresSingleSignOn = required
	return record.Save(), err
}
