package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// Candidates holds one suspected flaw for each identity.
type Candidates map[string]check.Candidate

// Add merges each candidate with any that has its identity.
func (all Candidates) Add(candidates []check.Candidate) {
	for _, c := range candidates {
		id := c.Identity
		key := strings.Join([]string{id.Check, id.Origin, id.Route, id.Method, id.Input.In, id.Input.Name}, "\n")
		if earlier, known := all[key]; known {
			c = check.Merge(earlier, c)
		}
		all[key] = c
	}
}

// Keys orders the candidates as their checks are, gravest first.
func (all Candidates) Keys(checks []check.Check) []string {
	rank := func(key string) int {
		return slices.IndexFunc(checks, func(c check.Check) bool { return c.ID == all[key].Identity.Check })
	}
	keys := slices.Sorted(maps.Keys(all))
	slices.SortStableFunc(keys, func(a, b string) int { return rank(a) - rank(b) })
	return keys
}

// sharedFrom is the number of routes from which one flaw of a header or a cookie
// is taken to be in code that they share, such as a layout or a log.
const sharedFrom = 4

// mergeSharedCandidates keeps one candidate of each such flaw, with the others' routes as its places.
func (p *Phase) mergeSharedCandidates() {
	groups := map[check.Identity][]string{}
	for key, c := range p.state.Candidates {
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
		kept := p.state.Candidates[keys[0]]
		for _, key := range keys {
			kept = kept.Covering(p.state.Candidates[key])
			delete(p.state.Candidates, key)
		}
		p.state.Candidates[keys[0]] = kept
	}
}
