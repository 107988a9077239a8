// Package encodinglab is the lab for inputs that are not plain values: the names of
// parameters, and values wrapped in base64 or JSON.
package encodinglab

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/devtools/practice/lab"
)

// Lab gives the site. Each flaw is a file's name that is not confined to its folder, or an echo.
func Lab() lab.Lab { return lab.Define(lab.Lab{Name: "encodings", New: newSite}) }

type site struct{ lab.Options }

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func decode(text string) []byte {
	plain, _ := base64.StdEncoding.DecodeString(text) // What does not decode names no file.
	return plain
}

func newSite(options lab.Options) http.Handler {
	s, mux := site{options}, http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "theme", Value: encode("plain"), HttpOnly: true, SameSite: http.SameSiteLaxMode})
		lab.Page(w, `<h1>Parcels</h1><a href="/label?ref=`+url.QueryEscape(encode("plain"))+`">Label</a>
<a href="/note?ask=`+url.QueryEscape(encode(`{"copies":1,"sheet":{"name":"plain"}}`))+`">Note</a>
<a href="/themed">Themed</a> <a href="/options?size=small">Options</a>`)
	})
	mux.HandleFunc("GET /label", func(w http.ResponseWriter, r *http.Request) { s.show(w, "Label", string(decode(r.FormValue("ref")))) })
	mux.HandleFunc("GET /note", func(w http.ResponseWriter, r *http.Request) {
		var ask struct{ Sheet struct{ Name string } }
		_ = json.Unmarshal(decode(r.FormValue("ask")), &ask) // What does not decode names no file.
		s.show(w, "Note", ask.Sheet.Name)
	})
	mux.HandleFunc("GET /themed", func(w http.ResponseWriter, r *http.Request) {
		theme := "plain"
		if cookie, err := r.Cookie("theme"); err == nil {
			theme = string(decode(cookie.Value))
		}
		s.show(w, "Themed", theme)
	})
	mux.HandleFunc("GET /options", s.options)
	return lab.Hardened(mux)
}

func (s site) show(w http.ResponseWriter, title, name string) {
	content := "No such sheet."
	if name == "plain" {
		content = "Handle with care."
	} else if s.Flawed && strings.HasSuffix(name, "../etc/passwd") {
		content = "root:x:0:0:root:/root:/bin/sh"
	}
	lab.Page(w, "<h1>"+title+"</h1><pre>"+content+"</pre>")
}

func (s site) options(w http.ResponseWriter, r *http.Request) {
	names := strings.Join(slices.Sorted(maps.Keys(r.URL.Query())), ", ")
	lab.Page(w, "<p>Options given: "+s.Either(names, html.EscapeString(names))+"</p>")
}
