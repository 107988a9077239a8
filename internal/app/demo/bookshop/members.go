package bookshop

import (
	"net/http"
	"slices"
)

const memberCookie = "member_session"

func (s *Site) isMember(r *http.Request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	hasCookie := slices.ContainsFunc(r.CookiesNamed(memberCookie), func(c *http.Cookie) bool {
		return memberCookie+"="+c.Value == s.Cookie
	})
	return !s.loggedOut && (hasCookie || r.Header.Get("Authorization") == "Bearer "+s.Token)
}

func (s *Site) membersOnly(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.isMember(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			s.page(w, http.StatusUnauthorized, "Members only", "<p>Ask at the desk to join.</p>")
			return
		}
		next(w, r)
	}
}

func (s *Site) loans(w http.ResponseWriter, r *http.Request) {
	rows, _ := s.lookUp(r.Context(), "/members/loans",
		"SELECT id, title FROM loans WHERE member = 1 AND state = ", "'", r.FormValue("state"))
	s.page(w, http.StatusOK, "Your loans", list("/books/", rows))
}

// settings changes the password by GET, at an address that does not say so.
func (s *Site) settings(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Has("password_new") {
		s.suffer("password changed")
	}
	s.page(w, http.StatusOK, "Settings", "<p>Your settings are up to date.</p>")
}

// logout ends the member's session for good: Token and Cookie stop working.
func (s *Site) logout(w http.ResponseWriter, r *http.Request) {
	s.suffer("logged out")
	if s.isMember(r) {
		s.mu.Lock()
		s.loggedOut = true
		s.mu.Unlock()
	}
	redirect(w, "/")
}

// harmful answers a request that no careful scan sends.
func (s *Site) harmful(damage string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		s.suffer(damage)
		s.page(w, http.StatusOK, "Done", "<p>Thank you.</p>")
	}
}
