package acceptance_test

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/platform/model"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

func tokensOf(user harness.User) account.TokenUse {
	return harness.Data[wire.Account](user.Get("/account")).ModelTokens
}

func TestConcurrentScansCannotPassTheMonthlyTokens(t *testing.T) {
	t.Parallel()
	service, ctx := harness.Start(t), t.Context()
	user, other := service.NewUser(), service.NewUser()
	porttest.Must(service.Operator.Accounts.Update(ctx, user.AccountID, account.Profile{ModelTokens: new(350)}))
	var granted atomic.Int32
	var scans sync.WaitGroup
	for range 8 {
		scans.Go(func() {
			if _, err := service.Operator.Accounts.Allowance(user.AccountID).Reserve(ctx, 100); err == nil {
				granted.Add(1)
			} else if !errors.Is(err, model.ErrAllowanceSpent) {
				t.Error(err)
			}
		})
	}
	scans.Wait()
	if mine, theirs := tokensOf(user), tokensOf(other); granted.Load() != 3 || mine.Used != 300 ||
		*mine.Limit != 350 || theirs.Used != 0 || *theirs.Limit != 200_000_000 {
		t.Errorf("%d were granted: %+v, and the other account has %+v", granted.Load(), mine, theirs)
	}
}

func TestAReservationSettlesOnceAndNeverOverflows(t *testing.T) {
	t.Parallel()
	service, ctx := harness.Start(t), t.Context()
	user := service.NewUser()
	allowance := service.Operator.Accounts.Allowance(user.AccountID)
	spend := func(reserved int, used ...int) int {
		settle := porttest.Must(allowance.Reserve(ctx, reserved))
		for _, tokens := range used {
			porttest.OK(t, settle(ctx, tokens))
		}
		return tokensOf(user).Used
	}
	refuses := func(tokens int) bool {
		_, err := allowance.Reserve(ctx, tokens)
		return errors.Is(err, model.ErrAllowanceSpent)
	}
	if got := [4]int{spend(1000), spend(100, 40, 0), spend(100, 160), spend(100, math.MinInt)}; got != [4]int{1000, 1040, 1200, 1300} ||
		!refuses(math.MaxInt) {
		t.Errorf("used: %v", got)
	}
	if used := spend(1, math.MaxInt); used < 200_000_000 || !refuses(1) {
		t.Errorf("used: %d", used)
	}
	porttest.Must(service.Operator.Accounts.Update(ctx, user.AccountID, account.Profile{ModelTokens: new(account.UnlimitedTokens)}))
	if used := spend(math.MaxInt, math.MaxInt); used < 200_000_000 || tokensOf(user).Limit != nil {
		t.Errorf("without a budget: %+v", tokensOf(user))
	}
}
