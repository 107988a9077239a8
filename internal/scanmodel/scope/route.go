package scope

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Route is a method with a pattern, as allow_writes has them: POST /orders/*.
// Unlike a pattern of scope it covers nothing below itself, and {id} is one segment.
type Route struct {
	// method is * for any.
	method  string
	pattern pattern
	// segments is how many the path must have, or 0 if the pattern has a *.
	segments int
}

var routeMethods = []string{
	http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, "*",
}

// ParseRoute reads a route. Its error is written for the user.
func ParseRoute(text string) (Route, error) {
	words := strings.Fields(text)
	if len(words) < 2 || !slices.Contains(routeMethods, strings.ToUpper(words[0])) {
		return Route{}, errors.New("give a method and then a path pattern, as in POST /orders/*")
	}
	written := strings.TrimSpace(text)[len(words[0]):]
	p, err := parsePattern(written)
	if err != nil {
		return Route{}, err
	}
	route := Route{method: strings.ToUpper(words[0]), pattern: p}
	if path, _, _ := strings.Cut(written, "?"); !strings.Contains(path, "*") {
		route.segments = strings.Count(p.path, "/")
	}
	return route, nil
}

// Matches reports whether the route names a request, however a server reads its path.
func (r Route) Matches(method string, u *url.URL) bool {
	if (r.method != "*" && r.method != method) || !r.pattern.fits(Origin(u), decodeFully(u.RawQuery)) {
		return false
	}
	return !slices.ContainsFunc(readings(rawPath(u)), func(path string) bool {
		if r.segments > 0 {
			return strings.Count(path, "/") != r.segments || !glob(r.pattern.path, path)
		}
		return !glob(r.pattern.path, path) && !glob(r.pattern.path, path+"/")
	})
}
