package user

import (
	"context"
	"errors"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/platform/lists"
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

// Credentials are what someone types to sign in.
type Credentials struct {
	Email, Password string
	// AccountID chooses among the accounts that they open. By default it is the one that the address joined first.
	AccountID string
}

// SignIn gives the secret of a new session. An unknown address gets the same answer as a wrong password, after the same work.
func (s Service) SignIn(ctx context.Context, given Credentials, from Client) (secret string, err error) {
	wrong, email := problem.New(problem.Unauthorized, "the e-mail address or the password is wrong"), canonical(given.Email)
	claimants, err := s.claimants(ctx, email)
	if err != nil {
		return "", err
	}
	matching, err := s.checkPassword(ctx, email, claimants, given.Password, from, wrong)
	if err != nil {
		return "", err
	}
	accounts, err := lists.TryMap(matching, func(p person) (account.Account, error) { return s.Accounts.Get(ctx, p.caller()) })
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(accounts, func(a account.Account) bool { return a.ID == given.AccountID })
	if at < 0 && given.AccountID != "" {
		return "", wrong
	}
	for i := 0; at < 0 && i < len(matching); i++ {
		if !needsProvider(accounts[i], matching[i]) {
			at = i
		}
	}
	chosen, theirs := matching[max(at, 0)], accounts[max(at, 0)]
	if needsProvider(theirs, chosen) {
		return "", &ProviderRequiredError{theirs.ID}
	}
	others := lists.Map(slices.Delete(accounts, at, at+1), func(a account.Account) Namesake { return Namesake{a.ID, a.Name} })
	err = s.changeSelf(ctx, chosen.caller(), func(p *person) ([]table.Op, error) {
		if p.PasswordHash != chosen.PasswordHash {
			return nil, wrong
		}
		secret = p.begin(session{Device: Device{Client: from}, PasswordEpoch: theirs.PasswordEpoch, Others: last(maxOthers, others)}, s.Now())
		return p.caller().Did(s.Now(), account.UserSignedIn, p.ID, "by password, from "+from.Network), nil
	})
	return secret, err
}

// checkPassword gives those of an address's users whose password it is, or else an error. Each
// has a count of guesses of their own, so signing in to one account gains no guess at another.
func (s Service) checkPassword(ctx context.Context, email string, claimants []person, password string, from Client,
	wrong error) (matching []person, _ error) {
	if err := s.spendGuess(ctx, from.Network, networkGuesses); err != nil {
		return nil, err
	}
	for _, p := range claimants {
		err := s.spendGuessAt(ctx, email, p, from)
		if errors.Is(err, errTooManyGuesses) {
			wrong = err
			continue
		} else if err != nil {
			return nil, err
		}
		if matches, err := passwordMatches(ctx, p.PasswordHash, password); err != nil {
			return nil, err
		} else if matches {
			matching = append(matching, p)
		}
	}
	if len(matching) == 0 {
		return nil, wrong
	}
	return matching, nil
}

// ChangePassword also ends the user's other sessions, and any link of theirs.
func (s Service) ChangePassword(ctx context.Context, current Session, old, password string, from Client) error {
	wrong, before := problem.Invalid("current_password", "is wrong"), current.person
	if _, err := s.checkPassword(ctx, before.Email, []person{before}, old, from, wrong); err != nil {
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
		return p.caller().Did(s.Now(), account.UserPasswordChanged, p.ID, ""), nil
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
