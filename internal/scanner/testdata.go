package scanner

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/instructions"
)

// withTestData gives a route's request with the user's values in the inputs that they fit, and names the data used.
func withTestData(t endpoint.Template, data []spec.Datum) (_ endpoint.Template, used []string) {
	segments := strings.Split(t.Route, "/")
	for _, in := range slices.Concat(t.Inputs, endpoint.PathInputs(t.Route)) {
		name := in.Name
		if position, _ := strconv.Atoi(name); in.In == endpoint.Path && position > 0 {
			// The id in /orders/{id} is an order id.
			name = strings.TrimSuffix(segments[position-1], "s") + "_id"
		}
		if i := slices.IndexFunc(data, func(d spec.Datum) bool { return !d.Secret && instructions.Fits(d, name) }); i >= 0 {
			t, used = t.Set(in, data[i].Value), append(used, data[i].Name)
		}
	}
	return t, used
}

// pendingTestData sends each route that test data fits once more, as the scan's own user, and crawls on from the reply.
func (s *Scan) pendingTestData() []unit {
	if len(s.plan.TestData) == 0 {
		return nil
	}
	var units []unit
	fetcher := s.fetcher(s.users[0])
	for _, id := range slices.Sorted(maps.Keys(s.state.Crawl.Routes)) {
		route := s.state.Crawl.Routes[id]
		filled, used := withTestData(route.Template, s.plan.TestData)
		key := routeKey(route)
		if _, tried := s.state.Filled[key]; tried || len(used) == 0 || route.SignIn || route.Baseline.Status == 0 || route.Method == http.MethodDelete {
			continue
		}
		units = append(units, unit{usesToken: route.Token != nil, giveUp: func(error) { s.state.Filled[key] = nil }, run: func(ctx context.Context) (func(), error) {
			page, err := fetcher.Fetch(ctx, crawl.Visit{Template: filled, Operation: route.Operation})
			if err != nil {
				return nil, err
			}
			return func() { s.keepFilled(key, page, used) }, nil
		}})
	}
	return units
}

// keepFilled holds the route back until the crawls end, so that it does not alter who was led where.
func (s *Scan) keepFilled(key string, page crawl.Page, used []string) {
	s.state.Filled[key] = nil
	if route := page.Route; route != nil && route.NotTested == "" && route.Baseline.Status < http.StatusBadRequest && !route.Denied {
		s.state.Filled[key] = route
		for _, name := range used {
			s.state.DataUsed[name] = true
		}
	}
	page.Route = nil
	s.state.Crawl.Extend(page)
}

// useFilled has the checks test the requests that the test data made work.
func (s *Scan) useFilled() {
	for i := range s.state.Routes {
		if route := &s.state.Routes[i]; route.As == "" && s.state.Filled[routeKey(*route)] != nil {
			filled := s.state.Filled[routeKey(*route)]
			route.URL, route.Body, route.Baseline, route.NotTested = filled.URL, filled.Body, filled.Baseline, ""
		}
	}
	clear(s.state.Filled)
}
