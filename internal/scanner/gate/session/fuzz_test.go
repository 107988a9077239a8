package session

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/redact"
)

func FuzzACookieStaysWithItsSiteAndAddsNoOther(f *testing.F) {
	from, other := &url.URL{Scheme: "https", Host: "www.shop.invalid", Path: "/a/b"}, &url.URL{Scheme: "https",
		Host: "other.test", Path: "/a/b"}
	seeded.Fuzz(f, []string{"sid=abcdefgh12; Domain=.Shop.invalid; Path=/; Secure", `a="b c"; Max-Age=5; Domain=other.test`},
		func(t testing.TB, line string) {
			s := New(spec.Scan{Target: from.String()}, redact.New())
			s.Observe(from, http.Header{"Set-Cookie": {line}}, KeepAll)
			own, foreign := http.Header{}, http.Header{}
			s.Apply(from, own, Full)
			s.Apply(other, foreign, Full)
			if strings.ContainsAny(own.Get("Cookie"), ";\r\n\x00") || len(foreign) > 0 {
				t.Errorf("sent %q, and elsewhere %q", own, foreign)
			}
		})
}
