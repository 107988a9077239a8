package scan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

func (w Webhook) makers() account.Makers { return w.Makers.Or(w.CreatedBy, w.CreatedAt) }

// WebhookWaiting says why a webhook waits for an owner, or gives "".
func (s Service) WebhookWaiting(ctx context.Context, accountID string, w Webhook) (string, error) {
	return account.CheckMakers(s.Ports, accountID).Waiting(ctx, w.makers())
}

// WebhookGrants is an account.GrantSource. A webhook and the copies that rescans inherited are one grant, under the oldest's id.
func (s Service) WebhookGrants(ctx context.Context, accountID string) ([]account.Grant, error) {
	scans, err := lists.Collect(table.Rows(ctx, s.Table, table.Query{Partition: listPartition(accountID)}))
	if err != nil {
		return nil, err
	}
	var all []Webhook
	for batch := range slices.Chunk(scans, 100) {
		keys := lists.Map(batch, func(r table.Row) table.Key { return webhooksKey(accountID, r.Sort) })
		rows, err := table.LoadAll[Webhooks](ctx, s.Table, keys...)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			all = append(all, lists.Filter(row.Value, func(w Webhook) bool { return w.DisabledAt == nil })...)
		}
	}
	return lists.Map(lists.GroupBy(all, func(w Webhook) string { return string(w.Sealed) }), s.webhookGrant), nil
}

// webhookGrant changes the oldest copy last, so that after a failure the grant still shows what is left to do.
func (s Service) webhookGrant(copies []Webhook) account.Grant {
	first := copies[0]
	grant := account.Grant{
		ID: first.ID, Kind: account.WebhookGrant, Makers: first.makers(), CreatedAt: first.CreatedAt,
		Summary: fmt.Sprintf("%s gets %s of %s", first.Host, strings.Join(first.Events, ", "), first.ScanID),
	}
	if len(copies) > 1 {
		grant.Summary += " and " + english.Count(len(copies)-1, "rescan")
	}
	slices.Reverse(copies)
	grant.Adopt = func(ctx context.Context, caller account.Caller) error {
		for _, w := range copies {
			row, err := s.WebhookRow(ctx, caller.AccountID, w.ScanID)
			if found := row.Value.Find(w.ID); err == nil && found != nil {
				found.Makers = caller.Making(account.WebhookCreated)
				err = s.Table.Write(ctx, append(caller.Did(s.Now(), account.GrantAdopted, w.ID, "webhook: "+w.destination()), row.Save())...)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	grant.Delete = func(ctx context.Context, caller account.Caller) error {
		for _, w := range copies {
			if err := problem.UnlessMissing(s.DeleteWebhook(ctx, caller, w.ScanID, w.ID)); err != nil {
				return err
			}
		}
		return nil
	}
	return grant
}
