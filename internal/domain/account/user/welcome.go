package user

import (
	"context"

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
	// MovesAddress is set when using the link stops the address from signing in to another account.
	MovesAddress bool

	record row
	claim  table.Op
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
	if issuer, err := s.load(ctx, p.AccountID, p.Link.IssuerID); err != nil {
		return Welcome{}, err
	} else if p.Link.IssuerID != "" && !issuer.Value.IsOwner() {
		return Welcome{}, gone
	}
	inviting, err := s.Accounts.Get(ctx, p.caller())
	if err != nil {
		return Welcome{}, err
	} else if p.Link.KeyID != "" && !inviting.HasLiveKey(p.Link.KeyID, s.Now()) {
		return Welcome{}, gone
	}
	welcome := Welcome{User: p.User, AccountID: p.AccountID, AccountName: inviting.Name, record: record}
	if welcome.NeedsProvider = needsProvider(inviting, p); !welcome.NeedsProvider {
		welcome.claim, welcome.MovesAddress, err = s.takeAddress(ctx, p, p.Link.FromOperator || digest == p.Link.MailedDigest)
	}
	return welcome, err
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
		p.PasswordHash, p.Link, p.Sessions = hash, nil, nil
		secret = p.begin(from, false, s.Now())
		return s.Table.Write(ctx,
			append(p.caller().Did(s.Now(), "user.password_set", p.ID, "from "+from.Network), welcome.record.Save(), welcome.claim)...)
	})
	return secret, err
}
