package jwt

import (
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzAForgedTokenKeepsItsClaims(f *testing.F) {
	seeded.Fuzz(f, []string{`{"alg":"HS256","kid":"a"}|{"sub":"<7>","exp":1e99,"a":[null]}`, `{"alg":"none"}|{}`},
		func(t testing.TB, text string) {
			header, claims, _ := strings.Cut(text, "|")
			original, ok := parse(encoding.EncodeToString([]byte(header)) + "." + encoding.EncodeToString([]byte(claims)) + ".c2ln")
			if !ok {
				return
			}
			forged, ok := parse(original.unsigned("none") + ".")
			before, _ := original.expiry()
			if after, _ := forged.expiry(); !ok || forged.algorithm() != "none" || len(forged.claims) != len(original.claims) ||
				!after.Equal(before) {
				t.Errorf("%+v became %+v", original, forged)
			}
		})
}
