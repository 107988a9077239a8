package compose

import (
	"fmt"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/names"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

const keyFindings = 5

func (c composer) executive() []document.Section {
	return []document.Section{c.riskSummary(), c.businessImpact(), c.keyFindings(), c.trends(), c.recommendations()}
}

func (c composer) riskSummary() document.Section {
	byCategory := document.Bars{Title: "Findings by kind",
		Bars: lists.Map(lists.GroupBy(c.reported, categoryOf), func(g []finding.Detail) document.Bar {
			return document.Bar{Label: names.Of(g[0].Category), Value: len(g)}
		})}
	return chapter("risk", "Risk summary", paragraph(say("risk", nil)),
		when(len(c.reported) > 0, c.severityChart(), blocks{{Bars: &byCategory}}), c.dismissed())
}

var impacts = load[map[string]string]("impacts")

func (c composer) businessImpact() document.Section {
	rows := lists.Map(lists.GroupBy(c.unresolved, categoryOf), func(g []finding.Detail) row {
		gravest := g[0]
		impact, known := impacts[g[0].Category]
		// A category's worst case would overstate a small flaw.
		if !known || gravest.Score < 4 {
			impact = gravest.Report.Impact
		}
		return row{text(names.Of(g[0].Category)), number(len(g)), severityOf(gravest.Severity()), text(impact)}
	})
	return chapter("impact", "Business impact", paragraph(say("impact", len(rows))),
		table(rows, column("Kind", 20), numbers("Count", 9), column("Gravest", 14), column("What is at stake", 57)))
}

// keyFindings gives each kind of flaw once, so that one that is everywhere does not hide the others.
func (c composer) keyFindings() document.Section {
	kinds := lists.GroupBy(c.unresolved, checkOf)
	key := kinds[:min(len(kinds), keyFindings)]
	section := chapter("findings", "Key findings", paragraph(say("key", struct{ Shown, Kinds int }{len(key), len(kinds)})))
	for _, g := range key {
		d := g[0]
		section.Parts = append(section.Parts, c.part(d, paragraph(d.Report.Impact),
			facts(labelled("Where", mono(shortened(placeOf(d)))), fact("Also found as", c.references(g[1:])),
				fact("Status", standingOf(d)), fact("First seen", day(d.Triage.FirstSeen))),
			when(c.options.IncludePOC, c.proof(d))))
	}
	return section
}

func checkOf(d finding.Detail) string { return d.Check }

func (c composer) recommendations() document.Section {
	const mostRemedies = 6
	open := lists.Filter(c.reported, isOpen)
	urgent := lists.Filter(open, func(d finding.Detail) bool { return d.Score >= 7 })
	var advice []document.Span
	add := func(applies bool, name string, data any) {
		if applies {
			advice = append(advice, text(say("advice."+name, data)))
		}
	}
	add(len(urgent) > 0, "urgent", c.references(urgent))
	frequent := lists.Filter(lists.GroupBy(open, categoryOf), func(g []finding.Detail) bool { return len(g) >= 3 })
	habits := lists.Map(frequent, func(g []finding.Detail) string { return fmt.Sprintf("%s (%d)", names.Of(g[0].Category), len(g)) })
	add(len(habits) > 0, "pattern", habits)
	add(len(open) > len(urgent), "rest", len(open)-len(urgent))
	add(c.withStatus(finding.Accepted) > 0, "accepted", c.withStatus(finding.Accepted))
	add(!c.Scan.Complete(), "incomplete", nil)
	add(c.Scan.AuthenticationType == "", "login", nil)
	add(len(c.classes(outcome.Skipped)) > 0, "untested", len(c.classes(outcome.Skipped)))
	add(true, "routine", len(c.Completed()))

	byCheck := lists.GroupBy(open, checkOf)
	remedies := lists.Map(byCheck[:min(len(byCheck), mostRemedies)], func(g []finding.Detail) row {
		return row{severityOf(g[0].Severity()), text(names.Of(g[0].Report.Subcategory)), text(c.references(g)),
			text(g[0].Report.Remediation.Summary)}
	})
	return chapter("recommendations", "Strategic recommendations", list(true, advice...), when(c.options.IncludeRemediation,
		headed("The first fixes", table(remedies, column("Severity", 14), column("Flaw", 20), column("Findings", 14), column("Fix", 52)))))
}
