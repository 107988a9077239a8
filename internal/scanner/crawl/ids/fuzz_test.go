package ids

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzIdsArePlainAndFew(f *testing.F) {
	seeded.Fuzz(f, []string{`[{"id":7,"owner":{"userId":"a-1","slug":"b"}},{"id":3,"a":[[[[[[[[[[{"id":1}]]]]]]]]]]}]`},
		func(t testing.TB, body string) {
			all := InJSON([]byte(body), "order")
			for key, value := range OfOneRecord([]byte(body), "order") {
				if all[key] != value {
					t.Errorf("%s is %q of one record, and %q of all", key, value, all[key])
				}
			}
			if len(all) > maxKeys || strings.ContainsAny(strings.Join(slices.Collect(maps.Values(all)), ""), "/?#&<\"\r\n") {
				t.Errorf("%q", all)
			}
		})
}
