package main

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/app/demo/bookshop"
	"assay/internal/platform/lists"
)

// report is one scanner's claim, with its class named as Assay's check is.
type report struct{ check, route, parameter string }

// siteWide are the classes that count once, however many pages, cookies or headers a scanner lists.
var siteWide = []string{"clickjacking", "csp", "cookie-flags", "hsts", "nosniff", "plain-http"}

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

// missed lists, in order, each class and route that a peer reported and Assay did not.
func missed(own, peers []report) []string {
	place := func(r report) string { return strings.TrimSpace(r.check + " " + r.folded().route) }
	known := lists.Map(own, place)
	others := slices.DeleteFunc(lists.Map(peers, place), func(p string) bool { return slices.Contains(known, p) })
	slices.Sort(others)
	return slices.Compact(others)
}
