package headers_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/config/headers"
)

const (
	link = `<a href="/">Home</a>`
	csp  = "Content-Security-Policy: "
)

func TestClickjacking(t *testing.T) {
	for _, c := range []struct {
		page, lines string
		flawed      bool
	}{
		{link, "", true},
		{link, "X-Frame-Options: ALLOW-FROM https://a.invalid", true},
		{link, csp + "default-src 'none'", true},
		{link, csp + "frame-ancestors https:\nX-Frame-Options: DENY", true},
		{link + `<meta http-equiv="Content-Security-Policy" content="frame-ancestors 'none'">`, "", true},
		{link, "X-Frame-Options: deny", false},
		{link, "X-Frame-Options: SAMEORIGIN\nX-Frame-Options: SAMEORIGIN", false},
		{link, csp + "frame-ancestors 'self' https://*.shop.invalid", false},
		{link, csp + "frame-ancestors *, frame-ancestors 'none'", false},
		{"<p>Nothing to click</p>", "", false},
	} {
		t.Run(c.lines, func(t *testing.T) {
			target := checktest.Serve(t, checktest.Page(c.page, c.lines))
			checktest.Expect(t, target.Endpoint(headers.Clickjacking(), target.Get("/")), c.flawed)
		})
	}
}

func TestCSP(t *testing.T) {
	for _, c := range []struct{ page, lines, want string }{
		{link, "", "missing_csp"},
		{link, "Content-Security-Policy-Report-Only: default-src 'self'", "missing_csp"},
		{link, csp + "frame-ancestors 'none'", "weak_csp"},
		{link, csp + "default-src 'self' 'unsafe-inline'", "weak_csp"},
		{link, csp + "default-src 'none'; script-src https:", "weak_csp"},
		{link, csp + "script-src 'self' data:", "weak_csp"},
		{link, csp + "default-src 'self'; style-src 'unsafe-inline'; img-src *", ""},
		{link, csp + "script-src 'nonce-abc' 'unsafe-inline' 'strict-dynamic' https:", ""},
		{link, csp + "script-src *\n" + csp + "script-src 'self'", ""},
		{link, csp + "sandbox", ""},
		{`<meta http-equiv="content-security-policy" content="default-src 'self'">`, "", ""},
	} {
		t.Run(c.lines, func(t *testing.T) {
			target := checktest.Serve(t, checktest.Page(c.page, c.lines))
			findings := target.Endpoint(headers.CSP(), target.Get("/"))
			checktest.Expect(t, findings, c.want != "")
			if c.want != "" && (findings[0].Subcategory != c.want || findings[0].Confidence != outcome.Observed) {
				t.Errorf("got %s, %s", findings[0].Subcategory, findings[0].Confidence)
			}
		})
	}
}

func TestOnlyPagesNeedProtection(t *testing.T) {
	target := checktest.Serve(t, func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode("a") })
	checktest.Expect(t, target.Endpoint(headers.CSP(), target.Get("/")), false)
	checktest.Expect(t, target.Endpoint(headers.Clickjacking(), target.Get("/")), false)
}
