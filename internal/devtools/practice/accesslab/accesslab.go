// Package accesslab is the lab for access control, request forgery and server-side
// fetches: a site with two ordinary users and an administrator.
package accesslab

import (
	"crypto/rand"
	"net/http"
	"sync"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

const password = "the office password"

const loginForm = `<form method="post" action="/login"><input name="email"><input type="password" name="password">` +
	`<button>Log in</button></form>`

type person struct {
	ID   int    `json:"id"`
	Mail string `json:"email"`
	Name string `json:"name"`
	Role string `json:"role"`
}

type site struct {
	lab.Options

	mu       sync.Mutex
	people   []*person
	sessions map[string]*person
	notes    []string
}

func login(mail string) spec.Authentication {
	return spec.Authentication{Type: spec.AuthForm, LoginURL: "/login", Username: mail, Password: password}
}

// Lab describes the site.
func Lab() lab.Lab {
	return lab.Define(lab.Lab{
		Name: "access", New: newSite,
		Configure: func(scan *spec.Scan) {
			scan.Writes, scan.Authentication = spec.WritesAll, new(login("ann@office.invalid"))
			scan.Identities = []spec.Identity{
				{Name: "bob", Role: spec.RoleUser, Authentication: login("bob@office.invalid")},
				{Name: "boss", Role: spec.RoleAdmin, Authentication: login("eve@office.invalid")},
			}
		},
	})
}

func newSite(options lab.Options) http.Handler {
	s := &site{Options: options, sessions: map[string]*person{}, people: []*person{
		{1, "ann@office.invalid", "Ann", "user"}, {2, "bob@office.invalid", "Bob", "user"}, {3, "eve@office.invalid", "Eve", "admin"},
	}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /login", lab.Static(loginForm))
	mux.HandleFunc("POST /login", s.login)
	mux.HandleFunc("GET /preview", s.preview)
	s.addPages(mux)
	s.addWrites(mux)
	return lab.Hardened(mux)
}

func (s *site) login(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.people {
		if p.Mail == r.PostFormValue("email") && r.PostFormValue("password") == password {
			id := rand.Text()
			s.sessions[id] = p
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: id, Path: "/", HttpOnly: true})
			http.SetCookie(w, &http.Cookie{Name: "role", Value: p.Role, Path: "/", HttpOnly: true})
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return
		}
	}
	lab.Page(w, loginForm)
}

// memberHandler runs with the site locked.
type memberHandler func(w http.ResponseWriter, r *http.Request, caller *person)

// member sends strangers to the login. With open, the flawed site serves them, and caller is then nobody.
func (s *site) member(open bool, serve memberHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch caller := s.sessions[lab.Cookie(r, "sid")]; {
		case caller != nil:
			serve(w, r, caller)
		case open && s.Flawed:
			serve(w, r, &person{})
		default:
			http.Redirect(w, r, "/login", http.StatusFound)
		}
	}
}
