package redact

import (
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzNoSurroundingsHideASecret(f *testing.F) {
	const secret = "s3cret/with space&more"
	r := New(secret)
	seeded.Fuzz(f, []string{`a%25|%2&amp;\u00e9`, `\ud83d\ude42&#x26;|\x2`,
		"anne@example.com 4111 1111 1111 1111|eyJhbGciOiJIUzI1.eyJzdWIiOiIx.x"}, func(t testing.TB, text string) {
		before, after, _ := strings.Cut(text, "|")
		for name, encode := range encoders {
			if got := r.Text(before + encode(secret) + after); strings.Contains(got, encode(secret)) {
				t.Errorf("%s: %q", name, got)
			}
		}
	})
}
