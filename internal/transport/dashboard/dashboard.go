// Package dashboard is the web interface. Its pages are
// rendered on the server from the service's operations, and it has no rules of its own.
package dashboard

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"assay/internal/domain/service"
	"assay/internal/platform/lists"
)

// route is one page, or one action that a form posts to.
type route struct {
	// pattern is as for http.ServeMux, with its method.
	pattern string
	serve   handler
	// public routes need no session.
	public bool
}

func routes() []route {
	return slices.Concat(overviewRoutes(), applicationRoutes(), scanRoutes(), findingRoutes(), reportRoutes(), settingsRoutes(),
		webhookRoutes(), ticketRoutes(), slackRoutes(), peopleRoutes(), signInRoutes())
}

// Patterns lists every route, as for http.ServeMux.
func Patterns() []string {
	return append([]string{assetPattern}, lists.Map(routes(), func(r route) string { return r.pattern })...)
}

// apiPaths begin the addresses that are not the dashboard's.
var apiPaths = []string{"/v1/", "/share/", "/callback/", "/healthz/"}

// Handler serves the dashboard, and leaves to api its own addresses and whatever a program, not a browser, seems to ask.
func Handler(s service.Service, api http.Handler) http.Handler {
	mux := http.NewServeMux()
	for _, r := range routes() {
		mux.Handle(r.pattern, endpoint{s, r})
	}
	mux.HandleFunc(assetPattern, serveAsset)
	missing := endpoint{s, route{pattern: "/", public: true, serve: func(*call) (reply, error) { return nil, errNoPage }}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, pattern := mux.Handler(r)
		wantsPage := strings.Contains(r.Header.Get("Accept"), "text/html")
		hasOnlyKey := r.Header.Get("Authorization") != "" && !wantsPage && (&call{Service: s, request: r}).sessionSecret() == ""
		switch address := path.Clean("/"+r.URL.Path) + "/"; {
		case slices.ContainsFunc(apiPaths, func(prefix string) bool { return strings.HasPrefix(address, prefix) }),
			hasOnlyKey, pattern == "" && !wantsPage:
			api.ServeHTTP(w, r)
		case pattern == "":
			missing.ServeHTTP(w, r)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}
