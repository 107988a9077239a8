package application

import (
	"context"
	"reflect"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// isGrant reports whether the application scans unattended, or sends data out.
func (a Application) isGrant() bool { return a.Schedule.Recurs() || a.HasWebhooks }

// noteMaker adds whoever changes what a grant does, other than by pausing or resuming it.
func (a *Application) noteMaker(caller account.Caller, before Application) {
	before.Schedule.Paused = a.Schedule.Paused
	switch {
	case !a.isGrant():
		a.Makers = nil
	case a.Configuration != before.Configuration || !reflect.DeepEqual(a.Schedule, before.Schedule):
		a.Makers = a.Makers.With(caller.Making(account.ApplicationCreated))
	}
}

func (a Application) describe() string {
	text := a.Name + " at " + a.Target + ", scanned " + a.Schedule.When()
	if a.HasWebhooks {
		text += "; has webhooks"
	}
	return text
}

// Grants is an account.GrantSource. Deleting one leaves the application, without set times or webhooks.
func (s Service) Grants(ctx context.Context, accountID string) ([]account.Grant, error) {
	all, err := lists.Collect(table.Records[Application](ctx, s.Table, table.Query{Partition: partition(accountID)}))
	all = lists.Filter(all, func(record table.Record[Application]) bool { return record.Value.isGrant() })
	return lists.Map(all, func(record table.Record[Application]) account.Grant {
		a := record.Value
		grant := account.Grant{ID: a.ID, Kind: account.ApplicationGrant, Summary: a.describe(), Makers: a.Makers, CreatedAt: a.CreatedAt}
		grant.Adopt = func(ctx context.Context, caller account.Caller) error {
			record.Value.Makers = caller.Making(account.ApplicationCreated)
			return s.Table.Write(ctx, append(caller.DidAll(s.Now(), grant.Adopted()), record.Save())...)
		}
		grant.Delete = func(ctx context.Context, caller account.Caller) error {
			change := Change{Schedule: ScheduleEdit{Frequency: Manual}}
			if a.HasWebhooks {
				change.Scan.Webhooks = []scan.WebhookRequest{}
			}
			_, err := s.Update(ctx, caller, a.ID, change)
			return err
		}
		return grant
	}), err
}
