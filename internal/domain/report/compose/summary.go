package compose

import (
	"fmt"
	"slices"
	"strconv"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

// result is every report's first chapter: what was found, how much was tested, and what would widen the scan.
func (c composer) result() document.Section {
	var counts []string
	for _, severity := range finding.Severities {
		if n := countOf(c.reported, severity); n > 0 {
			counts = append(counts,
				fmt.Sprintf("%d %s", n, map[bool]string{true: "informational", false: string(severity)}[severity == finding.Info]))
		}
	}
	data := struct {
		Target, Date, Gravest                    string
		Counts                                   []string
		Total, Unresolved, Fixed, Accepted, Risk int
	}{
		Target: shortened(c.Scan.Target), Date: day(endOf(c.Scan.Scan)), Counts: counts, Total: len(c.reported), Unresolved: len(c.unresolved),
		Fixed: c.withStatus(finding.Fixed) - lists.Count(c.reported, isOnlyMarkedFixed), Accepted: c.withStatus(finding.Accepted),
		Risk: c.summary.RiskScore,
	}
	if len(c.unresolved) > 0 {
		data.Gravest = shortened(c.unresolved[0].Title)
	}
	title := "The result"
	if c.options.ExecutiveSummary {
		title = "Executive summary"
	}
	return chapter("summary", title, paragraph(say("summary.found", data)), c.caveats(), c.figures(),
		when(c.options.ExecutiveSummary, paragraph(say("summary.standing", data)), paragraph(c.change())), c.extent())
}

func (c composer) extent() blocks {
	extent := c.Extent()
	widen := lists.Map(extent.Widen, func(s outcome.Suggestion) document.Span { return text(scan.Advice(s)) })
	return slices.Concat(
		headed("How much was tested", list(false, text(extent.InputSummary), text(scan.ClassSummary(c.Coverage.Classes))),
			paragraph(say("summary.coverage", nil))),
		headed("What would widen the scan most", list(true, widen...)))
}

func (c composer) withStatus(status finding.Status) int {
	return lists.Count(c.Findings, func(d finding.Detail) bool { return d.Status == status })
}

func (c composer) classes(status outcome.ClassStatus) []outcome.Class {
	return lists.Filter(c.Coverage.Classes, func(class outcome.Class) bool { return class.Status == status })
}

func (c composer) caveats() blocks {
	marked := lists.Filter(c.reported, isOnlyMarkedFixed)
	return slices.Concat(when(!c.Scan.Complete(), note(document.Medium, "This scan is incomplete", say("incomplete", nil))),
		when(len(marked) > 0, note(document.Medium, "Some fixes are not confirmed", say("marked", c.references(marked)))))
}

func (c composer) figures() blocks {
	risk := badge(strconv.Itoa(c.summary.RiskScore), document.Neutral)
	if len(c.unresolved) > 0 {
		risk.Tone = document.Tone(c.unresolved[0].Severity())
	}
	tiles := []document.Fact{labelled("Risk score", risk)}
	for _, severity := range finding.Severities[:4] {
		tile := number(countOf(c.reported, severity))
		if tile.Text != "0" {
			tile.Tone = document.Tone(severity)
		}
		tiles = append(tiles, labelled(names.Of(string(severity)), tile))
	}
	return blocks{{Figures: tiles}}
}

func (c composer) severityChart() blocks {
	return blocks{{Bars: &document.Bars{Title: "Findings by severity",
		Bars: lists.Map(finding.Severities, func(severity finding.Severity) document.Bar {
			return document.Bar{Label: names.Of(string(severity)), Value: countOf(c.reported, severity), Tone: document.Tone(severity)}
		})}}}
}

func categoryOf(d finding.Detail) string { return d.Category }

// references names findings, each run of them as a range, and counts those that there is no room for.
func (c composer) references(findings []finding.Detail) string {
	const most = 6
	var named []string
	for start := 0; start < len(findings); {
		if len(named) == most {
			return english.List(append(named, fmt.Sprintf("%d more", len(findings)-start)))
		}
		first, length := c.places[findings[start].Fingerprint], 1
		for start+length < len(findings) && c.places[findings[start+length].Fingerprint] == first+length {
			length++
		}
		if length < 3 {
			named, length = append(named, label(first)), 1
		} else {
			named = append(named, label(first)+" to "+label(first+length-1))
		}
		start += length
	}
	return english.List(named)
}

func (c composer) findingsTable(findings []finding.Detail) blocks {
	return table(lists.Map(findings, func(d finding.Detail) row {
		return row{c.reference(d), severityOf(d.Severity()), text(shortened(d.Title)), text(fmt.Sprintf("%.1f", d.Score)), statusOf(d)}
	}), column("No.", 9), column("Severity", 14), column("Finding", 56), numbers("CVSS", 8), column("Status", 13))
}

func (c composer) overview() document.Section {
	return chapter("overview", "Findings at a glance",
		when(len(c.reported) == 0, paragraph(say("nothing", nil))), when(len(c.reported) > 0, c.severityChart(),
			c.findingsTable(c.reported)), c.dismissed())
}

func (c composer) dismissed() blocks {
	n := c.withStatus(finding.FalsePositive)
	return when(n > 0, paragraph(say("dismissed", n)))
}
