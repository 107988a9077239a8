package sanitize

import (
	"net/http"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/redact"
)

func FuzzAModelNeverSeesASecretOfAPage(f *testing.F) {
	const secret = "s3cret-of-the-session"
	redactor := redact.New(secret)
	seeded.Fuzz(f, []string{`<form action="/a?k=|"><input name=k value="|"><p>|</p>`, `<a href=/|>|</a><script>"|"</script><!--|-->`},
		func(t testing.TB, page string) {
			reply := &endpoint.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}},
				Body: []byte(strings.ReplaceAll(page, "|", secret))}
			if shown := Reply(redactor, reply); strings.Contains(shown, secret) {
				t.Errorf("%q", shown)
			}
		})
}
