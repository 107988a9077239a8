package account_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/faulty"
	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/model"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
)

func tokensOf(t *testing.T, accounts account.Service, id string) account.TokenUse {
	return porttest.Must(accounts.TokenUse(t.Context(), porttest.Must(accounts.Get(t.Context(), account.Operator(id)))))
}

func TestAnAccountStoredWithoutABudgetGetsItsPlans(t *testing.T) {
	t.Parallel()
	accounts := harness.OpenLocal(t, nil).Operator.Accounts
	for plan, want := range map[string]int{"starter": 5e6, "professional": 20e6, "business": 100e6, "enterprise": 200e6} {
		id := ids.New("acct")
		row := json.RawMessage(`{"id":"` + id + `","name":"Old","email":"old@example.test","plan":"` + plan +
			`","limits":{"requests_per_minute":60,"concurrent_scans":1},"created_at":"2026-01-01T00:00:00Z","keys":null}`)
		porttest.OK(t, accounts.Table.Write(t.Context(), table.NewRecord(table.Key{Partition: id, Sort: "account"}, row).Save()))
		porttest.Must(accounts.Allowance(id).Reserve(t.Context(), want))
		if _, err := accounts.Allowance(id).Reserve(t.Context(), 0); !errors.Is(err, model.ErrAllowanceSpent) ||
			*tokensOf(t, accounts, id).Limit != want {
			t.Errorf("%s: %v, %+v", plan, err, tokensOf(t, accounts, id))
		}
	}
}

func TestAReservationSettlesInItsOwnMonth(t *testing.T) {
	t.Parallel()
	l, ctx := harness.OpenLocal(t, nil), t.Context()
	accounts, id := l.Operator.Accounts, l.NewUser().AccountID
	settle := porttest.Must(accounts.Allowance(id).Reserve(ctx, 500))
	const month = 31 * 24 * time.Hour
	l.Clock.Advance(month)
	porttest.Must(accounts.Allowance(id).Reserve(ctx, 900))
	porttest.OK(t, settle(ctx, 20))
	later := tokensOf(t, accounts, id)
	l.Clock.Advance(-month)
	if earlier := tokensOf(t, accounts, id); earlier.Used != 20 || later.Used != 900 || earlier.Month >= later.Month {
		t.Errorf("%+v, then %+v", earlier, later)
	}
}

func TestSettlingAgainAfterAFaultRefundsOnce(t *testing.T) {
	t.Parallel()
	l, ctx := harness.OpenLocal(t, nil), t.Context()
	for _, fault := range []faulty.Fault{faulty.Before, faulty.After} {
		accounts, id := l.Operator.Accounts, l.NewUser().AccountID
		porttest.Must(accounts.Allowance(id).Reserve(ctx, 1000))
		settle := porttest.Must(accounts.Allowance(id).Reserve(ctx, 500))
		var hit bool
		l.Faults.Use(faulty.Nth(2, fault, &hit))
		err := settle(ctx, 20)
		l.Faults.Use(nil)
		if porttest.OK(t, settle(ctx, 20)); err == nil || tokensOf(t, accounts, id).Used != 1020 {
			t.Errorf("a fault %s the write: %v, %+v", fault, err, tokensOf(t, accounts, id))
		}
	}
}
