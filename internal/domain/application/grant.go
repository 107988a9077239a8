package application

import (
	"context"
	"reflect"
	"slices"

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
			ops, err := s.countMakers(ctx, accountID, a.Makers, record.Value.Makers)
			if err != nil {
				return err
			}
			return s.Table.Write(ctx, append(append(ops, record.Save()), caller.DidAll(s.Now(), grant.Adopted())...)...)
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

// makerCount is a maker, and how many applications depend on them.
type makerCount struct {
	Maker account.Maker `json:"maker"`
	Count int           `json:"count"`
}

func (s Service) makerCounts(ctx context.Context, accountID string) (table.Record[[]makerCount], error) {
	return table.LoadOrNew[[]makerCount](ctx, s.Table, table.Key{Partition: accountID, Sort: "application-makers"})
}

// countMakers gives the operations that follow a change of one application's makers.
func (s Service) countMakers(ctx context.Context, accountID string, before, after account.Makers) ([]table.Op, error) {
	if slices.Equal(before, after) {
		return nil, nil
	}
	row, err := s.makerCounts(ctx, accountID)
	for delta, makers := range map[int]account.Makers{-1: before, 1: after} {
		for _, maker := range makers {
			at := slices.IndexFunc(row.Value, func(each makerCount) bool { return each.Maker == maker })
			if at < 0 {
				at, row.Value = len(row.Value), append(row.Value, makerCount{Maker: maker})
			}
			row.Value[at].Count += delta
		}
	}
	row.Value = lists.Filter(row.Value, func(each makerCount) bool { return each.Count > 0 })
	return []table.Op{row.Save()}, err
}

// GrantMakers stands in for Grants where only the makers matter, and reads one row.
func (s Service) GrantMakers(ctx context.Context, accountID string) ([]account.Grant, error) {
	row, err := s.makerCounts(ctx, accountID)
	return lists.Map(row.Value, func(each makerCount) account.Grant {
		return account.Grant{Kind: account.ApplicationGrant, Makers: account.Makers{each.Maker}}
	}), err
}
