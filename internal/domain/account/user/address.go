package user

import (
	"context"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// claim says that an e-mail address signs in as a user, with that user's password. It is made when a link
// is used. An address has one for each of its accounts, so no account can take it from another or hold it against one.
type claim struct {
	AccountID string `json:"account_id"`
	UserID    string `json:"user_id"`
}

func claimPartition(email string) string { return "email#" + ids.Digest(email) }

// claimsOn gives an address's claims, oldest first.
func (s Service) claimsOn(ctx context.Context, email string) ([]table.Record[claim], error) {
	return lists.Collect(table.Records[claim](ctx, s.Table, table.Query{Partition: claimPartition(email)}))
}

// claimAddress gives the operations that let a user sign in by their address. They go with the saving of the user's row.
func (s Service) claimAddress(ctx context.Context, p person) ([]table.Op, error) {
	held, err := s.claimsOn(ctx, p.Email)
	if err != nil || slices.ContainsFunc(held, func(r table.Record[claim]) bool { return r.Value.UserID == p.ID }) {
		return nil, err
	}
	key := table.Key{Partition: claimPartition(p.Email), Sort: ids.New("user")}
	return []table.Op{table.NewRecord(key, claim{p.AccountID, p.ID}).Save()}, nil
}

// releaseAddress leaves other users' claims as they are.
func (s Service) releaseAddress(ctx context.Context, p person) ([]table.Op, error) {
	held, err := s.claimsOn(ctx, p.Email)
	theirs := lists.Filter(held, func(r table.Record[claim]) bool { return r.Value.UserID == p.ID })
	return lists.Map(theirs, table.Record[claim].Delete), err
}

// claimants gives the users whom an address signs in as. For an unknown one it reads an absent row, which takes as long, and gives nobody.
func (s Service) claimants(ctx context.Context, email string) ([]person, error) {
	held, err := s.claimsOn(ctx, email)
	if err != nil {
		return nil, err
	}
	keys := lists.Map(held, func(r table.Record[claim]) table.Key { return account.UserKey(r.Value.AccountID, r.Value.UserID) })
	if len(keys) == 0 {
		keys = []table.Key{{Partition: claimPartition(email), Sort: "nobody"}}
	}
	found, err := table.LoadAll[person](ctx, s.Table, keys...)
	return lists.Map(found, func(r row) person { return r.Value }), err
}
