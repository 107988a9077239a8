// Package execlab is the lab for values that are run: by a shell, a template
// engine, an XML parser, or as part of a reply's head. All are imitated in memory.
package execlab

import (
	_ "embed"
	"fmt"
	"html"
	"net/http"
	"strings"

	"assay/internal/devtools/practice/lab"
)

// Lab gives the site.
func Lab() lab.Lab {
	return lab.Define(lab.Lab{Name: "execution", New: newSite, Configure: describeAPI})
}

//go:embed home.html
var home string

type site struct{ lab.Options }

func newSite(options lab.Options) http.Handler {
	s, mux := site{options}, http.NewServeMux()
	mux.HandleFunc("GET /{$}", lab.Static(home))
	for pattern, answer := range map[string]func(value string) string{
		"GET /lookup":  func(v string) string { return s.shell("locate ", v, "") },
		"GET /measure": func(v string) string { return s.shell("locate '", v, "' -n") },
		// Only a pipe passes, and the ordinary value shows nothing.
		"POST /reach": func(v string) string {
			return s.shell("locate ", strings.NewReplacer(";", "", "&", "", "$", "", "`", "", "\n", "").Replace(v), "")
		},
		// Only a semicolon passes, and no output is shown.
		"GET /warm": func(v string) string {
			if !strings.ContainsAny(v, "|&$`\n") {
				s.shell("locate ", v, "")
			}
			return "Warming."
		},
		"GET /greet":      s.greet,
		"GET /price":      s.price,
		"GET /formula":    s.formula,
		"GET /calculator": calculate,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			lab.Page(w, "<pre>"+html.EscapeString(answer(r.FormValue("v")))+"</pre>")
		})
	}
	mux.HandleFunc("GET /language", s.language)
	mux.HandleFunc("POST /stock", s.stock)
	return lab.Hardened(mux)
}

// language writes its own head, since net/http would remove the line breaks.
func (s site) language(w http.ResponseWriter, r *http.Request) {
	value := s.Either(r.FormValue("v"), strings.NewReplacer("\r", "", "\n", "").Replace(r.FormValue("v")))
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, "HTTP/1.1 only", http.StatusHTTPVersionNotSupported)
		return
	}
	// A line that is no header would make the client drop the whole reply.
	lines := strings.Split(value, "\n")
	if len(lines) > 1 && !strings.HasPrefix(lines[1], "X-") {
		value = strings.TrimSpace(lines[0])
	}
	fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/plain\r\nContent-Language: "+value+"\r\n\r\nChosen.")
	_ = conn.Close()
}
