package scan

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
)

// ChangedRoute is a route that one of two scans has, or tested, and the other has not.
type ChangedRoute struct {
	Method    string `json:"method"`
	Origin    string `json:"origin,omitempty" doc:"Absent for the target's own."`
	Path      string `json:"path" doc:"The route's shape, with {id} for segments that vary. With method TCP, the port and the protocol."`
	Operation string `json:"operation,omitempty" doc:"The GraphQL operation, such as query pets."`
	Reason    string `json:"reason,omitempty" doc:"Why its coverage is lost."`
}

// routeKey is a route's identity from scan to scan. Origins count by their place in the scope, as in fingerprints.
type routeKey struct {
	origin                  int
	method, path, operation string
}

const serviceScheme = "tcp"

func (s surface) keyOf(route ledgerRoute) routeKey {
	key := routeKey{method: route.Method, path: route.Path, operation: route.Operation}
	switch address, err := url.Parse(route.URL); {
	case err != nil:
	case address.Scheme == serviceScheme:
		key.path = address.Port() + " " + route.Path
	default:
		key.origin = max(0, slices.Index(s.scope.Origins(), scope.Origin(address)))
	}
	return key
}

func (s surface) changed(key routeKey, reason string) ChangedRoute {
	route := ChangedRoute{Method: key.method, Path: key.path, Operation: key.operation, Reason: reason}
	if key.origin > 0 {
		route.Origin = s.scope.Origins()[key.origin]
	}
	return route
}

func isNotFound(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

// routes gives the endpoints that are there, by key, and the keys in the scan's order.
func (s surface) routes() (order []routeKey, byKey map[routeKey]outcome.Endpoint) {
	byKey = map[routeKey]outcome.Endpoint{}
	for _, e := range s.endpoints {
		key := s.keyOf(ledgerRoute{e.Method, e.URL, e.Path, e.Operation})
		known, twice := byKey[key]
		if isNotFound(e.Status) || twice && known.NotTested == "" {
			continue
		}
		if byKey[key] = e; !twice {
			order = append(order, key)
		}
	}
	return order, byKey
}

// addressOf gives another scan's endpoint on this scan's origin of the same place, and nil if there is none or it is a service.
func (s surface) addressOf(key routeKey, e outcome.Endpoint) *url.URL {
	address, err := url.Parse(e.URL)
	if origins := s.scope.Origins(); err == nil && address.Scheme != serviceScheme && key.origin < len(origins) {
		if moved, err := url.Parse(origins[key.origin] + address.RequestURI()); err == nil {
			return moved
		}
	}
	return nil
}

func withoutQuery(method, address string) string {
	address, _, _ = strings.Cut(address, "?")
	return method + " " + address
}

// leavesOut reports whether the scan's scope, or its target's ceilings, kept it from another scan's endpoint.
func (s surface) leavesOut(key routeKey, e outcome.Endpoint) bool {
	if strings.HasPrefix(e.URL, serviceScheme+":") {
		return s.Type != spec.Network && s.Type != spec.Full
	}
	address := s.addressOf(key, e)
	return address == nil || s.scope.Judge(address) != scope.Inside || slices.ContainsFunc(s.coverage.Blocked, func(b outcome.Blocked) bool {
		return b.Rule == "scope" && withoutQuery(b.Method, b.URL) == withoutQuery(e.Method, address.String())
	})
}

// notFound has the requests, without their queries, to which the scan only ever got "not found".
func (s surface) notFound() map[string]bool {
	missing := map[string]bool{}
	for _, sent := range s.requests.Entries {
		request := withoutQuery(sent.Method, sent.URL)
		soFar, known := missing[request]
		missing[request] = isNotFound(sent.Status) && (soFar || !known)
	}
	return missing
}

// changedRoutes calls a route gone only if it now answers "not found", or if a scan that looked as far did not find it.
func changedRoutes(before, after surface) (appeared, gone, lost []ChangedRoute) {
	earlierKeys, earlier := before.routes()
	laterKeys, later := after.routes()
	for _, key := range laterKeys {
		if _, known := earlier[key]; !known && !before.leavesOut(key, later[key]) {
			appeared = append(appeared, after.changed(key, ""))
		}
	}
	narrowed := slices.ContainsFunc(earlierKeys, func(key routeKey) bool {
		return after.leavesOut(key, earlier[key]) && !before.leavesOut(key, earlier[key])
	})
	doubt, notFound := whyShorter(before, after, narrowed), after.notFound()
	for _, key := range earlierKeys {
		var reason string
		was := earlier[key]
		switch now, found := later[key]; {
		case found:
			reason = now.NotTested
		case after.leavesOut(key, was):
			reason = "It is outside this scan's scope."
		default:
			address := after.addressOf(key, was)
			// One record's absence says nothing of a route that has many.
			refuted := address != nil && address.Path == was.Path && notFound[withoutQuery(was.Method, address.String())]
			if reason = cmp.Or(after.lacksUsers(was.SeenBy), doubt); reason == "" || refuted && after.lacksUsers(was.SeenBy) == "" {
				gone = append(gone, before.changed(key, ""))
				continue
			}
		}
		if reason != "" && was.NotTested == "" {
			lost = append(lost, before.changed(key, reason))
		}
	}
	return appeared, gone, lost
}

// whyShorter says why a scan may have missed routes that an earlier one found, or gives "".
func whyShorter(before, after surface, narrowed bool) string {
	start := func(s surface) string { return strings.Trim(strings.TrimPrefix(s.Target, s.Origin), "/") }
	switch {
	case narrowed:
		return "It was not found again. The pages that lead to it may be outside this scan's scope."
	case !after.Complete():
		return "It was not found again, but this scan is incomplete."
	case slices.Index(spec.Modes, after.Mode) < slices.Index(spec.Modes, before.Mode):
		return "It was not found again, but this scan's mode crawls less."
	case start(before) != start(after), before.Type != after.Type && after.Type != spec.Full:
		return "It was not found again, but this scan has another type or start page."
	case len(after.coverage.Descriptions) < len(before.coverage.Descriptions):
		return "It was not found again, but this scan read fewer API descriptions."
	}
	return ""
}

// lacksUsers says that the scan had none of the users who had seen a route, or gives "".
func (s surface) lacksUsers(seenBy []string) string {
	if len(seenBy) == 0 || slices.Contains(seenBy, spec.Anonymous) ||
		slices.ContainsFunc(s.coverage.Identities, func(user outcome.IdentityCoverage) bool {
			return slices.Contains(seenBy, user.Name) && user.Login != outcome.LoginFailed && user.Login != outcome.LoginLost
		}) {
		return ""
	}
	return "Only " + strings.Join(seenBy, ", ") + " had found it, and this scan had no such login."
}
