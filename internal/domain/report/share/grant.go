package share

import (
	"context"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

func (l Link) makers() account.Makers { return l.Makers.Or(l.CreatedBy, l.CreatedAt) }

// waiting says why a link waits for an owner, or gives "".
func (s Service) waiting(ctx context.Context, check *account.MakerCheck, l Link) (string, error) {
	if maker := l.makers()[0]; maker.SlackUserID != "" {
		if allowed, err := s.SlackAllows(ctx, l.AccountID, maker.SlackUserID); err != nil || !allowed {
			return maker.Name + " may no longer act from Slack", err
		}
	}
	return check.Waiting(ctx, l.makers())
}

func (l Link) summary() string {
	summary := l.ReportID + ", for anyone"
	if len(l.Recipients) > 0 {
		summary = l.ReportID + ", for " + strings.Join(l.Recipients, ", ")
	} else if len(l.AllowedDomains) > 0 {
		summary += " at " + strings.Join(l.AllowedDomains, ", ")
	}
	if summary += " with the link"; l.Gates().Password {
		summary += " and its password"
	}
	return summary + ", until " + l.ExpiresAt.Format(time.RFC3339)
}

// Grants is an account.GrantSource.
func (s Service) Grants(ctx context.Context, accountID string) (grants []account.Grant, _ error) {
	reportIDs, err := s.Reports.IDs(ctx, accountID)
	if err != nil {
		return nil, err
	}
	check := account.CheckMakers(s.Ports, accountID)
	for _, reportID := range reportIDs {
		records, err := lists.Collect(table.Records[Link](ctx, s.Table, linksOf(accountID, reportID)))
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			l := record.Value
			grant := account.Grant{ID: l.ID, Kind: account.ShareGrant, Summary: l.summary(), Makers: l.makers(), CreatedAt: l.CreatedAt}
			if grant.Waiting, err = s.waiting(ctx, check, l); err != nil {
				return nil, err
			}
			grant.Adopt = func(ctx context.Context, caller account.Caller) error {
				record.Value.Makers = caller.Making(account.ShareCreated)
				return s.Table.Write(ctx, append(caller.DidAll(s.Now(), grant.Adopted()), record.Save())...)
			}
			grant.Delete = func(ctx context.Context, caller account.Caller) error { return s.Revoke(ctx, caller, reportID, l.ID) }
			grants = append(grants, grant)
		}
	}
	return grants, nil
}
