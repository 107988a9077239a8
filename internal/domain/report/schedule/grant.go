package schedule

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// WaitingReason is why a run that was under way stopped, or was not sent.
const WaitingReason = "The schedule waits for an owner."

func (s Schedule) makers() account.Makers { return s.Makers.Or(s.CreatedBy, s.CreatedAt) }

// Waiting says why a schedule waits for an owner, or gives "".
func (s Service) Waiting(ctx context.Context, schedule Schedule) (string, error) {
	return account.CheckMakers(s.Ports, schedule.AccountID).Waiting(ctx, schedule.makers())
}

// widens reports whether the schedule sends other data than before, or sends it somewhere new.
func (s Schedule) widens(before Schedule) bool {
	return s.Report.ScanID != before.Report.ScanID || s.Rescan != nil && s.Rescan != before.Rescan ||
		s.Delivery.SlackChannel != "" && s.Delivery.SlackChannel != before.Delivery.SlackChannel ||
		slices.ContainsFunc(s.Delivery.Email, func(address string) bool { return !before.Delivery.lists(address) })
}

// hasLeft reports whether a recipient was removed from the account after they were added to the schedule.
func (s Service) hasLeft(ctx context.Context, schedule Schedule, address string) (bool, error) {
	if slices.Contains(schedule.FormerUsers, strings.ToLower(address)) {
		return false, nil
	}
	return account.WasRemoved(ctx, s.Table, schedule.AccountID, address)
}

// formerUsers gives the FormerUsers of a schedule whose recipients change to these.
func (s Service) formerUsers(ctx context.Context, before Schedule, recipients []string) (former []string, err error) {
	for _, address := range lists.Map(recipients, strings.ToLower) {
		isFormer := slices.Contains(before.FormerUsers, address)
		if !before.Delivery.lists(address) {
			if isFormer, err = account.WasRemoved(ctx, s.Table, before.AccountID, address); err != nil {
				return nil, err
			}
		}
		if isFormer {
			former = append(former, address)
		}
	}
	return former, nil
}

func (s Schedule) summary() string {
	to := lists.Filter(append(slices.Clone(s.Delivery.Email), s.Delivery.SlackChannel), func(each string) bool { return each != "" })
	summary := s.Target + ", to " + cmp.Or(strings.Join(to, ", "), "nobody")
	if s.Rescan != nil {
		summary += "; rescans"
	}
	if s.Next == nil {
		summary += "; paused"
	}
	return summary
}

// Grants is an account.GrantSource.
func (s Service) Grants(ctx context.Context, accountID string) ([]account.Grant, error) {
	all, err := lists.Collect(table.Records[Schedule](ctx, s.Table, table.Query{Partition: listPartition(accountID)}))
	return lists.Map(all, func(record table.Record[Schedule]) account.Grant {
		v := record.Value
		grant := account.Grant{ID: v.ID, Kind: account.ScheduleGrant, Summary: v.summary(), Makers: v.makers(), CreatedAt: v.CreatedAt}
		grant.Adopt = func(ctx context.Context, caller account.Caller) error {
			record.Value.Makers = caller.Making(account.ScheduleCreated)
			return s.Table.Write(ctx, append(caller.DidAll(s.Now(), grant.Adopted()), record.Save())...)
		}
		grant.Delete = func(ctx context.Context, caller account.Caller) error { return s.Delete(ctx, caller, v.ID) }
		return grant
	}), err
}
