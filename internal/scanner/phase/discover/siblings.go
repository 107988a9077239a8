package discover

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
)

// mergeSiblingCandidates keeps one candidate of a flaw that shows under two spellings of one
// route, such as /items/{id} and /items/featured, with both as its places.
func (p *Phase) mergeSiblingCandidates() {
	all := p.state.Candidates
	groups := map[check.Identity][]string{}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		id := all[key].Identity
		id.Route = strconv.Itoa(strings.Count(id.Route, "/"))
		groups[id] = append(groups[id], key)
	}
	for _, keys := range groups {
		// The most general route stands for the others, unless its flaw is only suspected.
		slices.SortStableFunc(keys, func(a, b string) int {
			return cmp.Compare(strings.Count(b, pathshape.Variable), strings.Count(a, pathshape.Variable))
		})
		var kept []string
		for _, key := range keys {
			sibling := all[key]
			at := slices.IndexFunc(kept, func(general string) bool { return p.isSameFlaw(all[general], sibling) })
			if at < 0 {
				kept = append(kept, key)
				continue
			}
			all[kept[at]] = all[kept[at]].Covering(sibling)
			delete(all, key)
		}
	}
}

// isSameFlaw compares candidates of one check, method and input. A probe in a path segment leaves no trace of what
// stood there, so it meets the same code. Where the segment stays, the two must answer alike and yield to the same probe.
func (p *Phase) isSameFlaw(general, sibling check.Candidate) bool {
	if general.Tentative || sibling.Tentative || (general.Suspected && !sibling.Suspected) {
		return false
	}
	a, b, otherSegment := general.Claim(), sibling.Claim(), false
	segments := strings.Split(sibling.Identity.Route, "/")
	for i, segment := range strings.Split(general.Identity.Route, "/") {
		switch {
		case segment == segments[i], a.Input == endpoint.Input{In: endpoint.Path, Name: strconv.Itoa(i)}:
		case segment == pathshape.Variable && segments[i] != "":
			otherSegment = true
		default:
			return false
		}
	}
	return !otherSegment || (general.Proof.Kind == sibling.Proof.Kind && a.Technique == b.Technique &&
		a.Baseline == b.Baseline && p.answerAlike(a.Template, b.Template))
}

// answerAlike reports whether the crawl got replies of one structure from both.
func (p *Phase) answerAlike(a, b endpoint.Template) bool {
	routeOf := func(t endpoint.Template) (crawl.Route, bool) {
		return check.Find(p.surface.Routes, func(r crawl.Route) bool { return r.Method == t.Method && r.URL == t.URL })
	}
	first, hasFirst := routeOf(a)
	second, hasSecond := routeOf(b)
	return hasFirst && hasSecond && first.Skeleton == second.Skeleton && first.Structure == second.Structure
}
