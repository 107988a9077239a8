package user

import (
	"context"

	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// claim says whom an e-mail address signs in as, with a password. It is made
// when a link is used, so an invitation alone holds no address.
type claim struct {
	AccountID string `json:"account_id"`
	UserID    string `json:"user_id"`
	// Proved is set when the link came by mail or from the operator. An inviter can
	// use any other link themselves, so a claim without proof yields to one with it.
	Proved bool `json:"proved,omitempty"`
}

func (s Service) claimOn(ctx context.Context, email string) (table.Record[claim], error) {
	return table.LoadOrNew[claim](ctx, s.Table, table.Key{Partition: "email#" + ids.Digest(email), Sort: "user"})
}

// takeAddress gives the operation that makes a user's address theirs, and whether another account loses it.
func (s Service) takeAddress(ctx context.Context, p person, proved bool) (_ table.Op, moves bool, _ error) {
	held, err := s.claimOn(ctx, p.Email)
	moves = held.Exists() && held.Value.UserID != p.ID
	if moves && (held.Value.Proved || !proved) {
		err = problem.New(problem.InvalidState,
			"this address already signs in to another account: use another address, or ask the operator of this service")
	}
	held.Value = claim{AccountID: p.AccountID, UserID: p.ID, Proved: proved || held.Value.Proved}
	return held.Save(), moves, err
}

// releaseAddress leaves another user's claim as it is.
func (s Service) releaseAddress(ctx context.Context, p person) (table.Op, error) {
	held, err := s.claimOn(ctx, p.Email)
	if held.Value.UserID != p.ID {
		return held.Unchanged(), err
	}
	return held.Delete(), err
}
