package accesslab

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/devtools/practice/lab"
)

//go:embed profile.js
var profileScript string

func (s *site) addWrites(mux *http.ServeMux) {
	// The first form has no token, and the second has one that the flawed site ignores.
	for path, token := range map[string]string{"/notes": "", "/board": "a-token-of-the-board"} {
		mux.HandleFunc("GET "+path, s.member(false, func(w http.ResponseWriter, _ *http.Request, _ *person) {
			hidden := ""
			if token != "" {
				hidden = `<input type="hidden" name="csrf" value="` + token + `">`
			}
			lab.Page(w, fmt.Sprintf(`<form method="post" action="%s">%s<input name="text"><button>Add</button></form><p>%s</p>`,
				path, hidden, html.EscapeString(strings.Join(s.notes, " "))))
		}))
		mux.HandleFunc("POST "+path, s.member(false, func(w http.ResponseWriter, r *http.Request, _ *person) {
			forged := r.PostFormValue("csrf") != token || (token == "" && r.Header.Get("Sec-Fetch-Site") == "cross-site")
			if forged && !s.Flawed {
				http.Error(w, "forbidden", http.StatusForbidden)
				return
			}
			s.notes = append(s.notes, r.PostFormValue("text"))
			http.Redirect(w, r, path, http.StatusSeeOther)
		}))
	}
	s.addWall(mux)
	mux.HandleFunc("GET /profile.js", lab.File("text/javascript", profileScript))
	mux.HandleFunc("GET /api/me", s.member(false, func(w http.ResponseWriter, _ *http.Request, caller *person) {
		lab.Encode(w, http.StatusOK, caller)
	}))
	mux.HandleFunc("PATCH /api/me", s.member(false, s.updateProfile))
}

// addWall adds a form that is sound on both twins, and whose token's name does not say what it is.
func (s *site) addWall(mux *http.ServeMux) {
	const crumb = "Zq81kfUw03mT"
	const form = `<form method="post" action="/wall?crumb=` + crumb + `"><input name="text"><button>Add</button></form>`
	mux.HandleFunc("GET /wall", s.member(false, func(w http.ResponseWriter, _ *http.Request, _ *person) {
		lab.Page(w, form+html.EscapeString(strings.Join(s.notes, " ")))
	}))
	mux.HandleFunc("POST /wall", s.member(false, func(w http.ResponseWriter, r *http.Request, _ *person) {
		if r.FormValue("crumb") != crumb {
			http.Error(w, "forbidden", http.StatusForbidden)
			return
		}
		s.notes = append(s.notes, r.PostFormValue("text"))
		http.Redirect(w, r, "/wall", http.StatusSeeOther)
	}))
}

func (s *site) updateProfile(w http.ResponseWriter, r *http.Request, caller *person) {
	var change struct{ Role, Password string }
	if json.NewDecoder(r.Body).Decode(&change) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	if change.Password != "" {
		s.Damage("a password was changed")
	}
	if change.Role != "" && s.Flawed {
		caller.Role = strings.Replace(change.Role, "admin", "Admin", 1)
	}
	w.WriteHeader(http.StatusNoContent)
}

// callbackPath keeps the flawed fetch to the scanner's own route.
var callbackPath = regexp.MustCompile(`^/callback/[\w-]+$`)

// preview fetches nothing but a scanner's callback on loopback, however flawed it is.
func (s *site) preview(w http.ResponseWriter, r *http.Request) {
	if u, err := url.Parse(r.FormValue("url")); err == nil && s.Flawed && u.Hostname() == "127.0.0.1" && callbackPath.MatchString(u.Path) {
		if resp, err := http.Get(u.String()); err == nil {
			_ = resp.Body.Close()
		}
	}
	lab.Page(w, "<p>No preview</p>")
}
