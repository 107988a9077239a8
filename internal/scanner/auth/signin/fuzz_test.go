package signin

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/internal/devtools/seeded"
	"assay/internal/scanner/endpoint"
)

func FuzzALoginPageLeadsOnlyToHTTP(f *testing.F) {
	address := &url.URL{Scheme: "https", Host: "shop.invalid", Path: "/login"}
	seeds := []string{
		`<base href="/a/"><form method=post action="in"><label>Name<input name=u></label><input type=password name=p><select name=s>` +
			`<option>a</select><button>Go`,
		`<meta http-equiv=refresh content="0; url=/next"><a href="javascript:go()">Sign in</a><form action="//id.invalid/">`,
	}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		p := readPage(address, &endpoint.Response{Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(text)})
		next := []string{p.refresh, p.loginLink}
		for _, form := range p.forms {
			next = append(next, form.action)
		}
		for _, to := range next {
			if to != "" && !strings.HasPrefix(to, "http") {
				t.Errorf("it leads to %q", to)
			}
		}
	})
}

func FuzzATokenIsAStringOfTheReply(f *testing.F) {
	seeded.Fuzz(f, []string{"$.items[0].token\n" + `{"items":[{"token":"abc"}]}`,
		"/data/jwt\n" + `{"data":{"jwt":"a.b.c"},"expires_in":1e99}`}, func(t testing.TB, text string) {
		path, reply, _ := strings.Cut(text, "\n")
		for _, token := range []string{textAt([]byte(reply), path), usualToken([]byte(reply), 3)} {
			if token != "" && utf8.ValidString(reply) && !strings.Contains(reply, `\`) && !strings.Contains(reply, `"`+token+`"`) {
				t.Errorf("%q is made up", token)
			}
		}
	})
}
