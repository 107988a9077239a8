package xss_test

import (
	"html"
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/client/xss"
)

func TestAnEchoOnlyInTheMessageAboutAQuote(t *testing.T) {
	page := func(escape func(string) string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if checktest.HTML(w, "<h1>Names</h1>"); strings.Contains(r.FormValue("v"), "'") {
				checktest.HTML(w, "<p>Cannot read "+escape(r.FormValue("v")))
			}
		}
	}
	checktest.Verify(t, checktest.Case{Check: xss.Reflected(), Path: "/?v=ada", Flawed: page(strings.Clone), Sound: page(html.EscapeString)})
}
