package main

import (
	"regexp"
	"slices"

	"assay/internal/app/demo/bookshop"
)

// report is one scanner's claim, with its class named as Assay's check is.
type report struct{ check, route, parameter string }

// siteWide are the classes that count once, however many pages, cookies or headers a scanner lists.
var siteWide = []string{"clickjacking", "csp", "cookie-flags", "headers"}

var numberedSegment = regexp.MustCompile(`/\d[^/]*`)

func (r report) folded() report {
	if slices.Contains(siteWide, r.check) {
		return report{check: r.check}
	}
	r.route = numberedSegment.ReplaceAllString(r.route, "/{id}")
	return r
}

// score counts the known flaws that were reported, and the distinct reports besides.
// Class and route must agree, but not the input, which scanners name differently.
func score(reports []report, flaws []bookshop.Flaw) (found, others int) {
	unclaimed := map[report]int{}
	for _, flaw := range flaws {
		unclaimed[report{check: flaw.Check, route: flaw.Route}.folded()]++
	}
	distinct := map[report]bool{}
	for _, r := range reports {
		distinct[r.folded()] = true
	}
	for r := range distinct {
		if at := (report{check: r.check, route: r.route}); unclaimed[at] > 0 {
			unclaimed[at]--
			found++
		}
	}
	return found, len(distinct) - found
}
