package user

import (
	"context"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Welcome is what a one-time link offers.
type Welcome struct {
	User                   User
	AccountID, AccountName string
	// NeedsProvider is set when the user may sign in only by single sign-on.
	NeedsProvider bool

	record        row
	passwordEpoch int
}

// Welcome reads a link, and uses nothing up.
func (s Service) Welcome(ctx context.Context, token string) (Welcome, error) {
	gone := problem.New(problem.NotFound, "this link was used, was replaced or has expired: ask an owner of the account for a new one")
	record, err := s.holderOf(ctx, token)
	if err != nil {
		return Welcome{}, err
	}
	p, digest := record.Value, ids.Digest(token)
	if p.Link == nil || digest != p.Link.Digest && digest != p.Link.MailedDigest || !s.Now().Before(p.Link.ExpiresAt) {
		return Welcome{}, gone
	}
	if waits, err := s.linkWaits(ctx, p); err != nil || waits {
		return Welcome{}, problem.First(err, gone)
	}
	inviting, err := s.Accounts.Get(ctx, p.caller())
	return Welcome{
		User: p.User, AccountID: p.AccountID, AccountName: inviting.Name, NeedsProvider: needsProvider(inviting, p),
		record: record, passwordEpoch: inviting.PasswordEpoch,
	}, err
}

// Accept uses a link up: it sets the password, ends the user's sessions, and gives the secret of a new one.
func (s Service) Accept(ctx context.Context, token, password string, from Client) (secret string, err error) {
	var hash string
	err = table.Retry(ctx, func() error {
		welcome, err := s.Welcome(ctx, token)
		if err != nil {
			return err
		} else if welcome.NeedsProvider {
			return &ProviderRequiredError{welcome.AccountID}
		}
		if hash == "" {
			if hash, err = newPasswordHash(ctx, "password", password); err != nil {
				return err
			}
		}
		p := &welcome.record.Value
		ops, err := s.claimAddress(ctx, *p)
		if err != nil {
			return err
		}
		p.PasswordHash, p.Link, p.Sessions = hash, nil, nil
		secret = p.begin(session{Device: Device{Client: from}, PasswordEpoch: welcome.passwordEpoch}, s.Now())
		ops = append(ops, p.caller().Did(s.Now(), account.UserPasswordSet, p.ID, "from "+from.Network)...)
		return s.Table.Write(ctx, append(ops, welcome.record.Save())...)
	})
	return secret, err
}
