package cookies_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/config/cookies"
)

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
			server := httptest.NewUnstartedServer(checktest.Page("<p>Home", "Set-Cookie: "+c.cookie))
			if c.https {
				server.StartTLS()
			} else {
				server.Start()
			}
			t.Cleanup(server.Close)
			target := checktest.Open(t, spec.Scan{Target: server.URL, TLS: spec.TLS{Insecure: true}})
			findings := target.Endpoint(cookies.Check(), target.Get("/"))
			checktest.Expect(t, findings, c.cwe != "")
			if stored, _ := json.Marshal(findings); c.cwe != "" && (findings[0].CWE != c.cwe || strings.Contains(string(stored), value)) {
				t.Errorf("want %s and no value: %s", c.cwe, stored)
			}
		})
	}
}

func TestCookieThatOnlyAnonymousUsersGet(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(r.Cookies()) == 0 {
			w.Header().Set("Set-Cookie", "session=0123456789abcdef")
		}
	}))
	t.Cleanup(server.Close)
	given := &spec.Authentication{Type: spec.AuthCookie, Value: "session=fedcba9876543210"}
	checktest.Expect(t, checktest.Open(t, spec.Scan{Target: server.URL, Authentication: given}).Site(cookies.Check()), true)
}
