package recon

import (
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/phase"
)

// joinSurfaces makes one surface of the users' own. Each route is tested once,
// as the first user for whom it works.
func joinSurfaces(users []*phase.User, results []crawlResult) ([]crawl.Route, [][]check.Seen) {
	if len(users) == 1 {
		return results[0].routes, nil
	}
	var routes []crawl.Route
	var seen [][]check.Seen
	places := map[string]int{}
	for i, u := range users {
		for _, route := range results[i].routes {
			if i > 0 {
				route.As, route.Start = u.Name, false
			}
			works := func(r crawl.Route) bool { return usable(r) && !refused(r) }
			key := routeKey(route)
			at, known := places[key]
			switch {
			case known && i > 0 && works(route) && !works(routes[at]) && !u.Guest:
				route.Start = routes[at].Start
				routes[at] = route
			case known && i > 0:
			case u.Guest && !works(route) && !route.SignIn:
				continue
			default:
				at, places[key] = len(routes), len(routes)
				routes, seen = append(routes, route), append(seen, nil)
			}
			if !slices.ContainsFunc(seen[at], func(s check.Seen) bool { return s.User == u.Name }) {
				seen[at] = append(seen[at], check.Seen{User: u.Name, URL: route.URL, Denied: refused(route)})
			}
		}
	}
	return routes, seen
}

// routeKey is the same for one route in different users' crawls.
func routeKey(r crawl.Route) string {
	var names []string
	for _, in := range r.Parameters() {
		names = append(names, string(in.In)+":"+in.Field())
	}
	slices.Sort(names)
	return strings.Join(append(slices.Compact(names), r.Method, r.Origin(), r.Route, r.Operation+crawl.Event(r.Template)), "\n")
}

// addNotes adds what limited another user's crawl.
func addNotes(notes *crawl.Notes, other crawl.Notes) {
	for list, more := range map[*[]string][]string{
		&notes.OutsideAPIs: other.OutsideAPIs, &notes.Shells: other.Shells, &notes.Unanswered: other.Unanswered, &notes.CutOff: other.CutOff,
		&notes.TokenRefused: other.TokenRefused, &notes.Folded: other.Folded, &notes.BrowserTrouble: other.BrowserTrouble,
	} {
		*list = slices.Compact(slices.Sorted(slices.Values(slices.Concat(*list, more))))
	}
	notes.Capped, notes.BrowserCapped = notes.Capped || other.Capped, notes.BrowserCapped || other.BrowserCapped
}
