package portscan

import (
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzAGreetingGivesOnlyPlainWords(f *testing.F) {
	seeded.Fuzz(f, []string{"SSH-2.0-OpenSSH_9.6p1\r\n", "220 (vsFTPd 3.0.5)", "HTTP/1.0 200 OK\r\nServer: nginx/1.25", "\xff\xfb"},
		func(t testing.TB, greeting string) {
			if s := (Service{}).recognise(greeting); len(s.Product) > 0 && strings.ContainsFunc(s.Product, func(r rune) bool {
				return r < ' ' || r > 'z' || r == '<'
			}) {
				t.Errorf("%q", s.Product)
			}
		})
}
