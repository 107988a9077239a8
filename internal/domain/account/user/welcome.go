package user

import (
	"context"
	"fmt"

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
	record, err := s.holderOf(ctx, token)
	if err != nil {
		return Welcome{}, err
	}
	if why, err := s.whyDead(ctx, record, token); err != nil || why != "" {
		return Welcome{}, problem.First(err, problem.New(problem.NotFound, "%s", why))
	}
	p := record.Value
	inviting, err := s.Accounts.Get(ctx, p.caller())
	return Welcome{
		User: p.User, AccountID: p.AccountID, AccountName: inviting.Name, NeedsProvider: needsProvider(inviting, p),
		record: record, passwordEpoch: inviting.PasswordEpoch,
	}, err
}

// whyDead says why a link does not work and what to do, or gives "".
func (s Service) whyDead(ctx context.Context, holder row, token string) (string, error) {
	const askAgain = "ask an owner of the account for a new one"
	p, digest := holder.Value, ids.Digest(token)
	switch {
	case len(token) != 2*ids.Length+len(ids.Secret()):
		return "this link is not whole: copy all of it, or " + askAgain, nil
	case !holder.Exists():
		return "this invitation was withdrawn, or its link is wrong: " + askAgain, nil
	case p.Link == nil:
		return "this link was used already, or withdrawn: sign in or, if you cannot, " + askAgain, nil
	case digest != p.Link.Digest && digest != p.Link.MailedDigest:
		return "this link was replaced: use the newest that you were sent, or " + askAgain, nil
	case !s.Now().Before(p.Link.ExpiresAt):
		return fmt.Sprintf("this link has expired, as each does after %.0f days: %s", LinkLifetime.Hours()/24, askAgain), nil
	}
	if waits, err := s.linkWaits(ctx, p); err != nil || !waits {
		return "", err
	}
	return "whoever issued this link may no longer invite anyone: " + askAgain, nil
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
