package compose

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

func (c composer) compliance() []document.Section {
	c.describing(c.unresolved)
	return []document.Section{c.complianceStatus(), c.controlMapping(), c.gaps(), c.evidence(), c.auditTrail()}
}

func (s ControlStatus) badge() document.Span {
	tone := map[ControlStatus]document.Tone{Gap: document.High, AcceptedRisk: document.Medium,
		NotAssessed: document.Neutral, NoGapFound: document.Good}[s]
	if tone == "" {
		tone = document.Low
	}
	return badge(names.Of(string(s)), tone)
}

func (c composer) complianceStatus() document.Section {
	totals := make([]int, len(controlStatuses))
	rows := lists.Map(c.Assessments(), func(a Assessment) row {
		cells := row{text(a.Name)}
		for i, status := range controlStatuses {
			n := lists.Count(a.Controls, func(control Control) bool { return control.Status == status })
			cells, totals[i] = append(cells, number(n)), totals[i]+n
		}
		return cells
	})
	columns, chart := []document.Column{column("Framework", 22)}, document.Bars{Title: "Controls by status"}
	var meanings []document.Fact
	for i, status := range controlStatuses {
		shown := status.badge()
		columns, chart.Bars = append(columns, numbers(shown.Text, 13)), append(chart.Bars,
			document.Bar{Label: shown.Text, Value: totals[i], Tone: shown.Tone})
		meanings = append(meanings, fact(shown.Text, say("status."+string(status), nil)))
	}
	return chapter("status", "Compliance status", note(document.Low, "This is not a certification", say("certification", nil)),
		blocks{{Bars: &chart}}, table(rows, columns...), headed("What the statuses mean", facts(meanings...)))
}

func (c composer) controlMapping() document.Section {
	section := chapter("controls", "Control mapping", paragraph(say("mapping", nil)))
	for _, a := range c.Assessments() {
		rows := lists.Map(a.Controls, func(control Control) row {
			return row{text(control.ID), text(control.Topic), control.Status.badge(), text(c.basisOf(control))}
		})
		section.Parts = append(section.Parts, chapter("controls_"+string(a.Framework), a.Name, paragraph(a.Limit),
			table(rows, column("Control", 19), column("Topic", 27), column("Status", 22), column("Basis", 32))))
	}
	return section
}

func (c composer) basisOf(control Control) string {
	classes := len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(control.Tested, control.Untested)))))
	whole := classes - len(control.Untested)
	return say("basis", struct {
		Findings, Shares         string
		AsksForTesting, Complete bool
		Whole, Partly, Classes   int
	}{
		c.references(control.findings), c.shares(control), control.AsksForTesting, c.Scan.Complete(),
		whole, len(control.Tested) - whole, classes,
	})
}

// shares says how many inputs were tested for a control's partial classes, the least tested first.
func (c composer) shares(control Control) string {
	const most = 3
	partial := lists.Filter(c.classes(outcome.Partial), func(class outcome.Class) bool {
		return class.Inputs.Total > 0 && slices.Contains(control.Tested, class.Name)
	})
	slices.SortStableFunc(partial, func(a, b outcome.Class) int { return a.Inputs.Tested*b.Inputs.Total - b.Inputs.Tested*a.Inputs.Total })
	named := scan.WithShares(partial, func(group []outcome.Class) string {
		if len(group) > 1 {
			return english.Count(len(group), "class")
		}
		return classNames(group)
	})
	if len(named) > most {
		named = append(named[:most], "others in the last chapter")
	}
	return english.List(named)
}

func (c composer) gaps() document.Section {
	var gaps, unassessed []row
	for _, a := range c.Assessments() {
		for _, control := range a.Controls {
			name := text(a.Name + " " + control.ID)
			switch {
			case len(control.findings) > 0:
				oldest := slices.MinFunc(control.findings, func(a, b finding.Detail) int { return a.Triage.OpenedAt.Compare(b.Triage.OpenedAt) })
				days := int(c.Now.Sub(oldest.Triage.OpenedAt).Hours() / 24)
				gaps = append(gaps, row{name, severityOf(control.findings[0].Severity()), text(c.references(control.findings)), number(days)})
			case control.Status == NotAssessed:
				reason := say("beyond", nil)
				if len(control.Untested) > 0 {
					reason = "Not tested in full: " + strings.Join(lists.Map(control.Untested, names.Of), ", ") + "."
				}
				unassessed = append(unassessed, row{name, text(reason)})
			}
		}
	}
	return chapter("gaps", "Gap analysis", paragraph(say("gaps", len(gaps))),
		table(gaps, column("Control", 34), column("Gravest", 14), column("Findings", 38), numbers("Days open", 14)),
		headed("Controls that need other evidence", table(unassessed, column("Control", 34), column("Why", 66))))
}

func (c composer) evidence() document.Section {
	section := chapter("evidence", "Evidence", paragraph(say("evidence", struct {
		Requests, Endpoints, Findings int
		Scan                          string
	}{c.Coverage.Requests, len(c.Endpoints), len(c.unresolved), c.Scan.ID})), c.findingsTable(c.reported), c.dismissed())
	for _, d := range c.unresolved {
		section.Parts = append(section.Parts, c.part(d, paragraph(d.Report.Description),
			c.particulars(d, labelled("CVSS", mono(fmt.Sprintf("%.1f  %s", d.Score, d.Report.CVSSVector)))),
			when(c.options.IncludePOC, c.proof(d)), when(c.options.IncludeRemediation,
				headed("To close the gap", paragraph(d.Report.Remediation.Summary)))))
	}
	return section
}

func (c composer) auditTrail() document.Section {
	scans := lists.Map(c.Year, func(s scan.Scan) row {
		return row{text(moment(s.CreatedAt)), mono(s.ID), text(s.CreatedBy), text(names.Of(string(s.Mode))),
			outcomeOf(s), number(s.Counts.Total())}
	})
	slices.Reverse(scans)
	events := lists.Map(c.Trail.Entries, func(e finding.TrailEntry) row {
		what := names.Of(string(e.Action))
		if e.From != "" && e.From != e.To {
			what += fmt.Sprintf(": %s to %s", strings.ToLower(names.Of(string(e.From))), strings.ToLower(names.Of(string(e.To))))
		}
		return row{text(moment(e.At)), text(strings.TrimSpace(label(c.places[e.Fingerprint]) + " " + shortened(e.Title))),
			text(strings.TrimSpace(what + "\n" + e.Notes)), text(e.By)}
	})
	return chapter("audit", "Audit trail", paragraph(say("audit", len(scans))),
		headed("Scans", table(scans, column("Requested", 13), column("Scan", 24), column("By", 23), column("Mode", 12),
			column("Result", 16), numbers("Findings", 12))),
		headed("History of findings", table(events, column("When", 13), column("Finding", 38), column("Event", 25), column("By", 24)),
			when(c.Trail.Cut, paragraph(say("audit.cut", nil)))))
}
