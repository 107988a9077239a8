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
	works := func(r crawl.Route) bool { return usable(r) && !refused(r) }
	var routes []crawl.Route
	places := map[string]int{}
	for i, u := range users {
		for _, route := range results[i].routes {
			if i > 0 {
				route.As, route.Start = u.Name, false
			}
			at, known := places[screenKey(route)]
			switch {
			case known && i > 0 && works(route) && !works(routes[at]) && !u.Guest:
				route.Start = routes[at].Start
				routes[at] = route
			case known && i > 0, u.Guest && !works(route) && !route.SignIn:
			default:
				places[screenKey(route)], routes = len(routes), append(routes, route)
			}
		}
	}
	seen := make([][]check.Seen, len(routes))
	for i, u := range users {
		led := indexRoutes(results[i].routes)
		for at, route := range routes {
			if own, found := led.closest(route); found {
				seen[at] = append(seen[at], check.Seen{User: u.Name, URL: own.URL, Denied: refused(own), Arrival: check.ArrivalAt(own)})
			}
		}
	}
	return routes, seen
}

// routeIndex finds what one user was led to.
type routeIndex struct {
	routes map[string]crawl.Route
	// parameters has each that the user was shown on a screen.
	parameters map[string]bool
}

func indexRoutes(routes []crawl.Route) routeIndex {
	index := routeIndex{map[string]crawl.Route{}, map[string]bool{}}
	for _, route := range slices.Backward(routes) {
		for _, key := range keysOf(route) {
			index.routes[key] = route
		}
		for _, name := range parameterNames(route) {
			index.parameters[commandKey(route)+name] = index.parameters[commandKey(route)+name] || !refused(route)
		}
	}
	return index
}

// closest gives the user's own request for a route. A crawl does not read every combination of parameters, so one that
// the user was shown part by part counts as theirs.
func (index routeIndex) closest(route crawl.Route) (crawl.Route, bool) {
	for _, key := range keysOf(route) {
		if own, found := index.routes[key]; found {
			return own, true
		}
	}
	const fewestCombined = 3
	names := parameterNames(route)
	isNew := func(name string) bool { return !index.parameters[commandKey(route)+name] }
	return route, len(names) >= fewestCombined && !route.MayWrite() && !slices.ContainsFunc(names, isNew)
}

// keysOf goes from the narrowest to the widest. That a user has no link to one screen of a script says too little of their rights.
func keysOf(r crawl.Route) []string {
	return []string{screenKey(r), routeKey(r), r.Script() + "\n#" + strings.Join(parameterNames(r), "\n")}
}

func parameterNames(r crawl.Route) (names []string) {
	// A route has its derived inputs only once the crawl is over.
	r.Derives = false
	for _, in := range r.Parameters() {
		names = append(names, string(in.In)+":"+in.Field())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func commandKey(r crawl.Route) string { return r.Script() + "\n" + r.Commands() + "\n" }

// routeKey is the same for one route in different users' crawls.
func routeKey(r crawl.Route) string { return commandKey(r) + strings.Join(parameterNames(r), "\n") }

// screenKey also tells apart the screens that any other word chooses.
func screenKey(r crawl.Route) string { return routeKey(r) + "\n?" + r.Words() }

// shareInputs takes out of the surface the inputs and routes that others stand for, and gives the paths that were only sampled.
func (p *Phase) shareInputs(limits crawl.Limits) (sampled []string) {
	sharing, surface, kept := crawl.ShareInputs(p.state.Routes, limits), &p.state.Surface, 0
	for i, route := range surface.Routes {
		if sharing.Repeats[i] {
			continue
		}
		route.Inputs = sharing.Inputs[i]
		if surface.Routes[kept] = route; surface.Seen != nil {
			surface.Seen[kept] = surface.Seen[i]
		}
		kept++
	}
	if surface.Routes = surface.Routes[:kept]; surface.Seen != nil {
		surface.Seen = surface.Seen[:kept]
	}
	return sharing.Sampled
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
