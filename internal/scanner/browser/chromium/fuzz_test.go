package chromium

import (
	"strings"
	"testing"
	"unicode/utf8"

	"assay/internal/devtools/seeded"
)

func FuzzSocketFramesPassUnchanged(f *testing.F) {
	seeded.Fuzz(f, []string{"\x81\x02hi\x89\x00", "\x01\x82abcd\x09\x0b\x80\x7e\x00\x01!", "\x82\x7f\xff\xff\xff\xff\xff\xff\xff\xffa"},
		func(t testing.TB, stream string) {
			var out strings.Builder
			copyMessages(&out, strings.NewReader(stream), func() bool { return true }, func(text string) {
				if !utf8.ValidString(text) || len(text) > maxMessageBytes {
					t.Errorf("noted %q", text)
				}
			})
			if !strings.HasPrefix(stream, out.String()) {
				t.Errorf("passed on %q", out.String())
			}
		})
}
