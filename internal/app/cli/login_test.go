package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/practice/challengelab"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
)

// loginSite has a public front page, and a page behind each of three kinds of login.
func loginSite(t *testing.T, posts *atomic.Int32) string {
	t.Helper()
	private := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Your orders") }
	site := http.NewServeMux()
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><a href="/account">a</a><a href="/feed">b</a><a href="/staff">c</a>
			<form method="post" action="/comments"><input name="text"><button>Add</button></form>`)
	})
	site.Handle("/staff", &challengelab.Digest{Next: private, Algorithm: "MD5", Uses: 9})
	site.HandleFunc("/feed", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("key") != challengelab.Password {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	site.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != "session=0123456789abcdef" {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		private(w, r)
	})
	site.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("password") != challengelab.Password {
			fmt.Fprint(w, `<html><form method="post"><input name="user"><input type="password" name="password"><button>Log in</button></form>`)
			return
		}
		w.Header().Set("Set-Cookie", "session=0123456789abcdef")
		http.Redirect(w, r, "/account", http.StatusFound)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			posts.Add(1)
		}
		site.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestLoginSaysWhatBecameOfEachUser(t *testing.T) {
	slow.Test(t)
	var posts atomic.Int32
	s, site := newShell(t), loginSite(t, &posts)
	config := writeFile(t, "assay.yaml", "target: "+site+`
writes: all
authentication: {type: form, login_url: /login, username: ann, password: "${SECRET}"}
identities:
  - {name: reader, authentication: {type: query, name: key, value: "${SECRET}"}}
  - {name: clerk, authentication: {type: digest, username: ann, password: "${SECRET}"}}
`)
	s.env["SECRET"] = challengelab.Password
	good := s.run("login", "--config", config).exits(0, "primary (form): worked", "/account answers 200 with the credentials, and 302 without",
		"reader (query): worked", "/feed answers 200", "clerk (digest): worked", "/staff answers 200")
	s.env["SECRET"] = "not-the-secret"
	bad := s.run("login", "--config", config).exits(1, "primary (form): failed", "POST "+site+"/login: 200", "reader (query): failed",
		"/feed: 401", "clerk (digest): failed", "refused the answer", "3 logins failed")
	if strings.Contains(good.stdout, challengelab.Password) || strings.Contains(bad.stdout, "not-the-secret") || posts.Load() != 2 {
		t.Errorf("%d posts, and the output is:\n%s%s", posts.Load(), good.stdout, bad.stdout)
	}
}

func TestLoginNeedsCredentialsAndEvidence(t *testing.T) {
	slow.Test(t)
	public := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Welcome") }))
	t.Cleanup(public.Close)
	s := newShell(t)
	s.run("login", public.URL).exits(2, "no login to try")
	config := writeFile(t, "assay.yaml", "authentication: {type: bearer, token: a-token}")
	s.run("login", "--config", config).exits(2, "target")
	trials := decode[[]outcome.LoginTrial](t, s.run("login", public.URL, "--config", config, "--format", "json").exits(4).stdout)
	if len(trials) != 1 || trials[0].Result != outcome.TrialUnconfirmed || len(trials[0].Steps) == 0 {
		t.Errorf("the trials are %+v", trials)
	}
}
