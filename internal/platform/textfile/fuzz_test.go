package textfile

import (
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"assay/internal/devtools/seeded"
)

func FuzzEachEncodingGivesTheSameText(f *testing.F) {
	seeded.Fuzz(f, []string{"café 🙂\r\n", "\ufeffa: b", "\xff\xfea\x00=\xd8", "\xfe\xff\x00a"}, func(t testing.TB, raw string) {
		text, err := Decode([]byte(raw))
		if err != nil {
			return
		}
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(text)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		again, err := Decode(wide)
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") || err != nil || again != strings.TrimPrefix(text, "\ufeff") {
			t.Errorf("%q reads as %q from UTF-16: %v", text, again, err)
		}
	})
}
