package mfa_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/auth/mfa"
)

const form = `<form method="post"><input name="username"><input type="password" name="password"><button>Log in</button></form>`

const session, halfSession = "9f86d081884c7d659a2feaa0", "c55ad015a3bf4f1b2b0b822c"

func site(waitsForCode bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		cookies := r.Header.Get("Cookie")
		switch {
		case r.URL.Path == "/code":
			checktest.HTML(w, `<form method="post"><input name="otp" autocomplete="one-time-code"><button>Verify</button></form>`)
		case strings.Contains(cookies, session), strings.Contains(cookies, halfSession) && !waitsForCode:
			checktest.HTML(w, `<h1>Your account</h1><a href="/logout">Log out</a>`)
		case r.URL.Path != "/login":
			http.Redirect(w, r, "/login", http.StatusFound)
		case r.Method == http.MethodGet:
			checktest.HTML(w, form)
		default:
			http.SetCookie(w, &http.Cookie{Name: "session", Value: halfSession})
			http.Redirect(w, r, "/code", http.StatusFound)
		}
	}
}

func open(t *testing.T, site http.HandlerFunc) *checktest.Target {
	t.Helper()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	target := checktest.Open(t,
		spec.Scan{Target: server.URL, Authentication: &spec.Authentication{Type: spec.AuthCookie, Value: "session=" + session}})
	target.Env.User.LoginCheck.URL = server.URL + "/account"
	target.Env.User.Authentication = &spec.Authentication{
		Type: spec.AuthForm, LoginURL: server.URL + "/login", Username: "ann.elliot", Password: "persuasion-1817", TOTPSecret: "JBSWY3DPEHPK3PXP",
	}
	return target
}

func TestPageOpensBeforeTheCode(t *testing.T) {
	checktest.Expect(t, open(t, site(false)).Part(mfa.Skipped(), ""), true)
	checktest.Expect(t, open(t, site(true)).Part(mfa.Skipped(), ""), false)
}
