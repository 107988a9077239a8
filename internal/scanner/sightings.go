package scanner

import (
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
)

func turnedAway(r crawl.Route) bool {
	return r.Denied || r.Baseline.Status == http.StatusUnauthorized || r.Baseline.Status == http.StatusForbidden
}

func seenBy(sightings []check.Seen) []string {
	var names []string
	for _, s := range sightings {
		if !s.TurnedAway {
			names = append(names, s.User)
		}
	}
	return names
}

// joinSurfaces makes one surface of the users' own. Each route is tested once,
// as the first user for whom it works.
func joinSurfaces(users []*user, surveys []survey) ([]crawl.Route, [][]check.Seen) {
	if len(users) == 1 {
		return surveys[0].routes, nil
	}
	var routes []crawl.Route
	var sightings [][]check.Seen
	places := map[string]int{}
	for i, u := range users {
		for _, route := range surveys[i].routes {
			if i > 0 {
				route.As, route.Start = u.name, false
			}
			works := func(r crawl.Route) bool { return usable(r) && !turnedAway(r) }
			key := routeKey(route)
			at, known := places[key]
			switch {
			case known && i > 0 && works(route) && !works(routes[at]) && !u.guest:
				route.Start = routes[at].Start
				routes[at] = route
			case known && i > 0:
			case u.guest && !works(route) && !route.SignIn:
				continue
			default:
				at, places[key] = len(routes), len(routes)
				routes, sightings = append(routes, route), append(sightings, nil)
			}
			if !slices.ContainsFunc(sightings[at], func(s check.Seen) bool { return s.User == u.name }) {
				sightings[at] = append(sightings[at], check.Seen{User: u.name, URL: route.URL, TurnedAway: turnedAway(route)})
			}
		}
	}
	return routes, sightings
}

// routeKey is the same for one route in different users' crawls.
func routeKey(r crawl.Route) string {
	var names []string
	for _, in := range r.Parameters() {
		names = append(names, string(in.In)+":"+in.Name)
	}
	slices.Sort(names)
	return strings.Join(append(names, r.Method, r.Origin(), r.Route, r.Operation), "\n")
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
