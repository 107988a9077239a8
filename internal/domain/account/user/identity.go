package user

import (
	"context"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Identity is a person as an account's identity provider vouches for them.
type Identity struct {
	Issuer, Subject string
	// Email must be one that the provider has verified.
	Email string
}

// pin ties a user to one person at a provider, whose address may later change or pass to someone else.
type pin struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
}

// removedKeys mark the address and the person of a user who was removed, and so joins again only by invitation.
func removedKeys(accountID, email string, pinned *pin) []table.Key {
	keys := []table.Key{account.RemovedKey(accountID, email)}
	if pinned != nil {
		keys = append(keys, account.RemovedKey(accountID, pinned.Issuer, pinned.Subject))
	}
	return keys
}

// SignInAs gives the secret of a session for someone whom the account's provider vouches for. A stranger
// with an address in one of domains joins as a member. It reads and writes only that account's
// rows, and claims no address: so no provider reaches, or stands in the way of, another account's user.
func (s Service) SignInAs(ctx context.Context, accountID string, who Identity, domains []string, from Client) (secret string, err error) {
	email, pinned := canonical(who.Email), pin{who.Issuer, who.Subject}
	err = table.Retry(ctx, func() error {
		all, err := s.roster(ctx, accountID)
		if err != nil {
			return err
		}
		record := all.find(func(p person) bool { return p.Pin != nil && *p.Pin == pinned })
		if !record.Exists() {
			record = all.withEmail(email)
		}
		action := account.UserSignedIn
		if !record.Exists() {
			action = account.UserJoined
			if record, err = s.admit(ctx, all, email, pinned, domains); err != nil {
				return err
			}
		}
		p := &record.Value
		if p.Pin != nil && p.Pin.Issuer == pinned.Issuer && *p.Pin != pinned {
			return problem.New(problem.Forbidden,
				"this address belongs to another person at the identity provider: ask an owner to remove the user and invite you")
		}
		if p.SignedInAt == nil {
			if waits, err := s.linkWaits(ctx, *p); err != nil || waits {
				return problem.First(err, problem.New(problem.Forbidden, "whoever invited you has left: ask an owner to adopt the invitation"))
			}
			p.Link = nil // The invitation has served.
		}
		p.Pin = &pinned
		secret = p.begin(session{Device: Device{Client: from, ByProvider: true}}, s.Now())
		return s.Table.Write(ctx,
			append(p.caller().Did(s.Now(), action, p.ID, "by single sign-on, from "+from.Network), record.Save(), all.turn.Save())...)
	})
	return secret, err
}

func (s Service) admit(ctx context.Context, all roster, email string, pinned pin, domains []string) (row, error) {
	marks, err := table.LoadAll[struct{}](ctx, s.Table, removedKeys(all.accountID, email, &pinned)...)
	if err != nil {
		return row{}, err
	}
	removed := len(table.Existing(marks)) > 0
	if checkEmail(email) != nil || removed || !slices.Contains(domains, email[strings.LastIndex(email, "@")+1:]) {
		return row{}, problem.New(problem.Forbidden, "you are not a user of this account: ask an owner to invite you")
	}
	return all.add(User{Email: email, Role: Member, CreatedAt: s.Now()})
}
