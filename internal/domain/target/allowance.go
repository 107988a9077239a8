package target

import (
	"context"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// EveryAccount stands in for an account's id in an allowance that holds for all.
const EveryAccount = "service"

func allowanceKey(accountID string) table.Key {
	return table.Key{Partition: accountID, Sort: "allowances"}
}

// Allow stores the operator's allowances for an account, or with remove takes
// them back. It returns all that the account then has.
func (s Service) Allow(ctx context.Context, accountID string, rules []netguard.Rule, remove bool) (stored []string, err error) {
	if accountID != EveryAccount {
		if _, err := (account.Service{Ports: s.Ports}).Get(ctx, account.Operator(accountID)); err != nil {
			return nil, err
		}
	}
	action := account.AllowanceAdded
	if remove {
		action = account.AllowanceRemoved
	}
	for _, rule := range rules {
		err := table.Retry(ctx, func() error {
			record, err := table.LoadOrNew[[]string](ctx, s.Table, allowanceKey(accountID))
			if err != nil {
				return err
			}
			switch at := slices.Index(record.Value, rule.String()); {
			case remove && at < 0:
				return problem.New(problem.NotFound, "%s is not among the stored allowances", rule)
			case remove:
				record.Value = slices.Delete(record.Value, at, at+1)
			case at < 0:
				record.Value = append(record.Value, rule.String())
			default:
				return nil
			}
			return s.Table.Write(ctx, append(account.Operator(accountID).Did(s.Now(), action, accountID, rule.String()), record.Save())...)
		})
		if err != nil {
			return nil, err
		}
	}
	record, err := table.LoadOrNew[[]string](ctx, s.Table, allowanceKey(accountID))
	return append([]string{}, record.Value...), err
}

// allowances gives every rule of the operator that holds for an account.
func (s Service) allowances(ctx context.Context, accountID string) ([]netguard.Rule, error) {
	records, err := table.LoadAll[[]string](ctx, s.Table, allowanceKey(accountID), allowanceKey(EveryAccount))
	if err != nil {
		return nil, err
	}
	stored, err := netguard.ParseRules(slices.Concat(records[0].Value, records[1].Value))
	return slices.Concat(s.Allowed, stored), err
}
