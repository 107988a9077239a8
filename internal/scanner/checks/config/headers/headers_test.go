package headers_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/config/headers"
)

const (
	link = `<a href="/">Home</a>`
	csp  = "Content-Security-Policy: "
)

// replying answers with a page and the given header lines.
func replying(page, lines string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for line := range strings.Lines(lines) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			w.Header().Add(name, value)
		}
		checktest.HTML(w, page)
	}
}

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
			target := checktest.Serve(t, replying(c.page, c.lines))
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
			target := checktest.Serve(t, replying(c.page, c.lines))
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

func TestCookieFlags(t *testing.T) {
	const value = "=0123456789abcdef"
	for _, c := range []struct {
		cookie string
		https  bool
		cwe    string
	}{
		{"PHPSESSID" + value, false, "CWE-1004"},
		{"connect.sid" + value + "; Secure", true, "CWE-1004"},
		{"session" + value + "; HttpOnly", true, "CWE-614"},
		{"session" + value + "; HttpOnly; Secure", true, ""},
		{"session" + value + "; HttpOnly", false, ""},
		{"session" + value + "; Max-Age=0", false, ""},
		{"session" + value + "\nSet-Cookie: session" + value + "; HttpOnly", false, ""},
		{"XSRF-TOKEN" + value, false, ""},
		{"last_author" + value, false, ""},
		{"logged_in=yes", false, ""},
	} {
		t.Run(c.cookie, func(t *testing.T) {
			server := httptest.NewUnstartedServer(replying(link, "Set-Cookie: "+c.cookie))
			if c.https {
				server.StartTLS()
			} else {
				server.Start()
			}
			t.Cleanup(server.Close)
			target := checktest.Open(t, spec.Scan{Target: server.URL, TLS: spec.TLS{Insecure: true}})
			findings := target.Endpoint(headers.CookieFlags(), target.Get("/"))
			checktest.Expect(t, findings, c.cwe != "")
			if stored, _ := json.Marshal(findings); c.cwe != "" && (findings[0].CWE != c.cwe || strings.Contains(string(stored), value)) {
				t.Errorf("want %s and no value: %s", c.cwe, stored)
			}
		})
	}
}

func TestCookieThatOnlyStrangersGet(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(r.Cookies()) == 0 {
			w.Header().Set("Set-Cookie", "session=0123456789abcdef")
		}
	}))
	t.Cleanup(server.Close)
	given := &spec.Authentication{Type: spec.AuthCookie, Value: "session=fedcba9876543210"}
	checktest.Expect(t, checktest.Open(t, spec.Scan{Target: server.URL, Authentication: given}).Site(headers.CookieFlags()), true)
}
