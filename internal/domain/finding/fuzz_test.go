package finding

import (
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzARangeOfOneMomentIsNotEmpty(f *testing.F) {
	seeded.Fuzz(f, []string{"2030-01-31", "2030-01-31t12:00:00 02:00", "2030-01-31 12:00", "2030-01-31T12:00:00.5Z"},
		func(t testing.TB, text string) {
			from, err := parseMoment("from", text, false)
			if to, toErr := parseMoment("to", text, true); (err == nil) != (toErr == nil) || to.Before(from) {
				t.Errorf("from %v (%v) to %v (%v)", from, err, to, toErr)
			}
		})
}
