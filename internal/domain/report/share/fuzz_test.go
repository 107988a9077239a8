package share

import (
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/seeded"
)

func FuzzALifetimeIsWholeMinutes(f *testing.F) {
	seeded.Fuzz(f, []string{"30m", "2 Weeks", "999999999999999999d"}, func(t testing.TB, text string) {
		if lifetime, err := parseLifetime(text); err == nil && (lifetime < time.Minute || lifetime%time.Minute != 0) {
			t.Error(lifetime)
		}
	})
}

func FuzzACodeGoesOnlyToAnAllowedDomain(f *testing.F) {
	link := Link{AllowedDomains: []string{"example.com"}}
	seeded.Fuzz(f, []string{"Anne.E+x@Mail.example.com", "a@example.com@other.invalid", "a@bücher.example.com"},
		func(t testing.TB, text string) {
			address, ok := parseAddress(text)
			if !ok {
				return
			}
			if again, ok := parseAddress(address); !ok || again != address || strings.Count(address, "@") != 1 ||
				strings.ContainsAny(address, "\r\n ,;<>%!\"") {
				t.Errorf("%q reads back as %q", address, again)
			}
			if link.allows(address) != (strings.HasSuffix(address, "@example.com") || strings.HasSuffix(address, ".example.com")) {
				t.Errorf("%q is misjudged", address)
			}
		})
}
