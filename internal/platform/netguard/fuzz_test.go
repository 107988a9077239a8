package netguard

import (
	"net/netip"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzARuleReadsBackAsItself(f *testing.F) {
	seeds := []string{"Shop.invalid.:8080", "*.bücher.invalid", "10.1.2.3/8", "[::ffff:127.0.0.1]:80",
		"::ffff:10.0.0.1/128", "fd00::/8", "0x7f.1"}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		rule, err := ParseRule(text)
		if err != nil {
			return
		}
		if again, err := ParseRule(rule.String()); err != nil || again != rule {
			t.Errorf("%s reads back as %s: %v", rule, again, err)
		}
		// Check only judges: nothing is resolved or dialled.
		if (Guard{Rules: []Rule{rule}}).Check(rule.name, netip.AddrPortFrom(neverAllowed[0].Addr().Next(), max(rule.port, 1))) == nil {
			t.Error("the rule allows a link-local address")
		}
	})
}
