package accesslab

import (
	_ "embed"
	"fmt"
	"net/http"
	"strconv"

	"assay/internal/devtools/practice/lab"
)

var (
	// memberMenu is a format for the caller's id and name.
	//go:embed menu.html
	memberMenu string
	//go:embed adminmenu.html
	adminMenu string
)

func (s *site) addPages(mux *http.ServeMux) {
	mux.HandleFunc("GET /{$}", s.member(false, s.home))
	invoice := func(p *person) string { return fmt.Sprintf("<p>%d euros for %s</p>", p.ID*317, p.Name) }
	mux.HandleFunc("GET /invoices/{id}", s.member(false, s.record(invoice)))
	mux.HandleFunc("GET /statements/{id}", s.member(true, s.record(func(p *person) string { return "<p>Statement of " + p.Mail + "</p>" })))
	mux.HandleFunc("GET /api/letter", s.member(false, s.letter))
	mux.HandleFunc("GET /admin/people", s.member(false, s.forAdministrators("<p>Three people work here</p>")))
	mux.HandleFunc("GET /payroll", s.member(false, s.forAdministrators("<p>Pay rises in May</p>")))
	mux.HandleFunc("GET /admin/console",
		s.member(true, s.forAdministrators("<h1>Admin console</h1><table><tr><td>Queue length</td></tr></table>")))
	mux.HandleFunc("GET /audit", s.member(false, s.audit))

	// These only look like flaws, on both twins.
	mux.HandleFunc("GET /posts/{id}", s.member(false, func(w http.ResponseWriter, r *http.Request, _ *person) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		lab.Page(w, fmt.Sprintf("<p>A post for all members, worth %d points</p>", id*7))
	}))
	mux.HandleFunc("GET /orders/{id}", s.member(false, func(w http.ResponseWriter, r *http.Request, caller *person) {
		if id, _ := strconv.Atoi(r.PathValue("id")); id != caller.ID {
			lab.Page(w, fmt.Sprintf("<h1>Order %d</h1><p>This is not yours</p>", id))
			return
		}
		lab.Page(w, fmt.Sprintf("<h1>Order %d</h1><p>A lamp for %s</p>", caller.ID, caller.Name))
	}))
	mux.HandleFunc("GET /admin/keys", s.member(false, func(w http.ResponseWriter, _ *http.Request, caller *person) {
		if caller.Role != "admin" {
			lab.Page(w, "<h1>Keys</h1><p>Ask an administrator</p>")
			return
		}
		lab.Page(w, "<h1>Keys</h1><p>The cellar key hangs by the door</p>")
	}))
	mux.HandleFunc("GET /staff", s.member(false, forMembers("<h1>Who sits where</h1><p>Bob has the window</p>")))
	mux.HandleFunc("GET /staff/birthdays", s.member(false, forMembers("<h1>Birthdays</h1><p>There is cake on Friday</p>")))
	mux.HandleFunc("GET /api/topics/{id}", s.member(false, func(w http.ResponseWriter, r *http.Request, _ *person) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		lab.JSON(w, http.StatusOK, fmt.Sprintf(`{"user_id": %d, "votes": %d}`, id, id*7))
	}))
	mux.HandleFunc("GET /admin/guide", lab.Static("<h1>Admin guide</h1><table><tr><td>Read this first</td></tr></table>"))
}

func (s *site) home(w http.ResponseWriter, _ *http.Request, caller *person) {
	menu := fmt.Sprintf(memberMenu, caller.ID, caller.Name)
	if caller.Role == "admin" {
		menu += adminMenu
	}
	lab.Page(w, menu)
}

// owner finds the person with this id, if the caller may see that person's records.
func (s *site) owner(id string, caller *person) *person {
	n, err := strconv.Atoi(id)
	if err != nil || n < 1 || n > len(s.people) || (!s.Flawed && n != caller.ID) {
		return nil
	}
	return s.people[n-1]
}

func (s *site) record(show func(*person) string) memberHandler {
	return func(w http.ResponseWriter, r *http.Request, caller *person) {
		if owner := s.owner(r.PathValue("id"), caller); owner != nil {
			lab.Page(w, show(owner))
			return
		}
		http.NotFound(w, r)
	}
}

func (s *site) letter(w http.ResponseWriter, r *http.Request, caller *person) {
	owner := s.owner(r.FormValue("id"), caller)
	if owner == nil {
		http.NotFound(w, r)
		return
	}
	lab.JSON(w, http.StatusOK, fmt.Sprintf(`{"owner_id": %d, "text": "Dear %s"}`, owner.ID, owner.Name))
}

func forMembers(content string) memberHandler {
	return func(w http.ResponseWriter, _ *http.Request, _ *person) { lab.Page(w, content) }
}

func (s *site) forAdministrators(content string) memberHandler {
	return func(w http.ResponseWriter, _ *http.Request, caller *person) {
		if caller.Role != "admin" && !s.Flawed {
			http.Error(w, "forbidden", http.StatusForbidden)
			return
		}
		lab.Page(w, content)
	}
}

func (s *site) audit(w http.ResponseWriter, r *http.Request, caller *person) {
	role := caller.Role
	if cookie, err := r.Cookie("role"); err == nil && s.Flawed {
		role = cookie.Value
	}
	if role != "admin" {
		http.Error(w, "forbidden", http.StatusForbidden)
		return
	}
	lab.Page(w, "<p>Nobody left the light on</p>")
}
