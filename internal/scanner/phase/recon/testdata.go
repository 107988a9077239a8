package recon

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/instructions"
	"assay/internal/scanner/phase"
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
func (p *Phase) pendingTestData() []phase.Unit {
	if len(p.target.Plan.TestData) == 0 {
		return nil
	}
	var units []phase.Unit
	fetcher := p.fetcher(p.target.Users[0])
	for _, route := range p.state.Crawl.All() {
		filled, used := withTestData(route.Template, p.target.Plan.TestData)
		key := screenKey(route)
		if _, tried := p.state.Filled[key]; tried || len(used) == 0 || route.SignIn || route.Baseline.Status == 0 ||
			route.Method == http.MethodDelete {
			continue
		}
		run := func(ctx context.Context) (func(), error) {
			page, err := fetcher.Fetch(ctx, crawl.Visit{Template: filled, Operation: route.Operation})
			if err != nil {
				return nil, err
			}
			return func() { p.keepFilled(key, page, used) }, nil
		}
		units = append(units, phase.Unit{Run: run, GiveUp: func(error) { p.state.Filled[key] = nil }, UsesToken: route.Token != nil})
	}
	return units
}

// keepFilled holds the route back until the crawls end, so that it does not alter who was led where.
func (p *Phase) keepFilled(key string, page crawl.Page, used []string) {
	p.state.Filled[key] = nil
	if route := page.Route; route != nil && route.NotTested == "" && route.Baseline.Status < http.StatusBadRequest && !route.Denied {
		p.state.Filled[key] = route
		for _, name := range used {
			p.state.DataUsed[name] = true
		}
	}
	page.Route = nil
	p.state.Crawl.Extend(page)
}

// useFilled has the checks test the requests that test data or listed values made work.
func (p *Phase) useFilled() {
	for i := range p.state.Routes {
		if route := &p.state.Routes[i]; route.As == "" && p.state.Filled[screenKey(*route)] != nil {
			filled := p.state.Filled[screenKey(*route)]
			route.URL, route.Body, route.Baseline, route.NotTested = filled.URL, filled.Body, filled.Baseline, ""
			route.Look = filled.Look
		}
	}
	clear(p.state.Filled)
}
