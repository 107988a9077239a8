package crawl

import (
	"context"
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/formtoken"
)

// Observed gives the page of a request that something other than the crawl has sent.
func (f Fetcher) Observed(ctx context.Context, t endpoint.Template, resp *endpoint.Response) (Page, error) {
	t.Inputs = slices.DeleteFunc(t.Parameters(), func(in endpoint.Input) bool { return formtoken.Placeholders.MatchString(t.Value(in)) })
	return f.pageOf(ctx, f.withoutSecrets(Visit{Template: t, Operation: t.GraphQLOperation()}), resp)
}

// Knows reports whether the crawl has a working request for the route.
func (s *State) Knows(route Route) bool {
	known, has := s.Routes[route.visit().key()]
	return has && known.unfitness() < 4
}

// Extend takes in a page from Observed: its links, and its route if that is set.
func (s *State) Extend(page Page) {
	s.Notes.merge(page.Notes)
	if page.Route != nil {
		s.keep(page.Route.visit().key(), *page.Route)
	}
	// The links follow from the start's depth, however deep the crawl had gone.
	s.Depth = min(s.Depth, s.Limits.Depth/2)
	for _, link := range page.Links {
		s.offer(link)
	}
}
