package user

import (
	"context"
	"fmt"

	"assay/internal/domain/account"
	"assay/internal/platform/table"
)

func (l link) makers() account.Makers {
	return account.Makers{{Name: l.IssuedBy, UserID: l.IssuerID, KeyID: l.KeyID, Action: account.UserLinkIssued}}
}

func (l *link) issueAs(caller account.Caller) {
	l.IssuedBy, l.IssuerID, l.KeyID = caller.Actor, caller.UserID, caller.KeyID
}

// linkWaits reports whether a user has a link whose issuer has left.
func (s Service) linkWaits(ctx context.Context, p person) (bool, error) {
	if p.Link == nil {
		return false, nil
	}
	reason, err := account.CheckMakers(s.Ports, p.AccountID).Waiting(ctx, p.Link.makers())
	return reason != "", err
}

// LinkGrants is an account.GrantSource. An invitation is one even after its link's end, since single sign-on still admits its user.
func (s Service) LinkGrants(ctx context.Context, accountID string) (grants []account.Grant, _ error) {
	all, err := s.roster(ctx, accountID)
	for _, record := range all.rows {
		p := record.Value
		if p.Link == nil || p.SignedInAt != nil && !s.Now().Before(p.Link.ExpiresAt) {
			continue
		}
		grant := account.Grant{
			ID: p.ID, Kind: account.InvitationGrant, Summary: fmt.Sprintf("%s, as %s", p.Email, p.Role),
			Makers: p.Link.makers(), CreatedAt: p.Link.ExpiresAt.Add(-LinkLifetime),
		}
		if p.Link.IssuedBy == "" { // an earlier version kept no name
			grant.Makers = grant.Makers.With(account.Makers{{NamedAt: &grant.CreatedAt}})
		}
		grant.Adopt = func(ctx context.Context, caller account.Caller) error {
			// The issuer has seen one token, and must not come back by it. The mailed one they have not.
			if !p.Link.FromOperator {
				p.Link.Digest = ""
			}
			p.Link.issueAs(caller)
			return s.Table.Write(ctx, append(caller.DidAll(s.Now(), grant.Adopted()), record.Save())...)
		}
		grant.Delete = func(ctx context.Context, caller account.Caller) error {
			if p.SignedInAt == nil {
				return s.Remove(ctx, caller, p.ID)
			}
			return s.deleteLink(ctx, caller, p.ID)
		}
		grants = append(grants, grant)
	}
	return grants, err
}

func (s Service) deleteLink(ctx context.Context, caller account.Caller, id string) error {
	return s.manage(ctx, caller, account.UserLinkDeleted, id, func(_ roster, record row) ([]table.Op, error) {
		record.Value.Link = nil
		return append(caller.Did(s.Now(), account.UserLinkDeleted, id, record.Value.Email), record.Save()), nil
	})
}
