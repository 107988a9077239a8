package compose

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
)

func (c composer) technical() []document.Section {
	details := chapter("findings", "Findings in detail", paragraph(say("details", len(c.reported))))
	for _, d := range c.describing(c.reported) {
		details.Parts = append(details.Parts, c.part(d,
			paragraph(d.Report.Description), c.particulars(d, fact("OWASP Top 10", strings.Join(d.Report.Compliance.OWASPTop10, ", "))),
			headed("Impact", paragraph(d.Report.Impact)), cvssBreakdown(d), when(c.options.IncludePOC, c.proof(d)),
			c.remedy(d, "Remediation steps",
				list(true, text(d.Report.Remediation.Summary), text(say("step.elsewhere", nil)), text(say("step.retest", d.ID()))))))
	}
	return append([]document.Section{c.overview(), c.trends(), details}, c.leads()...)
}

type metric struct {
	Key, Name string
	// Values gives each letter's name and meaning.
	Values map[string][2]string
}

var metrics = load[[]metric]("cvss")

func cvssBreakdown(d finding.Detail) blocks {
	var rows []row
	for part := range strings.SplitSeq(d.Report.CVSSVector, "/") {
		key, letter, _ := strings.Cut(part, ":")
		if i := slices.IndexFunc(metrics, func(m metric) bool { return m.Key == key }); i >= 0 {
			value := metrics[i].Values[letter]
			rows = append(rows, row{text(metrics[i].Name), text(value[0]), text(value[1])})
		}
	}
	return headed(fmt.Sprintf("CVSS %.1f", d.Score), facts(labelled("Vector", mono(d.Report.CVSSVector))),
		table(rows, column("Metric", 24), column("Value", 16), column("Meaning", 60)))
}
