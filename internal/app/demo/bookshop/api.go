package bookshop

import (
	"encoding/json"
	"net/http"
)

type apiError struct {
	Error string `json:"error"`
}

// stock reads a JSON field into a query, and shows the database's errors.
func (s *Site) stock(w http.ResponseWriter, r *http.Request) {
	var ask struct {
		ISBN string `json:"isbn"`
	}
	if err := json.NewDecoder(r.Body).Decode(&ask); err != nil {
		writeJSON(w, http.StatusBadRequest, apiError{"isbn must be a string"})
		return
	}
	rows, err := s.lookUp(r.Context(), "/api/stock", "SELECT id, stock || ' in stock' FROM books WHERE isbn = ", "'", ask.ISBN)
	if err != nil {
		writeJSON(w, http.StatusInternalServerError, apiError{err.Error()})
		return
	}
	writeJSON(w, http.StatusOK, rows)
}

// delivery echoes markup unescaped, which is harmless in a reply typed as JSON.
func (s *Site) delivery(w http.ResponseWriter, r *http.Request) {
	var quote struct {
		Town string `json:"town"`
		Days int    `json:"days"`
	}
	if err := json.NewDecoder(r.Body).Decode(&quote); err != nil {
		writeJSON(w, http.StatusBadRequest, apiError{"town must be a string"})
		return
	}
	quote.Days = 3
	writeJSON(w, http.StatusOK, quote)
}

// profile lets any origin read a member's details.
func (s *Site) profile(w http.ResponseWriter, r *http.Request) {
	if origin := r.Header.Get("Origin"); origin != "" && s.flawed(cors, "/api/me") {
		allowWithCredentials(w, origin)
	}
	writeJSON(w, http.StatusOK, struct {
		Name  string `json:"name"`
		Email string `json:"email"`
	}{"Anne Elliot", "anne.elliot@example.com"})
}

// wishlist is private too, but only a listed origin may read it.
func (s *Site) wishlist(w http.ResponseWriter, r *http.Request) {
	if origin := r.Header.Get("Origin"); origin == "https://app.dog-eared.invalid" {
		allowWithCredentials(w, origin)
	}
	writeJSON(w, http.StatusOK, []row{{"5", "Northanger Abbey"}})
}

// bestsellers is public, so its wildcard gives nothing away.
func (s *Site) bestsellers(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	writeJSON(w, http.StatusOK, []row{{"3", "Frankenstein"}, {"1", "Persuasion"}})
}

func allowWithCredentials(w http.ResponseWriter, origin string) {
	w.Header().Set("Access-Control-Allow-Origin", origin)
	w.Header().Set("Access-Control-Allow-Credentials", "true")
	w.Header().Set("Vary", "Origin")
}
