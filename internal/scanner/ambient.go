package scanner

import (
	"cmp"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// sharedFrom is the number of routes from which one flaw of a header or a cookie
// is taken to be in code that they share, such as a layout or a log.
const sharedFrom = 4

// foldAmbientCandidates keeps one candidate of each such flaw, with the others' routes as its places.
func (s *Scan) foldAmbientCandidates() {
	groups := map[check.Identity][]string{}
	for key, c := range s.state.Candidates {
		id := c.Identity
		if in := endpoint.Location(id.Input.In); (in == endpoint.Header || in == endpoint.Cookie) && id.Route != check.Everywhere {
			id.Route = ""
			groups[id] = append(groups[id], key)
		}
	}
	for _, keys := range groups {
		if len(keys) < sharedFrom {
			continue
		}
		slices.SortFunc(keys, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
		kept := s.state.Candidates[keys[0]]
		for _, key := range keys {
			if len(kept.Places) < check.MaxPlaces {
				kept.Places = append(kept.Places, s.state.Candidates[key].Identity.Route)
			}
			delete(s.state.Candidates, key)
		}
		s.state.Candidates[keys[0]] = kept
	}
}
