package bookshop

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"strings"
	"time"
)

var (
	// layout is a format for a title, a body, a time and a trace id. With the last two, no two replies are alike.
	//
	//go:embed pages/layout.html
	layout string
	//go:embed pages/home.html
	homePage string
	//go:embed pages/members.html
	membersPage string
	//go:embed pages/contact.html
	contactPage string
)

// page writes an HTML reply. Inline scripts in body carry the nonce "{nonce}".
func (s *Site) page(w http.ResponseWriter, status int, title, body string) {
	nonce := rand.Text()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if !s.flawed(clickjacking, everywhere) {
		w.Header().Set("X-Frame-Options", "DENY")
	}
	if !s.flawed(csp, everywhere) {
		w.Header().Set("Content-Security-Policy",
			"default-src 'self'; script-src 'nonce-"+nonce+"'; object-src 'none'; base-uri 'none'")
	}
	w.WriteHeader(status)
	body = strings.ReplaceAll(body, `nonce="{nonce}"`, `nonce="`+nonce+`"`)
	_, _ = fmt.Fprintf(w, layout, title, body, time.Now().UTC().Format(time.RFC3339Nano), rand.Text())
}

func (s *Site) static(title, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { s.page(w, http.StatusOK, title, body) }
}

func (s *Site) notFound(w http.ResponseWriter, _ *http.Request) {
	s.page(w, http.StatusNotFound, "Not found", "<p>We looked on every shelf.</p>")
}

// echo returns text for a page: as it came where the route is flawed, else escaped.
func (s *Site) echo(route, text string) string {
	if s.flawed(reflectedXSS, route) {
		return text
	}
	return html.EscapeString(text)
}

// list renders rows as links below prefix.
func list(prefix string, rows []row) string {
	if len(rows) == 0 {
		return "<p>Nothing matches.</p>"
	}
	var items strings.Builder
	for _, r := range rows {
		fmt.Fprintf(&items, "<li><a href=\"%s%s\">%s</a></li>\n", prefix, html.EscapeString(r.ID), html.EscapeString(r.Text))
	}
	return "<ul>\n" + items.String() + "</ul>"
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
}
