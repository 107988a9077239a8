package mail

import (
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzASenderCannotAddAHeader(f *testing.F) {
	seeded.Fuzz(f, []string{"Assay <reports@example.com>", `"A, B" <a+b@example.com>`, "=?utf-8?q?a=0D=0Ab?= <a@example.com>"},
		func(t testing.TB, text string) {
			if sender, err := ParseSender(text); err == nil && (sender.Name == "" || strings.ContainsAny(sender.Address, "\r\n<> ")) {
				t.Errorf("%q", sender)
			}
		})
}
