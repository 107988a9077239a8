//go:build !race

package selfscan

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api"
	"assay/internal/transport/dashboard"
)

// reach is how far a scan got with a route.
type reach int

const (
	missed reach = iota
	// heldBack routes are listed as untested, because the write policy refused them.
	heldBack
	// asked routes only ever refused.
	asked
	served
)

// reaches holds the furthest reach of each pattern.
type reaches map[string]reach

func (r reaches) note(pattern string, now reach) { r[pattern] = max(r[pattern], now) }

// onlyRefuse are the pages that need a one-time secret which no user holds.
var onlyRefuse = []string{"GET /callback/{token}", "GET /sign-in/with/{account}/callback", "GET /settings/slack/callback"}

// everyRoute gives the patterns of the dashboard and the API, and a way to find an endpoint's.
func everyRoute() (patterns []string, patternOf func(outcome.Endpoint) string) {
	patterns = dashboard.Patterns()
	pages, operations := http.NewServeMux(), api.NewMux(http.NotFoundHandler())
	for _, pattern := range patterns {
		pages.Handle(pattern, http.NotFoundHandler())
	}
	for _, o := range api.Operations() {
		operations.Handle(o, http.NotFoundHandler())
		patterns = append(patterns, o.Method+" "+o.Path)
	}
	return patterns, func(e outcome.Endpoint) string {
		r := httptest.NewRequest(e.Method, e.URL, nil)
		_, pattern := pages.Handler(r)
		if pattern == "" {
			_, pattern = operations.For(r.URL.Path).Handler(r)
		}
		return pattern
	}
}

// gaps lists each route that reads and never served the scan, and each that writes and was neither sent nor listed as held back.
func (r reaches) gaps(patterns []string) (gaps []string) {
	for _, pattern := range patterns {
		least := heldBack
		if slices.Contains(onlyRefuse, pattern) {
			least = asked
		} else if strings.HasPrefix(pattern, "GET ") {
			least = served
		}
		if r[pattern] < least {
			gaps = append(gaps, fmt.Sprintf("%s was %s", pattern, r[pattern]))
		}
	}
	return gaps
}

func (r reach) String() string {
	return []string{missed: "missed", heldBack: "held back", asked: "only refusing", served: "served"}[r]
}
