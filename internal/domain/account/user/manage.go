package user

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// List gives the account's users, newest first.
func (s Service) List(ctx context.Context, caller account.Caller, window table.Window) (table.List[User], error) {
	all, err := s.roster(ctx, caller.AccountID)
	slices.Reverse(all.rows)
	return table.Convert(table.Slice(all.rows, window), func(r row) User { return r.Value.User }), err
}

// manage lets an owner act on one user, and writes the operations that act gives.
func (s Service) manage(ctx context.Context, caller account.Caller, action account.Action, id string,
	act func(roster, row) ([]table.Op, error)) error {
	return table.Retry(ctx, func() error {
		all, err := s.managedRoster(ctx, caller, action)
		if err != nil {
			return err
		}
		record := all.withID(id)
		if !record.Exists() {
			return problem.Missing("user", id)
		}
		if err := caller.Saw(record.Value.Version()); err != nil {
			return err
		}
		ops, err := act(all, record)
		if err != nil {
			return err
		}
		return s.Table.Write(ctx, append(ops, all.turn.Save())...)
	})
}

// SetRole takes effect with the next request of the user, or of a key of theirs.
func (s Service) SetRole(ctx context.Context, caller account.Caller, id string, role Role) (changed User, err error) {
	if role, err = problem.Choose("role", role, "", Roles); err != nil {
		return User{}, err
	}
	err = s.manage(ctx, caller, account.UserRoleChanged, id, func(all roster, record row) ([]table.Op, error) {
		if role == "" {
			return nil, problem.Invalid("role", "is required")
		}
		if err := all.canSpare(record.Value); err != nil && role != Owner {
			return nil, err
		}
		record.Value.setRole(all.account, role, s.Now())
		changed = record.Value.User
		return append(caller.Did(s.Now(), account.UserRoleChanged, id, changed.Email+" is now "+string(role)), record.Save()), nil
	})
	return changed, err
}

// EndSessions signs a user out everywhere.
func (s Service) EndSessions(ctx context.Context, caller account.Caller, id string) error {
	return s.manage(ctx, caller, account.UserSessionsEnded, id, func(_ roster, record row) ([]table.Op, error) {
		record.Value.Sessions = nil
		return append(caller.Did(s.Now(), account.UserSessionsEnded, id, record.Value.Email), record.Save()), nil
	})
}

// Remove deletes a user, and in the same write ends their sessions and revokes their keys. What else they granted waits for an owner.
func (s Service) Remove(ctx context.Context, caller account.Caller, id string) error {
	return s.manage(ctx, caller, account.UserRemoved, id, func(all roster, record row) ([]table.Op, error) {
		leaving := record.Value
		if err := all.canSpare(leaving); err != nil {
			return nil, err
		}
		revoke, keys, err := s.Accounts.WithoutKeysOf(ctx, caller.AccountID, id)
		if err != nil {
			return nil, err
		}
		release, err := s.releaseAddress(ctx, leaving)
		detail := fmt.Sprintf("%s; keys revoked: %d %s", leaving.Email, len(keys), strings.Join(keys, " "))
		ops := caller.Did(s.Now(), account.UserRemoved, id, strings.TrimSpace(detail))
		for _, key := range removedKeys(caller.AccountID, leaving.Email, leaving.Pin) {
			ops = append(ops, table.NewRecord(key, struct{}{}).Overwrite())
		}
		return append(append(ops, release...), record.Delete(), revoke), err
	})
}
