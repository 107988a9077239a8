package headers

import (
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzTheFirstOfARepeatedDirectiveHolds(f *testing.F) {
	seeded.Fuzz(f, []string{"default-src 'self'; SCRIPT-SRC * 'unsafe-inline';; frame-ancestors", "script-src https://*:443/a"},
		func(t testing.TB, text string) {
			longer := parsePolicy(text + ";script-src 'none'")
			for name, sources := range parsePolicy(text) {
				if !slices.Equal(longer[name], sources) || name != strings.ToLower(name) {
					t.Errorf("%q is %q, and then %q", name, sources, longer[name])
				}
			}
		})
}
