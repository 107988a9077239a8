// Package querylab is the lab for values that become part of a query: SQL that
// shows nothing, a document database, XPath and LDAP. The last three are imitated.
package querylab

import (
	_ "embed"
	"html"
	"net/http"
	"strings"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

// Lab gives the site.
func Lab() lab.Lab {
	return lab.Define(lab.Lab{Name: "queries", New: newSite, Configure: describeAPI})
}

//go:embed home.html
var home string

//go:embed openapi.json
var description string

func describeAPI(scan *spec.Scan) {
	scan.APIDescription = &spec.APIDescription{Content: []byte(description)}
}

var people = []struct{ name, room string }{{"ada", "Engine room"}, {"grace", "Harbour office"}}

// filter says whether a person's name matches a query.
type filter func(name string) bool

func equals(value string) filter { return func(name string) bool { return name == value } }

type site struct{ lab.Options }

func newSite(options lab.Options) http.Handler {
	s, mux := site{options}, http.NewServeMux()
	mux.HandleFunc("GET /{$}", lab.Static(home))
	mux.HandleFunc("GET /visits", s.visits)
	for pattern, parse := range map[string]func(*http.Request) (filter, error){
		"GET /documents": s.formOperators, "POST /documents/search": s.formOperators, "POST /api/search": s.jsonOperators,
		"GET /scripted": s.script,
		"GET /nodes":    s.xpath, "GET /nodes-by-guess": s.xpath, "POST /nodes/search": s.xpath,
		"GET /entries": s.ldap, "GET /entries-by-guess": s.ldap, "POST /entries/search": s.ldap,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.answer(w, r, parse) })
	}
	return lab.Hardened(mux)
}

// answer shows errors only for a POST, so that the other routes need conditions.
func (s site) answer(w http.ResponseWriter, r *http.Request, parse func(*http.Request) (filter, error)) {
	matches, err := parse(r)
	var rooms []string
	for _, person := range people {
		if err == nil && matches(person.name) {
			rooms = append(rooms, person.room)
		}
	}
	if r.Method == http.MethodPost && len(rooms) > 1 {
		s.Damage("a POST to " + r.URL.Path + " matched every record")
	}
	if r.Method == http.MethodPost && err != nil {
		rooms = []string{err.Error()}
	}
	lab.Page(w, "<h1>"+html.EscapeString(r.Form.Encode())+"</h1><p>"+strings.Join(rooms, "<br>")+"</p>")
}
