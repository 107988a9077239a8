package ticket

import (
	"context"

	"assay/internal/domain/account"
	"assay/internal/platform/lists"
)

func (t Tracker) makers() account.Makers { return t.Makers.Or(t.CreatedBy, t.CreatedAt) }

func (t Tracker) summary() string {
	summary := t.Destination() + " at " + t.URL
	if t.AllowPublic {
		summary += ", even if public"
	}
	return summary
}

// Grants is an account.GrantSource.
func (s Service) Grants(ctx context.Context, accountID string) ([]account.Grant, error) {
	all, err := s.roster(ctx, accountID)
	return lists.Map(all.trackers, func(t Tracker) account.Grant {
		grant := account.Grant{ID: t.ID, Kind: account.TrackerGrant, Summary: t.summary(), Makers: t.makers(), CreatedAt: t.CreatedAt}
		grant.Adopt = func(ctx context.Context, caller account.Caller) error {
			t.Makers = caller.Making(account.TrackerCreated)
			return s.Table.Write(ctx, append(caller.DidAll(s.Now(), grant.Adopted()), t.row(accountID).Overwrite(), all.chosen.Save())...)
		}
		grant.Delete = func(ctx context.Context, caller account.Caller) error { return s.DeleteTracker(ctx, caller, t.ID) }
		return grant
	}), err
}
