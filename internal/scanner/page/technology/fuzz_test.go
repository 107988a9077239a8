package technology

import (
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/internal/devtools/seeded"
)

func FuzzNamesHoldNoMarkupOfTheTarget(f *testing.F) {
	seeded.Fuzz(f, []string{"nginx/1.25.3 PHP/8.2", "WordPress 6.4", "/js/jquery-3.7.1.min.js", "ng-version=17.0.1", "/*! jQuery v3.7.1"},
		func(t testing.TB, text string) {
			header := http.Header{"Server": {text}, "X-Powered-By": {text}, "Set-Cookie": {text}}
			for _, name := range In(Evidence{header, text, []string{text}, []string{text}, text}) {
				if len(name) > 80 || !utf8.ValidString(name) || strings.ContainsAny(name, "<>\"\r\n\x1b") {
					t.Errorf("%q", name)
				}
			}
		})
}
