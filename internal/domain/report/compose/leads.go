package compose

import (
	"assay/internal/domain/report"
	"assay/internal/domain/report/document"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

// Leads gives those that the report lists: only the technical one has any.
func (f Facts) Leads() []outcome.Lead {
	if f.Order.Template != report.Technical {
		return nil
	}
	return f.Coverage.Leads
}

// leads is a chapter of their own, with no number and no severity, so that none passes for a finding.
func (c composer) leads() []document.Section {
	if len(c.Leads()) == 0 {
		return nil
	}
	rows := lists.Map(c.Leads(), func(lead outcome.Lead) row {
		return row{text(lead.Check), mono(lead.Method + " " + shortened(lead.URL)), mono(shortened(lead.Parameter)),
			text(capitalised(lead.Reason))}
	})
	return []document.Section{chapter("leads", "Unproven leads", note(document.Low, "These are not findings", say("leads", nil)),
		table(rows, column("Check", 17), column("Request", 33), column("Input", 14), column("Why it is unproven", 36)))}
}
