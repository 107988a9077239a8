package enumeration_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/auth/enumeration"
)

const form = `<form method="post"><input name="username"><input type="password" name="password"><button>Log in</button></form>`

const session = "9f86d081884c7d659a2feaa0"

func site(unknownName string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		cookie, err := r.Cookie("session")
		switch {
		case err == nil && cookie.Value == session:
			checktest.HTML(w, `<h1>Your account</h1><a href="/logout">Log out</a>`)
		case r.URL.Path != "/login":
			http.Redirect(w, r, "/login", http.StatusFound)
		case r.Method == http.MethodGet:
			checktest.HTML(w, form)
		case r.FormValue("username") != "ann.elliot":
			checktest.HTML(w, "<p>"+unknownName+"</p>"+form)
		case r.FormValue("password") != "persuasion-1817":
			checktest.HTML(w, "<p>Wrong password.</p>"+form)
		default:
			http.SetCookie(w, &http.Cookie{Name: "session", Value: session})
			http.Redirect(w, r, "/account", http.StatusFound)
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
		Type: spec.AuthForm, LoginURL: server.URL + "/login", Username: "ann.elliot", Password: "persuasion-1817",
	}
	return target
}

func TestUnknownNameIsRefusedOtherwise(t *testing.T) {
	target := open(t, site("No such user."))
	findings := target.Part(enumeration.Check(), "")
	checktest.Expect(t, findings, true)
	f := findings[0]
	if f.PathMethod() != http.MethodPost || f.URL != target.URL+"/login" || !slices.Equal(f.Places, []string{"/login"}) {
		t.Errorf("reported at %s %s, and %q", f.PathMethod(), f.URL, f.Places)
	}
	if f.Method != http.MethodGet || f.Route != "*" {
		t.Errorf("its fingerprint is now that of %s %s", f.Method, f.Route)
	}
	checktest.Expect(t, open(t, site("Wrong password.")).Part(enumeration.Check(), ""), false)
}

func TestANameThatIsRefusedForItsFormShowsNothing(t *testing.T) {
	sound, wellFormed := site("Wrong password."), regexp.MustCompile(`^[a-z]+\.[a-z]+$`)
	checktest.Expect(t, open(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && !wellFormed.MatchString(r.FormValue("username")) {
			checktest.HTML(w, "<p>Write your name as first.last.</p>"+form)
		} else {
			sound(w, r)
		}
	}).Part(enumeration.Check(), ""), false)
}
