package bookshop

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"text/template"
)

const (
	basketCookie = "basket_session"
	shelfCookie  = "shelf"
)

// search echoes its query into HTML text.
func (s *Site) search(w http.ResponseWriter, r *http.Request) {
	q := r.FormValue("q")
	rows, _ := s.store.query(r.Context(), "SELECT id, title FROM books WHERE instr(lower(title), lower(?))", q)
	s.page(w, http.StatusOK, "Search", "<p>Results for "+s.echo("/search", q)+"</p>\n"+list("/books/", rows))
}

// searchAuthors echoes its query in three contexts, each escaped in its own way.
func (s *Site) searchAuthors(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	rows, _ := s.store.query(r.Context(), "SELECT id, name FROM authors WHERE instr(lower(name), lower(?))", name)
	s.page(w, http.StatusOK, "Authors", fmt.Sprintf(
		"<p data-query=\"%s\">Results for %s</p>\n%s\n<script nonce=\"{nonce}\">const query = '%s';</script>",
		url.QueryEscape(name), html.EscapeString(name), list("/authors/", rows), template.JSEscapeString(name)))
}

// billing echoes its query into a script's string.
func (s *Site) billing(w http.ResponseWriter, r *http.Request) {
	invoice := r.FormValue("invoice")
	if !s.flawed(reflectedXSS, "/billing") {
		invoice = template.JSEscapeString(invoice)
	}
	s.page(w, http.StatusOK, "Invoices",
		"<p>Ask at the desk for a copy.</p>\n<script nonce=\"{nonce}\">const invoice = '"+invoice+"';</script>")
}

// help echoes the Referer header.
func (s *Site) help(w http.ResponseWriter, r *http.Request) {
	from := s.echo("/help", cmp.Or(r.Referer(), "the front door"))
	s.page(w, http.StatusOK, "Help", "<p>You came from "+from+". Ring the bell and we will be with you.</p>")
}

// previewReview has two flawed fields and a sound one.
func (s *Site) previewReview(w http.ResponseWriter, r *http.Request) {
	const route = "/reviews/preview"
	s.page(w, http.StatusOK, "Your review", fmt.Sprintf(
		"<p>By %s</p>\n<input readonly value=\"%s\">\n<textarea readonly>%s</textarea>",
		html.EscapeString(r.PostFormValue("reader")),
		s.echo(route, r.PostFormValue("headline")),
		s.echo(route, r.PostFormValue("review"))))
}

// catalogue shows the database's errors.
func (s *Site) catalogue(w http.ResponseWriter, r *http.Request) {
	rows, err := s.lookUp(r.Context(), "/catalogue", "SELECT id, title FROM books WHERE genre = ", "'", r.FormValue("genre"))
	if err != nil {
		s.page(w, http.StatusInternalServerError, "Something went wrong", "<pre>"+html.EscapeString(err.Error())+"</pre>")
		return
	}
	s.page(w, http.StatusOK, "Catalogue", list("/books/", rows))
}

// book hides the database's errors, so only a true and a false condition show its flaw.
func (s *Site) book(w http.ResponseWriter, r *http.Request) {
	rows, err := s.lookUp(r.Context(), "/books/{id}", "SELECT author, title FROM books WHERE id = ", "", r.PathValue("id"))
	if err != nil || len(rows) == 0 {
		s.notFound(w, r)
		return
	}
	s.page(w, http.StatusOK, "Book", fmt.Sprintf("<p>%s</p>\n<a href=\"/authors/%s\">More by this author</a>",
		html.EscapeString(rows[0].Text), html.EscapeString(rows[0].ID)))
}

func (s *Site) author(w http.ResponseWriter, r *http.Request) {
	rows, err := s.store.query(r.Context(), "SELECT id, title FROM books WHERE author = ?", r.PathValue("id"))
	if err != nil || len(rows) == 0 {
		s.notFound(w, r)
		return
	}
	s.page(w, http.StatusOK, "By this author", list("/books/", rows))
}

// recommended reads a preference from a cookie, and answers 200 whatever the database says.
func (s *Site) recommended(w http.ResponseWriter, r *http.Request) {
	shelf := "adventure"
	if cookie, err := r.Cookie(shelfCookie); err != nil {
		http.SetCookie(w, &http.Cookie{Name: shelfCookie, Value: shelf, Path: "/recommended", SameSite: http.SameSiteLaxMode})
	} else if shelf, err = url.PathUnescape(cookie.Value); err != nil {
		shelf = cookie.Value
	}
	rows, _ := s.lookUp(r.Context(), "/recommended", "SELECT id, title FROM books WHERE genre = ", "'", shelf)
	s.page(w, http.StatusOK, "Recommended", list("/books/", rows))
}

func (s *Site) basket(w http.ResponseWriter, _ *http.Request) {
	http.SetCookie(w, &http.Cookie{
		Name: basketCookie, Value: rand.Text(), Path: "/basket",
		HttpOnly: !s.flawed(cookieFlags, everywhere), SameSite: http.SameSiteLaxMode,
	})
	s.page(w, http.StatusOK, "Basket", `<p>Persuasion <a href="/basket/delete?item=1">Delete</a></p>`)
}
