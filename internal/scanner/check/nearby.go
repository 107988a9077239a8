package check

import (
	"cmp"
	"slices"

	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

// PagesNear lists up to limit pages that may show what a form stored, those whose paths begin most like its own first.
func (s *Surface) PagesNear(form endpoint.Template, limit int) []string {
	routes := slices.DeleteFunc(slices.Clone(s.Routes), func(r crawl.Route) bool { return !IsPlainGet(r) || r.Origin() != form.Origin() })
	shared := func(r crawl.Route) (n int) {
		for a, b := r.Path(), form.Path(); n < min(len(a), len(b)) && a[n] == b[n]; {
			n++
		}
		return n
	}
	slices.SortStableFunc(routes, func(a, b crawl.Route) int { return cmp.Compare(shared(b), shared(a)) })
	var pages []string
	for _, route := range routes[:min(len(routes), limit)] {
		pages = append(pages, route.URL)
	}
	return pages
}
