package recon

import (
	"context"
	"maps"
	"slices"

	"assay/internal/scanner/phase"
)

// pendingLookups seeks values that give results for the searches of the scan's own user that no test data fits.
func (p *Phase) pendingLookups() []phase.Unit {
	var units []phase.Unit
	fetcher, known := p.fetcher(p.target.Users[0]), maps.Clone(p.state.Crawl.Values)
	planned := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(p.state.Crawl.Routes)) {
		route := p.state.Crawl.Routes[id]
		key := screenKey(route)
		if _, tried := p.state.Filled[key]; tried || planned[key] || len(fetcher.Lookups(route)) == 0 {
			continue
		}
		planned[key] = true
		run := func(ctx context.Context) (func(), error) {
			page, err := fetcher.WithResults(ctx, route, known)
			if err != nil {
				return nil, err
			}
			return func() { p.keepFilled(key, page, nil) }, nil
		}
		units = append(units, phase.Unit{Run: run, GiveUp: func(error) { p.state.Filled[key] = nil }, UsesToken: route.Token != nil})
	}
	return units
}
