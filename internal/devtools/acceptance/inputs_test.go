package acceptance_test

import (
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
)

func TestTheLedgerAddsUpToTheCoverage(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user := harness.Start(t).NewUser()
	id := user.Scan(harness.NewGuestbook(t).Scan())
	counted := func(class string) outcome.InputCounts {
		total := func(status outcome.InputStatus) int {
			return user.Get("/scans/" + id + "/inputs?limit=1&class=" + class + "&status=" + string(status)).Is(200).Pagination.Total
		}
		return outcome.InputCounts{
			Total: total(""), Tested: total(outcome.InputTested), Partial: total(outcome.InputPartial), Held: total(outcome.InputHeld),
			Refused: total(outcome.InputRefused), NotReached: total(outcome.InputNotReached),
		}
	}
	coverage := user.FinalCoverage(id)
	if got := counted(""); got != *coverage.Inputs || got.Tested == 0 || got.Held == 0 || len(coverage.NeverTested) == 0 {
		t.Errorf("the ledger has %+v, and the coverage is %+v", got, coverage)
	}
	for _, class := range coverage.Classes {
		if class.Inputs.Total == 0 {
			continue
		}
		if got := counted(class.Name); got != class.Inputs || class.Status == outcome.Tested && got.Tested < got.Total {
			t.Errorf("the ledger has %+v of %+v", got, class)
		}
	}
}
