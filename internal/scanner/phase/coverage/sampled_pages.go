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
	if len(sample.Alike)+len(sample.Unlike) == 0 {
		return nil
	}
	w := outcome.Warning{
		Code:    "pages_sampled",
		Message: sampledPagesMessage(len(sample.Opened), len(sample.Alike), len(sample.Unlike)),
		Remedy:  "If a page's data changes what its scripts do, scan it alone with scope.include.",
	}
	if len(sample.Unlike) > 0 {
		w.Remedy = "Use a deeper mode, or scan the site in parts with scope.include."
	}
	return []outcome.Warning{w}
}

func sampledPagesMessage(opened, alike, unlike int) string {
	pages := func(n int) string {
		if n == 1 {
			return "1 page"
		}
		return fmt.Sprintf("%d pages", n)
	}
	message := fmt.Sprintf("The browser did not trace %d of %s with scripts.", alike+unlike, pages(opened+alike+unlike))
	if alike > 0 {
		message += fmt.Sprintf(" It left out %s with the same code and structure as one that was chosen, but other data.", pages(alike))
	}
	if unlike > 0 {
		message += fmt.Sprintf(" It left out %s beyond this mode's limit.", pages(unlike))
	}
	return message
}
