package crlf_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/crlf"
)

// language writes its own reply, since net/http would remove the line break.
func language(encode func(string) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Language: %s\r\n\r\nSaved.", encode(r.FormValue("lang")))
		_ = conn.Close()
	}
}

func TestLineBreakInAHeader(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: crlf.Check(), Path: "/language?lang=en", Flawed: language(strings.Clone), Sound: language(url.QueryEscape),
	})
}
