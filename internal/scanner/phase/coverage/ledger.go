package coverage

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/phase/discover"
)

// entry is one input of the ledger.
type entry struct {
	route *crawl.Route
	input endpoint.Input
	// results has each class that applies to the input, and that this scan can test.
	results []result
	// unchecked stands in for them when the scan's choice of checks leaves none.
	unchecked discover.Gap
	// isReadCookie is set for a cookie that the application was shown to read.
	isReadCookie bool
}

var noChosenCheck = discover.Gap{Status: outcome.InputNotReached, Reason: "None of the chosen checks probes this input by itself."}

// result has a gap whose status is InputTested when there is none.
type result struct {
	class string
	discover.Gap
}

// ledger lists the inputs of the final surface. A dry run has none.
func (r Report) ledger() []entry {
	if r.Target.Config.DryRun {
		return nil
	}
	checks := slices.DeleteFunc(slices.Clone(r.Target.Checks), func(c check.Check) bool {
		return c.Input == nil || r.Target.UnmetNeed(c) != ""
	})
	var entries []entry
	for i := range r.Surface.Routes {
		route := &r.Surface.Routes[i]
		var gaps []discover.Gap
		unchecked := noChosenCheck
		if route.NotTested != "" && len(route.Inputs) > 0 {
			unchecked = r.whyUnprobed(*route)
			gaps = []discover.Gap{unchecked}
		}
		for n, input := range route.Inputs {
			if route.NotTested == "" {
				gaps = r.Discovery.GapsOf(i, n)
			}
			entries = append(entries, entry{route, input, resultsOf(checks, route.Template, input, gaps), unchecked, r.Discovery.ReadsCookie(i, n)})
		}
	}
	return entries
}

func resultsOf(checks []check.Check, template endpoint.Template, input endpoint.Input, gaps []discover.Gap) []result {
	results := make([]result, 0, len(checks))
	for _, c := range checks {
		if c.Applies != nil && !c.Applies(template, input) {
			continue
		}
		gap, _ := check.Find(gaps, func(g discover.Gap) bool { return g.HoldsFor(c.ID) })
		gap.Status = cmp.Or(gap.Status, outcome.InputTested)
		if known := slices.IndexFunc(results, func(r result) bool { return r.class == c.Class }); known < 0 {
			results = append(results, result{c.Class, gap})
		} else if results[known].Status == outcome.InputTested {
			results[known].Gap = gap
		}
	}
	return results
}

// whyUnprobed gives the gap of a route that the crawl ruled out.
func (r Report) whyUnprobed(route crawl.Route) discover.Gap {
	gap := discover.Gap{Status: outcome.InputNotReached, Reason: "A route got no probe: " + route.NotTested + "."}
	probe := route.Request()
	probe.Probe = true
	switch refusal := r.Target.Users.Of(route.As).Gate.Refusal(probe); {
	case refusal != nil:
		if gap.Status = outcome.InputHeld; refusal.AllowWrite != "" {
			gap.Remedy = discover.RemedyAllowWrites
		}
	case route.Baseline.Status >= http.StatusBadRequest:
		gap.Status = outcome.InputRefused
		if byStatus := discover.RefusalByStatus(route, route.Baseline.Status); byStatus != nil {
			gap.Remedy, gap.Incomplete = byStatus.Remedy, byStatus.Incomplete
		}
	}
	return gap
}

// summary gives the input's status over all classes, and its first gap.
func (e entry) summary() discover.Gap {
	if len(e.results) == 0 {
		return e.unchecked
	}
	first, hasGap := check.Find(e.results, func(r result) bool { return r.Status != outcome.InputTested })
	if !hasGap {
		return discover.Gap{Status: outcome.InputTested}
	}
	if e.isTested() {
		first.Status = outcome.InputPartial
	}
	return first.Gap
}

// isTested reports whether the input was tested for any class.
func (e entry) isTested() bool {
	return slices.ContainsFunc(e.results, func(r result) bool { return r.Status == outcome.InputTested })
}

// key is shared by the entries of one input under the same commands.
func (e entry) key() string {
	return strings.Join([]string{e.route.Script(), e.route.Commands(), string(e.input.In), e.input.Name}, "\n")
}

// isOwn leaves out the inputs that any page has, whether or not there is an application behind it.
func (e entry) isOwn() bool {
	return !e.input.IsCommonHeader() && (e.input.In != endpoint.Cookie || e.isReadCookie) && !e.input.IsName()
}

func countInputs(entries []entry) *outcome.InputCounts {
	var counts outcome.InputCounts
	for _, e := range entries {
		counts.Add(e.summary().Status)
	}
	return &counts
}

// Inputs gives the ledger, redacted.
func (r Report) Inputs() []outcome.InputCoverage {
	redactor, entries := r.Target.Gate.Redactor(), r.ledger()
	rows := make([]outcome.InputCoverage, len(entries))
	var route *crawl.Route
	var row outcome.InputCoverage
	for i, e := range entries {
		if e.route != route {
			route = e.route
			row = outcome.InputCoverage{
				Method: route.Method, URL: redactor.Text(route.URL), Path: redactor.Name(route.Route), Operation: redactor.Name(route.Operation),
			}
		}
		summary := e.summary()
		row.Input, row.Status = outcome.Input{In: string(e.input.In), Name: redactor.Name(e.input.Name)}, summary.Status
		row.Reason, row.Results = explain(r.Target, summary), r.grouped(e)
		rows[i] = row
	}
	return rows
}

// grouped joins the classes that fared alike, and adds those that the scan lacks something for.
func (r Report) grouped(e entry) []outcome.InputResult {
	results := slices.Clone(e.results)
	for _, c := range r.Target.Checks {
		isListed := func(known result) bool { return known.class == c.Class }
		if c.Input != nil && !slices.ContainsFunc(results, isListed) && (c.Applies == nil || c.Applies(e.route.Template, e.input)) {
			results = append(results, result{c.Class, discover.Gap{Status: outcome.InputNotReached, Reason: r.Target.UnmetNeed(c)}})
		}
	}
	var groups []outcome.InputResult
	var reasons []string
	for _, each := range results {
		i := slices.Index(reasons, each.Reason)
		if i < 0 {
			i, reasons = len(groups), append(reasons, each.Reason)
			groups = append(groups, outcome.InputResult{Status: each.Status, Reason: explain(r.Target, each.Gap)})
		}
		groups[i].Classes = append(groups[i].Classes, each.class)
	}
	return groups
}

// explain gives a gap's reason and remedy. A refusal of the gate may quote the page.
func explain(target *phase.Target, gap discover.Gap) string {
	if gap.Reason == "" {
		return ""
	}
	if gap.Remedy != "" {
		gap.Reason += " " + gap.Remedy
	}
	return target.Gate.Redactor().Name(gap.Reason)
}
