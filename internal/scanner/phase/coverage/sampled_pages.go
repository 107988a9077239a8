package coverage

import (
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
)

// sampledPageWarnings says how many pages with scripts the browser left out, and why.
func (r Report) sampledPageWarnings() []outcome.Warning {
	traces := func(c check.Check) bool { return c.Class == "dom_xss" && r.Found.Tallies[c.ID].Ran > 0 }
	if !slices.ContainsFunc(r.Target.Checks, traces) {
		return nil
	}
	sample := crawl.SamplePages(r.Surface.Routes, crawl.LimitsFor(r.Target.Config.Mode))
	left := len(sample.Alike) + len(sample.Unlike)
	if left == 0 {
		return nil
	}
	w := outcome.Warning{
		Code: "pages_sampled",
		Message: fmt.Sprintf("Of %d pages with scripts, %d were not traced in the browser. %d of those have the same code and "+
			"structure as a page that was chosen, and differ from it in their data.", left+len(sample.Opened), left, len(sample.Alike)),
		Remedy: "If a page's data changes what its scripts do, scan it alone with scope.include.",
	}
	if len(sample.Unlike) > 0 {
		w.Message += fmt.Sprintf(" The other %d are beyond this mode's limit.", len(sample.Unlike))
		w.Remedy = "Use a deeper mode, or scan the site in parts with scope.include."
	}
	return []outcome.Warning{w}
}
