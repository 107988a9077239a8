package compose

import (
	"fmt"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/names"
	"assay/internal/platform/lists"
)

func (c composer) developer() []document.Section {
	details := chapter("findings", "Code-level details", paragraph(say("details", len(c.reported))))
	for _, d := range c.describing(c.reported) {
		details.Parts = append(details.Parts, c.part(d,
			paragraph(d.Report.Description),
			c.particulars(d, labelled("Route", mono(textIf(d.Report.Route != "*", d.Report.Route))),
				labelled("File and line", mono(sourceOf(d))), labelled("Check", mono(d.Check)),
				labelled("Ticket", ticketAddress(d))),
			when(c.options.IncludePOC, c.proof(d)), c.remedy(d, "Fix example", paragraph(d.Report.Remediation.Summary))))
	}
	return []document.Section{c.overview(), c.sources(), details, c.tracker(), c.pipeline()}
}

func sourceOf(d finding.Detail) string {
	if source := d.Report.Source; source != nil {
		return fmt.Sprintf("%s:%d", source.File, source.Line)
	}
	return ""
}

func (c composer) sources() document.Section {
	located := lists.Filter(c.reported, func(d finding.Detail) bool { return d.Report.Source != nil })
	rows := lists.Map(located, func(d finding.Detail) row {
		return row{c.reference(d), mono(sourceOf(d)), text(names.Of(d.Report.Source.ShownBy))}
	})
	return chapter("sources", "File and line references",
		paragraph(say("sources", struct{ Located, Total int }{len(located), len(c.reported)})),
		table(rows, column("No.", 9), column("File and line", 71), column("Shown by", 20)))
}

// ticketAddress spells the address out, for a reader on paper. It is empty for a finding that is not filed.
func ticketAddress(d finding.Detail) document.Span {
	ticket := d.Triage.Ticket
	if ticket == nil {
		return document.Span{}
	}
	return document.Span{Text: ticket.URL, Link: textIf(strings.HasPrefix(ticket.URL, "https://"), ticket.URL)}
}

func ticketKey(d finding.Detail) document.Span {
	if d.Triage.Ticket == nil {
		return text("Not filed")
	}
	return document.Span{Text: d.Triage.Ticket.Key, Link: ticketAddress(d).Link}
}

func (c composer) tracker() document.Section {
	open := lists.Filter(c.reported, isOpen)
	rows := lists.Map(open, func(d finding.Detail) row {
		return row{c.reference(d), text(shortened(d.Title)), ticketKey(d),
			text("security, " + string(d.Severity()) + ", " + d.Category), mono(d.Fingerprint)}
	})
	var filing blocks
	if unfiled := lists.Filter(open, func(d finding.Detail) bool { return d.Triage.Ticket == nil }); len(unfiled) > 0 {
		filing = code("To file one in GitHub or Jira", "assay tickets create "+unfiled[0].ID(), "")
	}
	return chapter("tracker", "Issue tracker", paragraph(say("tracker", len(open))),
		table(rows, column("No.", 8), column("Finding", 25), column("Ticket", 18), column("Labels", 18), column("Fingerprint", 31)),
		filing,
		when(len(open) > 0, code("To import them all elsewhere", "assay findings export "+c.Scan.ID+" --format csv --output findings.csv", "")))
}

func (c composer) pipeline() document.Section {
	target := "'" + strings.ReplaceAll(c.Scan.Target, "'", `'\''`) + "'"
	command := fmt.Sprintf("assay scan %s --mode %s \\\n    --fail-on high --baseline %s \\\n    --format sarif --output assay.sarif",
		target, c.Scan.Mode, c.Scan.ID)
	advice := []document.Span{
		text(say("ci.baseline", len(c.unresolved))), text(say("ci.incomplete", nil)), text(say("ci.sarif", nil)), text(say("ci.previews", nil)),
	}
	if c.Scan.AuthenticationType != "" {
		advice = append(advice, text(say("ci.login", nil)))
	}
	return chapter("pipeline", "CI/CD recommendations", paragraph(say("ci", nil)), code("A step for your pipeline", command, ""),
		list(false, advice...))
}
