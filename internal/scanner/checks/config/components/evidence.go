package components

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/page/component"
)

const mostNamed = 6

var severities = []string{"critical", "high", "medium", "", "low", "none"}

// rank puts the gravest first, and an unknown severity just after medium.
func rank(flaw component.Flaw) int {
	if i := slices.Index(severities, flaw.Severity); i >= 0 {
		return i
	}
	return slices.Index(severities, "")
}

func shown(page check.Exchange, u use) check.Attempt {
	flaws := slices.Clone(u.flaws)
	slices.SortStableFunc(flaws, func(a, b component.Flaw) int { return rank(a) - rank(b) })
	var names []string
	for _, flaw := range flaws[:min(len(flaws), mostNamed)] {
		names = append(names, flaw.ID)
	}
	if more := len(flaws) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	by, source := "address", "the RetireJS file that the operator supplied"
	if u.InContent {
		by = "content"
	}
	if own, date := component.BuiltIn(); !u.needsSupplied {
		if source = "Assay's table of " + date; len(own.FlawsOf(u.Sighting, "")) < len(flaws) {
			source += " and the operator's RetireJS file"
		}
	}
	attempt := check.Attempt{
		Shown: true, Probe: page, CurlLimit: "it only gives the page that loads the script",
		Evidence: fmt.Sprintf("%s %s, by the %s of %s. Published for that version: %s.", u.Name, u.Version, by, withoutQuery(u.address),
			strings.Join(names, ", ")),
	}
	attempt.Detail = attempt.Evidence + " That is according to " + source + "."
	switch flaws[0].Severity {
	case "critical":
		attempt.Variant = "critical"
	case "low", "none":
		attempt.Variant = "minor"
	}
	return attempt
}
