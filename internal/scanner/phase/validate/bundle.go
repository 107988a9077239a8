package validate

import (
	"cmp"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
)

// bundle holds recalled findings whose results must appear together, in one
// group for each identity. It has every entry of its identities, so that a flaw
// is never both fixed and vulnerable, and every entry of its keys, so that a
// key's result is final.
type bundle [][]earlierFinding

func bundles(entries []earlierFinding) []bundle {
	groups, byKey := map[check.Identity][]earlierFinding{}, map[string][]check.Identity{}
	for _, r := range entries {
		groups[r.identity], byKey[r.key] = append(groups[r.identity], r), append(byKey[r.key], r.identity)
	}
	var all []bundle
	for _, first := range entries {
		var b bundle
		for queue := []check.Identity{first.identity}; len(queue) > 0; queue = queue[1:] {
			group, free := groups[queue[0]]
			if !free {
				continue
			}
			delete(groups, queue[0])
			b = append(b, group)
			for _, r := range group {
				queue = append(queue, byKey[r.key]...)
				delete(byKey, r.key)
			}
		}
		if b != nil {
			all = append(all, b)
		}
	}
	return all
}

// untried gives each entry the result that needs no request.
func (b bundle) untried(proved map[check.Identity]bool, reason string) []outcome.Retest {
	var results []outcome.Retest
	for _, group := range b {
		if proved[group[0].identity] {
			results = append(results, vulnerable(group)...)
			continue
		}
		for _, r := range group {
			results = append(results, outcome.Retest{Key: r.key, Result: outcome.Inconclusive, Reason: cmp.Or(r.obstacle, reason)})
		}
	}
	return results
}

func vulnerable(group []earlierFinding) []outcome.Retest {
	results := make([]outcome.Retest, len(group))
	for i, r := range group {
		results[i] = outcome.Retest{Key: r.key, Result: outcome.Vulnerable, Origin: r.identity.Origin, Reason: "The flaw was proved again."}
	}
	return results
}

// worstByKey keeps, for each key, the first of its worst results.
func worstByKey(results []outcome.Retest) []outcome.Retest {
	bestFirst := []outcome.Result{outcome.Fixed, outcome.Inconclusive, outcome.Vulnerable}
	var worst []outcome.Retest
	index := map[string]int{}
	for _, r := range results {
		if i, known := index[r.Key]; !known {
			index[r.Key], worst = len(worst), append(worst, r)
		} else if slices.Index(bestFirst, r.Result) > slices.Index(bestFirst, worst[i].Result) {
			worst[i] = r
		}
	}
	return worst
}
