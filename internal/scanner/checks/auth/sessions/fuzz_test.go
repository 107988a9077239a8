package sessions

import (
	"testing"
	"time"

	"assay/internal/devtools/seeded"
)

func FuzzAnIdNeverFollowsItself(f *testing.F) {
	issued := time.Unix(1_900_000_000, 0)
	seeded.Fuzz(f, []string{"user_1041", "dXNlcjoxMg%3D%3D", "1900000000123", "9223372036854775807"}, func(t testing.TB, id string) {
		if r, ok := decodeID(id, issued); ok && (r.number < 0 || r.follows(r)) {
			t.Errorf("%+v", r)
		}
	})
}
