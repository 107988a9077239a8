package scanner

import (
	"crypto/rand"
	"html"
	"net/http"
	"strings"
	"sync"
	"testing"

	"assay/internal/scanmodel/spec"
)

const clubPassword = "correct horse 7"

// club is a site behind a login form with a one-time token. It has a reflected
// XSS at /search for members, and one at /admin for the user root.
type club struct {
	URL string
	// lifetime is the number of requests after which a session dies; 0 is never.
	lifetime int
	// inPlace shows strangers the login form with status 200, at whatever address.
	inPlace bool
	// menu is on every member's page, and extra serves what it links to.
	menu  string
	extra func(w http.ResponseWriter, r *http.Request, session string) bool

	mu       sync.Mutex
	sessions map[string]*clubSession
	tokens   map[string]bool
	// attempts counts the passwords sent for real users, and hits the requests by path.
	attempts, logins int
	hits             map[string]int
}

type clubSession struct {
	user string
	used int
}

func (c *club) start(t *testing.T) *club {
	t.Helper()
	c.sessions, c.tokens, c.hits = map[string]*clubSession{}, map[string]bool{}, map[string]int{}
	c.URL = serve(t, c.ServeHTTP)
	return c
}

func formLogin(user string) spec.Authentication {
	return spec.Authentication{Type: spec.AuthForm, LoginURL: "/login", Username: user, Password: clubPassword}
}

func (c *club) config() spec.Scan {
	cfg := config(c.URL)
	cfg.Authentication = new(formLogin("ann"))
	return cfg
}

func (c *club) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hits[r.URL.Path]++
	id := ""
	if cookie, err := r.Cookie("sid"); err == nil {
		id = cookie.Value
	}
	session := c.sessions[id]
	if session != nil {
		if session.used++; c.lifetime > 0 && session.used > c.lifetime {
			delete(c.sessions, id)
			session = nil
		}
	}
	switch {
	case c.extra != nil && c.extra(w, r, id):
	case r.URL.Path == "/login":
		c.login(w, r)
	case session == nil && c.inPlace:
		c.loginForm(w, "")
	case session == nil:
		http.Redirect(w, r, "/login", http.StatusFound)
	default:
		c.membersPage(w, r, session.user)
	}
}

func (c *club) loginForm(w http.ResponseWriter, notice string) {
	token := rand.Text()
	c.tokens[token] = true
	writePage(w, notice+`<form action="/find"><input name="words"><button>Search</button></form>
		<form method="post" action="/login"><input type="hidden" name="csrf" value="`+token+`">
		<input name="who"><input type="password" name="password"><input type="submit" name="go" value="Sign in"></form>`)
}

func (c *club) login(w http.ResponseWriter, r *http.Request) {
	user, token := r.PostFormValue("who"), r.PostFormValue("csrf")
	known := user == "ann" || user == "root"
	if known {
		c.attempts++
	}
	valid := c.tokens[token]
	delete(c.tokens, token)
	switch {
	case r.Method != http.MethodPost:
		c.loginForm(w, "")
	case !valid || r.PostFormValue("go") == "" || !known || r.PostFormValue("password") != clubPassword:
		c.loginForm(w, "Wrong name or password.")
	default:
		c.admit(w, r, user)
	}
}

func (c *club) admit(w http.ResponseWriter, r *http.Request, user string) {
	id := rand.Text()
	c.sessions[id] = &clubSession{user: user}
	c.logins++
	http.SetCookie(w, &http.Cookie{Name: "sid", Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (c *club) membersPage(w http.ResponseWriter, r *http.Request, user string) {
	menu := `<a href="/logout">Log out</a><a href="/search?q=one">Search</a><a href="/news?day=mon">News</a>` + c.menu
	if user == "root" {
		menu += `<a href="/admin?note=hello">Admin</a>`
	}
	switch path := r.URL.Path; {
	case path == "/search":
		writePage(w, menu+"<p>"+r.FormValue("q")+"</p>")
	case path == "/admin" && user == "root":
		writePage(w, menu+"<p>"+r.FormValue("note")+"</p>")
	case path == "/admin":
		http.Error(w, "forbidden", http.StatusForbidden)
	case path == "/" || path == "/news" || strings.HasPrefix(path, "/room-"):
		writePage(w, menu+"<p>"+html.EscapeString(path+r.FormValue("day"))+"</p>")
	default:
		http.NotFound(w, r)
	}
}

func (c *club) count(path string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.hits[path]
}

func xssRoutes(s *Scan) string {
	var routes []string
	for _, id := range identities(s.Findings()) {
		if words := strings.Fields(id); words[0] == "reflected-xss" {
			routes = append(routes, words[2])
		}
	}
	return strings.Join(routes, " ")
}

func wantXSS(t *testing.T, s *Scan, routes string) {
	t.Helper()
	if got := xssRoutes(s); got != routes {
		t.Errorf("XSS at %q, want %q; leads %+v", got, routes, s.Coverage().Leads)
	}
	wantComplete(t, s)
}
