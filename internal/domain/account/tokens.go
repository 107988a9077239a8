package account

import (
	"context"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/model"
	"assay/internal/platform/table"
)

const (
	// UnlimitedTokens stands for no monthly budget of model tokens.
	UnlimitedTokens = -1
	// mostTokens bounds budgets and counts, so that no sum overflows and JSON keeps each exact.
	mostTokens = 1_000_000_000_000_000
)

var planTokens = map[Plan]int{Starter: 5_000_000, Professional: 20_000_000, Business: 100_000_000, Enterprise: 200_000_000}

// tokenLimit is the monthly budget, or nil if there is none.
func (a Account) tokenLimit() *int {
	switch {
	case a.ModelTokens == nil:
		return new(planTokens[a.Plan])
	case *a.ModelTokens == UnlimitedTokens:
		return nil
	default:
		return a.ModelTokens
	}
}

// TokenUse is where an account's budget of model tokens stands.
type TokenUse struct {
	Month string `json:"month" doc:"The calendar month in UTC, such as 2026-03."`
	Limit *int   `json:"limit" doc:"Null when the operator has lifted the budget."`
	Used  int    `json:"used" doc:"With what is reserved for calls in flight. A call that uses more than it reserved can take it past the limit."`
}

func monthOf(t time.Time) string { return t.UTC().Format("2006-01") }

// Every call of a model writes here twice, so these rows are apart from the one that authenticates.
func tokensKey(accountID, monthOrReservation string) table.Key {
	return table.Key{Partition: accountID + "#tokens", Sort: monthOrReservation}
}

// TokenUse reads what an account has used in the current month.
func (s Service) TokenUse(ctx context.Context, a Account) (TokenUse, error) {
	month := monthOf(s.Now())
	used, err := table.LoadOrNew[int](ctx, s.Table, tokensKey(a.ID, month))
	return TokenUse{Month: month, Limit: a.tokenLimit(), Used: used.Value}, err
}

// Allowance gives the monthly budget that all scans of an account share.
func (s Service) Allowance(accountID string) model.Allowance { return allowance{s, accountID} }

type allowance struct {
	service   Service
	accountID string
}

// Reserve implements model.Allowance. A reservation is a row that its settlement
// deletes, so settling can be repeated, even after a write whose outcome is unknown.
func (a allowance) Reserve(ctx context.Context, tokens int) (settle func(context.Context, int) error, _ error) {
	const settleWithin = 90 * 24 * time.Hour
	rows, now := a.service.Table, a.service.Now()
	keys := []table.Key{tokensKey(a.accountID, monthOf(now)), tokensKey(a.accountID, ids.New("reserved"))}
	tokens = min(max(tokens, 0), mostTokens)
	err := table.Retry(ctx, func() error {
		owner, err := a.service.load(ctx, a.accountID)
		if err != nil {
			return err
		}
		records, err := table.LoadAll[int](ctx, rows, keys...)
		if err != nil || records[1].Exists() {
			return err
		}
		month, reservation := records[0], records[1]
		if limit := owner.Value.tokenLimit(); limit != nil && month.Value+max(tokens, 1) > *limit {
			return model.ErrAllowanceSpent
		}
		month.Value = min(month.Value+tokens, mostTokens)
		reservation.Value, reservation.ExpiresAt = tokens, now.Add(settleWithin)
		return rows.Write(ctx, month.Save(), reservation.Save())
	})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, used int) error { return settleTokens(ctx, rows, keys, used) }, nil
}

// settleTokens takes the keys of a month and of a reservation in it.
func settleTokens(ctx context.Context, rows table.Table, keys []table.Key, used int) error {
	return table.Retry(ctx, func() error {
		records, err := table.LoadAll[int](ctx, rows, keys...)
		if err != nil || !records[1].Exists() {
			return err
		}
		month, reservation := records[0], records[1]
		if used >= 0 { // a count that cannot be true earns no refund
			month.Value = min(max(0, month.Value-reservation.Value)+min(used, mostTokens), mostTokens)
		}
		return rows.Write(ctx, month.Save(), reservation.Delete())
	})
}
