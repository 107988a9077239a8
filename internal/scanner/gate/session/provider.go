package session

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/scope"
)

// ApplyProvider is Apply for a login origin that is out of scope. It gets no
// header of the scan, and only the cookies that a login origin set.
func (s *Session) ApplyProvider(u *url.URL, header http.Header) {
	pairs := cookiePairs(strings.Join(header.Values("Cookie"), ";"))
	// A browser sends a host's cookies to each of its ports.
	for _, c := range s.Cookies() {
		if c.Provider == "" {
			pairs = slices.DeleteFunc(pairs, func(pair string) bool { return pair == c.Name+"="+c.Value && c.IsSecret() })
		}
	}
	for _, c := range s.cookiesFor(u) {
		if c.Provider != "" && !slices.ContainsFunc(pairs, named(c.Name)) {
			pairs = append(pairs, c.Name+"="+c.Value)
		}
	}
	header.Del("Cookie")
	if len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

// ObserveProvider is Observe for a login origin that is out of scope.
func (s *Session) ObserveProvider(u *url.URL, header http.Header) {
	s.observe(u, header, KeepAll, scope.Origin(u))
}
