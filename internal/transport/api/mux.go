package api

import (
	"net/http"
	"strings"
)

// fixedPaths stand where a record's id otherwise does.
var fixedPaths = []string{Prefix + "/reports/branding", Prefix + "/reports/schedules"}

// Mux finds the route of a request. Each of fixedPaths has routes of its own, because one
// http.ServeMux refuses /reports/schedules/{id} beside /reports/{id}/download as ambiguous.
type Mux struct{ under map[string]*http.ServeMux }

// NewMux makes a Mux that gives unknown requests to missing.
func NewMux(missing http.Handler) Mux {
	m := Mux{map[string]*http.ServeMux{}}
	for _, path := range append([]string{""}, fixedPaths...) {
		m.under[path] = http.NewServeMux()
		m.under[path].Handle("/", missing)
	}
	return m
}

// Handle adds an operation.
func (m Mux) Handle(o Operation, handler http.Handler) {
	m.For(o.Path).Handle(o.Method+" "+o.Path, handler)
}

// For gives the routes among which a clean path's is.
func (m Mux) For(path string) *http.ServeMux {
	for _, fixed := range fixedPaths {
		if strings.HasPrefix(path+"/", fixed+"/") {
			return m.under[fixed]
		}
	}
	return m.under[""]
}
