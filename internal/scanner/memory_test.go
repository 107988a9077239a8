package scanner

import (
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/slow"
	"assay/internal/scanner/memory"
)

// With so little, nearly every page is counted, and units are stopped and made to wait all through the scan.
func TestAScanThatIsShortOfMemoryLosesNothing(t *testing.T) {
	slow.Test(t)
	site, env := startPractice(t, bookshop.Options{}), loopbackEnv()
	env.Memory = memory.NewAllowance(96 << 10)
	s, err := Open(asMember(site), env, nil, Spent{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	wantFindings(t, finish(t, s), expected(everyFlaw))
	wantComplete(t, s)
	if damage := site.Damage(); len(damage) > 0 {
		t.Errorf("damage: %v", damage)
	}
}
