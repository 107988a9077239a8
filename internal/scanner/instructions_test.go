package scanner

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
)

func requestsTo(site *bookshop.Site, prefix string) []bookshop.Request {
	return slices.DeleteFunc(site.Requests(), func(r bookshop.Request) bool { return !strings.HasPrefix(r.Path, prefix) })
}

func TestOnlyNarrowsTheScope(t *testing.T) {
	for instructions, include := range map[string][]string{
		"Only test /catalogue":             nil,
		"/catalogueのみテストしてください。":           nil,
		"Only test /catalogue and /search": {"/catalogue", "/members"},
	} {
		site := startPractice(t, bookshop.Options{})
		cfg := config(site.URL)
		cfg.Instructions, cfg.Scope.Include = instructions, include
		if s := scan(t, cfg); !found(s, "sql-injection") {
			t.Errorf("%s: the named route was not tested", instructions)
		}
		others := slices.DeleteFunc(site.Requests(), func(r bookshop.Request) bool { return strings.HasPrefix(r.Path, "/catalogue") })
		if len(others) != 1 || others[0].Path != "/" {
			t.Errorf("%s: other requests: %+v", instructions, others)
		}
	}
}

func TestALoginOutsideOnlyWorks(t *testing.T) {
	target := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, err := r.Cookie("sid")
		switch {
		case r.URL.Path == "/login" && r.PostFormValue("password") == "correct-horse":
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "0123456789abcdef"})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case r.URL.Path == "/login":
			writePage(w, `<form method="post"><input name="username"><input type="password" name="password"><button>Log in</button></form>`)
		case err != nil:
			http.Redirect(w, r, "/login", http.StatusSeeOther)
		default:
			echoSite(w, r)
		}
	})
	cfg := config(target)
	cfg.Instructions = "Only test /search"
	cfg.Authentication = &spec.Authentication{Type: spec.AuthForm, LoginURL: "/login", Username: "alice", Password: "correct-horse"}
	if s := scan(t, cfg); !found(s, "reflected-xss") {
		t.Errorf("the page behind the login was not tested: %v", identities(s.Findings()))
	}
}

func TestAnExcludedPathGetsNoRequest(t *testing.T) {
	slow.Test(t)
	for instructions, understood := range map[string]bool{
		"Everything but /catalogue":                 true,
		"请不要测试/catalogue页面。":                        true,
		"Focus on /search, lass /catalogue in Ruhe": false,
		"Testuj tylko /catalogue":                   false,
	} {
		site := startPractice(t, bookshop.Options{})
		cfg := config(site.URL)
		cfg.Instructions = instructions
		s := scan(t, cfg)
		if sent := requestsTo(site, "/catalogue"); len(sent) > 0 || len(requestsTo(site, "/search")) < 2 {
			t.Errorf("%s: /search was not probed, or the excluded path got %+v", instructions, sent)
		}
		if wrote := slices.ContainsFunc(site.Requests(),
			func(r bookshop.Request) bool { return r.Method == http.MethodPost }); wrote != understood {
			t.Errorf("%s: a POST was sent: %t", instructions, wrote)
		}
		if !understood {
			wantWarning(t, s, "instruction_path_left_out", true, "only test /api")
		}
	}
}
