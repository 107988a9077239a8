package crawl

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

// pathsPerVisit keeps a visit short, at the price of two controls for each.
const pathsPerVisit = 10

// pathTrials groups the usual paths by their extension, since a server may
// answer for a missing .php file otherwise than for a missing page.
func (f Fetcher) pathTrials(folder *url.URL) []Visit {
	byExtension := map[string][]string{}
	for _, name := range usualPaths {
		if f.Gate.Refusal(endpoint.Request{Method: http.MethodGet, URL: folder.String() + name, Probe: true}) == nil {
			byExtension[path.Ext(name)] = append(byExtension[path.Ext(name)], name)
		}
	}
	var visits []Visit
	for _, extension := range slices.Sorted(maps.Keys(byExtension)) {
		for names := range slices.Chunk(byExtension[extension], pathsPerVisit) {
			if visit, ok := (link{ref: "./", source: Guessed}).visit(folder, f.Marker); ok {
				visit.Paths = names
				visits = append(visits, visit)
			}
		}
	}
	return visits
}

// admitPathTrial leaves out the paths that links have led to.
func (s *State) admitPathTrial(guess Visit) {
	guess.Paths = slices.DeleteFunc(slices.Clone(guess.Paths), func(name string) bool {
		return s.Seen[hash(http.MethodGet, guess.URL+name, "")] || s.Seen[hash(http.MethodGet, guess.URL+name+"/", "")]
	})
	if len(guess.Paths) > 0 {
		s.admit(guess)
	}
}

// tryPaths links to the usual paths that answer otherwise than made-up ones do.
func (f Fetcher) tryPaths(ctx context.Context, visit Visit) (Page, error) {
	extension := path.Ext(visit.Paths[0])
	// The two differ in length, so that whatever a page derives from its address counts as noise.
	madeUp := []string{f.Marker + "-none" + extension, "zq7x" + extension}
	asked := slices.Concat(visit.Paths, madeUp)
	ask := func(name string) (diff.Words, error) {
		return f.guessWords(ctx, endpoint.Request{Method: http.MethodGet, URL: visit.URL + name}, asked)
	}
	var missing diff.Controls
	for i := range missing {
		var err error
		if missing[i], err = ask(madeUp[i]); err != nil {
			return Page{}, err
		}
	}
	if !missing.Usable() {
		return Page{}, nil
	}
	var found document
	for _, name := range visit.Paths {
		reply, err := ask(name)
		if err != nil {
			return Page{}, err
		}
		if reply.Status <= http.StatusUnauthorized && missing.StandsOut(reply) {
			found.add(link{ref: visit.URL + name, source: Guessed})
		}
	}
	var page Page
	f.follow(&page, visit, found)
	return page, nil
}
