package compose

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/report/document"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

// composer holds what every chapter needs.
type composer struct {
	Facts
	options report.Options
	summary report.Summary
	// reported leaves out false positives, and unresolved also what is fixed.
	reported, unresolved []finding.Detail
	// places numbers the reported findings from 1, by fingerprint.
	places map[string]int
	// described has the fingerprints of the findings that have a part to link to.
	described map[string]bool
}

// Document writes the report that the facts' order asks for.
func Document(f Facts) document.Document {
	c := composer{Facts: f, options: f.Order.Options, summary: f.Summary(), reported: f.Reported(),
		places: map[string]int{}, described: map[string]bool{}}
	c.unresolved = lists.Filter(c.reported, isUnresolved)
	for i, d := range c.reported {
		c.places[d.Fingerprint] = i + 1
	}
	var chapters []document.Section
	switch f.Order.Template {
	case report.Executive:
		chapters = c.executive()
	case report.Compliance:
		chapters = c.compliance()
	case report.Developer:
		chapters = c.developer()
	default:
		chapters = c.technical()
	}
	if f.Order.Template != report.Compliance && len(f.Order.Compliance) > 0 {
		chapters = append(chapters, c.complianceStatus(), c.controlMapping())
	}
	chapters = slices.Insert(chapters, 0, c.result())
	return document.Document{
		Title: say("title."+string(f.Order.Template), nil), Subject: f.Scan.Target, Created: f.Now, Cover: c.cover(), Brand: c.brand(),
		Sections: append(chapters, c.scopeAndMethod(), c.notTested()),
	}
}

func (c composer) cover() []document.Fact {
	facts := []document.Fact{fact("Scanned", day(endOf(c.Scan.Scan))), fact("Issued", day(c.Now))}
	if c.Scan.Name != "" {
		facts = append(facts, fact("Scan", c.Scan.Name))
	}
	return append(facts, fact("Tested in full", say("cover.coverage", struct {
		Inputs          *outcome.InputCounts
		Tested, Classes int
		Complete        bool
	}{c.Coverage.Inputs, len(c.classes(outcome.Tested)), len(c.Coverage.Classes), c.Scan.Complete()})), labelled("Report", mono(c.Order.ID)))
}

func (c composer) brand() document.Brand {
	branding := c.Order.Branding
	company := cmp.Or(c.options.CompanyName, branding.CompanyName)
	return document.Brand{
		Company: company, Color: document.BrandColor(branding.PrimaryColor),
		Footer: cmp.Or(branding.FooterText, company, "Assay"), Contact: branding.ContactEmail, Logo: c.Logo,
	}
}

// describing notes that these findings get a part, so that tables can link to it.
func (c composer) describing(findings []finding.Detail) []finding.Detail {
	for _, d := range findings {
		c.described[d.Fingerprint] = true
	}
	return findings
}

// label gives "" for the place of a finding that is not reported.
func label(place int) string { return textIf(place > 0, fmt.Sprintf("F-%d", place)) }

func partID(fingerprint string) string { return "f_" + fingerprint }

func (c composer) reference(d finding.Detail) document.Span {
	span := text(label(c.places[d.Fingerprint]))
	if c.described[d.Fingerprint] {
		span.Link = "#" + partID(d.Fingerprint)
	}
	return span
}

func (c composer) part(d finding.Detail, blocks ...[]document.Block) document.Section {
	return document.Section{ID: partID(d.Fingerprint), Title: label(c.places[d.Fingerprint]) + "  " + shortened(d.Title),
		Badge: severityOf(d.Severity()), Blocks: slices.Concat(blocks...)}
}
