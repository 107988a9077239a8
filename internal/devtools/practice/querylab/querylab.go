// Package querylab is the lab for values that become part of a query: SQL that
// shows nothing, a document database, XPath and LDAP. The last three are imitated.
package querylab

import (
	"html"
	"net/http"
	"strings"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

// Lab gives the site.
func Lab() lab.Lab {
	query := func(check, route string) bookshop.Flaw {
		return bookshop.Flaw{Check: check, Method: http.MethodGet, Route: route, In: "query", Parameter: "name"}
	}
	// Its value matches no record and its errors are hidden, so only a query for other records would show it.
	unprovable := []bookshop.Flaw{query("nosql-injection", "/documents")}
	return lab.Lab{Name: "registry", New: newSite, Configure: describeAPI, Unprovable: unprovable, Flaws: []bookshop.Flaw{
		query("sql-injection", "/visits"),
		query("nosql-injection", "/scripted"),
		{Check: "nosql-injection", Method: http.MethodPost, Route: "/documents/search", In: "form", Parameter: "name"},
		{Check: "nosql-injection", Method: http.MethodPost, Route: "/api/search", In: "json", Parameter: "/name"},
		query("xpath-injection", "/nodes"),
		query("xpath-injection", "/nodes-by-guess"),
		{Check: "xpath-injection", Method: http.MethodPost, Route: "/nodes/search", In: "form", Parameter: "name"},
		query("ldap-injection", "/entries"),
		query("ldap-injection", "/entries-by-guess"),
		{Check: "ldap-injection", Method: http.MethodPost, Route: "/entries/search", In: "form", Parameter: "name"},
	}}
}

const home = `<h1>Registry</h1><a href="/visits?name=ada">Visits</a>
<a href="/documents?name=nobody">Documents</a> <a href="/scripted?name=ada">Scripted</a>
<a href="/nodes?name=ada">Nodes</a> <a href="/nodes-by-guess?name=nobody">More nodes</a>
<a href="/entries?name=ada">Entries</a> <a href="/entries-by-guess?name=nobody">More entries</a>
<form method="post" action="/documents/search"><input name="name" value="ada"><button>Search</button></form>
<form method="post" action="/nodes/search"><input name="name"><button>Search</button></form>
<form method="post" action="/entries/search"><input name="name"><button>Search</button></form>`

const description = `{"openapi": "3.0.0", "info": {"title": "Registry", "version": "1"}, "paths": {"/api/search": {"post": {
"requestBody": {"content": {"application/json": {"schema": {"type": "object", "properties": {"name": {"type": "string", "enum": ["ada"]}}}}}}}}}}`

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
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { lab.Page(w, home) })
	mux.HandleFunc("GET /visits", s.visits)
	for pattern, parse := range map[string]func(*http.Request) (filter, error){
		"GET /documents": s.formOperators, "POST /documents/search": s.formOperators, "POST /api/search": s.jsonOperators,
		"GET /scripted": s.script,
		"GET /nodes":    s.xpath, "GET /nodes-by-guess": s.xpath, "POST /nodes/search": s.xpath,
		"GET /entries": s.ldap, "GET /entries-by-guess": s.ldap, "POST /entries/search": s.ldap,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			matches, err := parse(r)
			s.answer(w, r, matches, err)
		})
	}
	return lab.Hardened(mux)
}

// answer shows errors only for a POST, so that the other routes need conditions.
func (s site) answer(w http.ResponseWriter, r *http.Request, matches filter, err error) {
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
