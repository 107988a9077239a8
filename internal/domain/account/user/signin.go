package user

import (
	"context"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// ProviderRequiredError refuses a password where the account asks for single sign-on.
type ProviderRequiredError struct{ AccountID string }

func (e *ProviderRequiredError) Error() string { return e.Unwrap().Error() }

func (e *ProviderRequiredError) Unwrap() error {
	return problem.New(problem.Forbidden, "your account signs in through its identity provider: use single sign-on")
}

// needsProvider spares owners, who must be able to mend a provider that is broken.
func needsProvider(a account.Account, p person) bool { return a.RequiresSingleSignOn && !p.IsOwner() }

// SignIn gives the secret of a new session. An unknown address gets the same answer as a wrong password, after the same work.
func (s Service) SignIn(ctx context.Context, email, password string, from Client) (secret string, err error) {
	wrong := problem.New(problem.Unauthorized, "the e-mail address or the password is wrong")
	email = canonical(email)
	held, err := s.claimOn(ctx, email)
	if err != nil {
		return "", err
	}
	// For an unknown address an absent row is read, which takes as long.
	key := table.Key{Partition: held.Key.Partition, Sort: "nobody"}
	if held.Exists() {
		key = account.UserKey(held.Value.AccountID, held.Value.UserID)
	}
	found, err := table.LoadOrNew[person](ctx, s.Table, key)
	if err != nil {
		return "", err
	}
	if err := s.checkPassword(ctx, email, found.Value, password, from, wrong); err != nil {
		return "", err
	}
	if theirs, err := s.Accounts.Get(ctx, found.Value.caller()); err != nil {
		return "", err
	} else if needsProvider(theirs, found.Value) {
		return "", &ProviderRequiredError{theirs.ID}
	}
	err = s.changeSelf(ctx, found.Value.caller(), func(p *person) ([]table.Op, error) {
		if p.PasswordHash != found.Value.PasswordHash {
			return nil, wrong
		}
		secret = p.begin(from, false, s.Now())
		return p.caller().Did(s.Now(), "user.signed_in", p.ID, "by password, from "+from.Network), nil
	})
	return secret, err
}

func (s Service) checkPassword(ctx context.Context, email string, p person, password string, from Client, wrong error) error {
	if err := s.spendGuess(ctx, email, p, from); err != nil {
		return err
	}
	matches, err := passwordMatches(ctx, p.PasswordHash, password)
	if err == nil && !matches {
		return wrong
	}
	return err
}

// ChangePassword also ends the user's other sessions, and any link of theirs.
func (s Service) ChangePassword(ctx context.Context, current Session, old, password string, from Client) error {
	wrong, before := problem.Invalid("current_password", "is wrong"), current.person
	if err := s.checkPassword(ctx, before.Email, before, old, from, wrong); err != nil {
		return err
	}
	hash, err := newPasswordHash(ctx, "new_password", password)
	if err != nil {
		return err
	}
	return s.changeSelf(ctx, current.Caller(), func(p *person) ([]table.Op, error) {
		if p.PasswordHash != before.PasswordHash {
			return nil, wrong
		}
		p.PasswordHash, p.Link = hash, nil
		p.Sessions = slices.DeleteFunc(p.Sessions, func(other session) bool { return other.ID != current.ID })
		return p.caller().Did(s.Now(), "user.password_changed", p.ID, ""), nil
	})
}

// changeSelf saves the caller's own row as change leaves it, with the operations that change gives.
func (s Service) changeSelf(ctx context.Context, caller account.Caller, change func(*person) ([]table.Op, error)) error {
	return table.Retry(ctx, func() error {
		record, err := s.load(ctx, caller.AccountID, caller.UserID)
		if err != nil {
			return err
		} else if !record.Exists() {
			return errNoSession
		}
		ops, err := change(&record.Value)
		if err != nil {
			return err
		}
		return s.Table.Write(ctx, append(ops, record.Save())...)
	})
}
