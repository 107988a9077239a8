package bookshop

import (
	"cmp"
	"net/http"
	"slices"
)

// out sends the visitor wherever the link says.
func (s *Site) out(w http.ResponseWriter, r *http.Request) {
	if !s.flawed(openRedirect, "/out") {
		s.back(w, r)
		return
	}
	redirect(w, cmp.Or(r.FormValue("to"), "/"))
}

// back sends the visitor only to pages that it knows.
func (s *Site) back(w http.ResponseWriter, r *http.Request) {
	to := r.FormValue("to")
	if !slices.Contains([]string{"/basket", "/help"}, to) {
		to = "/"
	}
	redirect(w, to)
}

func redirect(w http.ResponseWriter, to string) {
	w.Header().Set("Location", to)
	w.WriteHeader(http.StatusFound)
}
