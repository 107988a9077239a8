package cors_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/access/cors"
)

type fixture struct {
	name                         string
	allow                        func(origin string) string
	credentials, private, flawed bool
}

func (f fixture) scan(t *testing.T, auth spec.Authentication) []outcome.Finding {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", f.allow(r.Header.Get("Origin")))
		w.Header().Set("Access-Control-Allow-Credentials", fmt.Sprint(f.credentials))
		user := "guest"
		if f.private && r.Header.Get("Cookie")+r.Header.Get("Authorization") != "" {
			user = "Anne Elliot"
		}
		fmt.Fprintf(w, `{"user": %q, "at": %d}`, user, time.Now().UnixNano())
	}))
	t.Cleanup(server.Close)
	target := checktest.Open(t, spec.Scan{Target: server.URL, Authentication: &auth})
	return target.Endpoint(cors.Check(), target.Get("/me"))
}

func echo(origin string) string { return origin }

func always(origin string) func(string) string { return func(string) string { return origin } }

func byPrefix(origin string) string {
	if strings.HasPrefix(origin, "http://127.0.0.1") {
		return origin
	}
	return ""
}

var cookie = spec.Authentication{Type: spec.AuthCookie, Value: "session=0123456789abcdef"}

func TestGrants(t *testing.T) {
	for _, f := range []fixture{
		{"echo", echo, true, true, true},
		{"null", always("null"), true, true, true},
		{"prefix", byPrefix, true, true, true},
		{"echo on public data", echo, true, false, false},
		{"echo without credentials", echo, false, true, false},
		{"wildcard", always("*"), false, true, false},
		{"wildcard with credentials", always("*"), true, true, false},
		{"fixed list", always("https://app.invalid"), true, true, false},
	} {
		t.Run(f.name, func(t *testing.T) {
			findings := f.scan(t, cookie)
			checktest.Expect(t, findings, f.flawed)
			if stored, _ := json.Marshal(findings); strings.Contains(string(stored), "Elliot") {
				t.Errorf("private data was kept: %s", stored)
			}
		})
	}
}

func TestATokenRatesLowerThanACookie(t *testing.T) {
	f := fixture{allow: echo, credentials: true, private: true}
	for complexity, auth := range map[string]spec.Authentication{"AC:L": cookie, "AC:H": {Type: spec.AuthBearer, Token: "0123456789abcdef"}} {
		findings := f.scan(t, auth)
		checktest.Expect(t, findings, true)
		if !strings.Contains(findings[0].CVSSVector, complexity) {
			t.Errorf("%s: vector %s, want %s", auth.Type, findings[0].CVSSVector, complexity)
		}
	}
}

func TestAReplyThatNeedsThePagesTokenIsNotReadableElsewhere(t *testing.T) {
	for _, needsToken := range []bool{true, false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
			w.Header().Set("Access-Control-Allow-Credentials", "true")
			user := "guest"
			if r.Header.Get("Cookie") != "" && (!needsToken || r.Header.Get("X-Site-Nonce") != "") {
				user = "Anne Elliot"
			}
			fmt.Fprintf(w, `{"user": %q}`, user)
		}))
		t.Cleanup(server.Close)
		target := checktest.Open(t, spec.Scan{Target: server.URL, Authentication: &cookie})
		call := target.Get("/me")
		call.Header = http.Header{"X-Site-Nonce": {"fa461d8075"}}
		checktest.Expect(t, target.Endpoint(cors.Check(), call), !needsToken)
	}
}
