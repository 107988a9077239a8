package evaluation

import (
	"regexp"
	"slices"

	"assay/internal/app/demo/bookshop"
	"assay/internal/scanmodel/outcome"
)

type score struct{ found, missed, falsely []bookshop.Flaw }

var pathParameter = regexp.MustCompile(`\{[^}]*\}`)

// match gives the index of the flaw that a report is about, or -1. The route
// decides, and the parameter only chooses between the flaws of one route.
func match(truth []bookshop.Flaw, reported bookshop.Flaw) int {
	route := pathParameter.ReplaceAllString(reported.Route, "{id}")
	onRoute := func(f bookshop.Flaw) bool { return f.Method == reported.Method && f.Route == route }
	if i := slices.IndexFunc(truth, func(f bookshop.Flaw) bool { return onRoute(f) && f.Parameter == reported.Parameter }); i >= 0 {
		return i
	}
	return slices.IndexFunc(truth, onRoute)
}

// compare counts a flaw once, however often it was reported.
func compare(truth, reported []bookshop.Flaw) (s score) {
	found := make([]bool, len(truth))
	for _, each := range reported {
		if i := match(truth, each); i >= 0 {
			found[i] = true
		} else {
			s.falsely = append(s.falsely, each)
		}
	}
	for i, flaw := range truth {
		if found[i] {
			s.found = append(s.found, flaw)
		} else {
			s.missed = append(s.missed, flaw)
		}
	}
	return s
}

func flawsOf(findings []outcome.Finding) (flaws []bookshop.Flaw) {
	for _, f := range findings {
		flaws = append(flaws, bookshop.Flaw{Check: f.Check, Method: f.Method, Route: f.Route, In: f.Input.In, Parameter: f.Input.Name})
	}
	return flaws
}
