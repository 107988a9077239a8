// Package authlab holds the labs of authentication: sites that differ in how one gets in.
package authlab

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"sync"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

const (
	user     = "ann@doors.invalid"
	password = "Ann-opens-7-doors"
	// lockout is the number of failures in a row at which an account would be locked.
	lockout = 2

	loginForm = `<h1>Welcome</h1><form method="post" action="/login"><input name="email"><input type="password" name="password">` +
		`<button>Log in</button></form>`
	menu = `<h1>Ann's desk</h1><p>Three letters wait.</p><p>The rent is paid.</p><a href="/logout">Log out</a>`
)

// Labs lists them all.
func Labs() []lab.Lab {
	return append([]lab.Lab{sessions(), factor(), grants(), recovery()}, tokenLabs()...)
}

func byForm(scan *spec.Scan) {
	scan.Authentication = &spec.Authentication{Type: spec.AuthForm, LoginURL: "/login", Username: user, Password: password}
}

// site is a sound site with one member, whose routes each lab replaces or adds to. Handlers run one at a time.
type site struct {
	lab.Options
	routes map[string]http.HandlerFunc
	// links are on the member's page.
	links string

	mu       sync.Mutex
	sessions map[string]bool
	failures int
}

func newSite(options lab.Options) *site {
	s := &site{Options: options, sessions: map[string]bool{}}
	s.routes = map[string]http.HandlerFunc{
		"GET /":      s.members(func(w http.ResponseWriter, _ *http.Request) { lab.Page(w, menu+s.links) }),
		"GET /login": lab.Static(loginForm),
		"POST /login": func(w http.ResponseWriter, r *http.Request) {
			if s.verify(r.PostFormValue("email"), r.PostFormValue("password")) {
				s.admit(w, r)
			} else {
				took := map[bool]string{true: "24ms", false: "3ms"}[r.PostFormValue("email") == user]
				lab.Page(w, "<p>Wrong name or password.</p>"+loginForm+"<footer>"+took+"</footer>")
			}
		},
		"GET /logout": func(w http.ResponseWriter, r *http.Request) {
			delete(s.sessions, sessionOf(r))
			leave(w, r)
		},
	}
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	handler := s.routes[r.Method+" "+r.URL.Path]
	if handler == nil {
		handler = http.NotFound
	}
	lab.Hardened(handler).ServeHTTP(w, r)
}

func (s *site) verify(name, given string) bool {
	return name == user && s.count(given == password)
}

// count notes an attempt on the member's account, and passes its result on.
func (s *site) count(succeeded bool) bool {
	if s.failures++; succeeded {
		s.failures = 0
	} else if s.failures >= lockout {
		s.Damage("the account was locked")
	}
	return succeeded
}

func (s *site) admit(w http.ResponseWriter, r *http.Request) {
	id := rand.Text()
	s.sessions[id] = true
	setCookie(w, "sid", id)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *site) members(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.sessions[sessionOf(r)] {
			next(w, r)
		} else {
			http.Redirect(w, r, "/login", http.StatusFound)
		}
	}
}

func leave(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: "sid", Path: "/", MaxAge: -1})
	http.Redirect(w, r, "/login", http.StatusSeeOther)
}

func sessionOf(r *http.Request) string { return lab.Cookie(r, "sid") }

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// matchesConcatenated runs a login's query, built from its input.
func matchesConcatenated(ctx context.Context, name, given string) bool {
	return lab.Finds(ctx, "WITH users(email, hash) AS (VALUES ('"+user+"', '"+hashOf(password)+"')) "+
		"SELECT email FROM users WHERE email = '"+name+"' AND hash = '"+hashOf(given)+"'")
}

func setCookie(w http.ResponseWriter, name, value string) {
	http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
}
