package redact

import (
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzNoSurroundingsHideASecret(f *testing.F) {
	const secret = "s3cret/with space&more"
	seeded.Fuzz(f, []string{`a%25|%2&amp;\u00e9`, `\ud83d\ude42&#x26;|\x2`,
		`<input name=token value="a1b2c3d4">|{"name":"key","value":"%41\"dmin"} password: admin`,
		"anne@example.com 4111 1111 1111 1111|eyJhbGciOiJIUzI1.eyJzdWIiOiIx.x"}, func(t testing.TB, text string) {
		r := New(secret)
		r.AddPassword("kim", "admin")
		r.Observe("http://site/", nil, []byte(text))
		before, after, _ := strings.Cut(text, "|")
		for name, encode := range encoders {
			if got := r.Text(before + encode(secret) + after); strings.Contains(got, encode(secret)) {
				t.Errorf("%s: %q", name, got)
			}
		}
	})
}
