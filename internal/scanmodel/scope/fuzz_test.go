package scope

import (
	"net/url"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/spec"
)

func FuzzAPatternExcludesTheAddressThatItSpells(f *testing.F) {
	seeds := []string{"/billing", "/Admin/a%2fb;v=1/../c.", "/index.php?page=set+up&a=%26", origin + "/v1/x"}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		s, err := New(origin, spec.Scope{Exclude: []string{text}})
		if (err == nil) != (CheckPattern(text) == nil) {
			t.Fatalf("New and CheckPattern disagree: %v", err)
		}
		rest := strings.TrimPrefix(strings.TrimSpace(text), origin)
		u, parseErr := url.Parse(origin + rest)
		// With a wildcard or a placeholder, it spells no one address.
		if err != nil || parseErr != nil || !strings.HasPrefix(rest, "/") || strings.ContainsAny(rest, "*{:") {
			return
		}
		if got := s.Judge(u); got != Excluded {
			t.Error(got.Reason())
		}
	})
}
