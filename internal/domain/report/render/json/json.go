// Package json renders a report for programs: its data, and the document that the other formats draw.
package json

import (
	"encoding/json"
	"io"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/report/compose"
	"assay/internal/domain/report/document"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/outcome"
)

type file struct {
	ReportID string            `json:"report_id"`
	ScanID   string            `json:"scan_id"`
	Template report.Template   `json:"template"`
	Options  report.Options    `json:"options"`
	Summary  report.Summary    `json:"summary"`
	Complete bool              `json:"complete"`
	Warnings []outcome.Warning `json:"warnings"`
	Classes  []outcome.Class   `json:"classes"`
	scan.Extent
	NeverTested []outcome.NeverTested `json:"never_tested"`
	Writes      writes                `json:"writes"`
	Findings    []entry               `json:"findings"`
	Leads       []outcome.Lead        `json:"leads,omitempty"`
	Compliance  []compose.Assessment  `json:"compliance"`
	Document    document.Document     `json:"document"`
}

// writes is what the scan did to its target. Records is absent if the scan kept no account of them.
type writes struct {
	Summary string            `json:"summary"`
	Marker  string            `json:"marker"`
	Written []outcome.Write   `json:"written"`
	Records *outcome.Records  `json:"records,omitempty"`
	Held    []outcome.Blocked `json:"held"`
}

func writesOf(facts compose.Facts) writes {
	w := facts.Writes()
	return writes{w.Summary, facts.Coverage.Marker, append([]outcome.Write{}, w.Written...), w.Records, append([]outcome.Blocked{}, w.Held...)}
}

// entry names its fields as the API does.
type entry struct {
	ID             string               `json:"id"`
	Fingerprint    string               `json:"fingerprint"`
	Check          string               `json:"check"`
	Title          string               `json:"title"`
	Severity       finding.Severity     `json:"severity"`
	CVSSScore      float64              `json:"cvss_score"`
	CVSSVector     string               `json:"cvss_vector"`
	Confidence     outcome.Confidence   `json:"confidence"`
	Status         finding.Status       `json:"status"`
	Category       string               `json:"category"`
	CWEID          string               `json:"cwe_id"`
	Endpoint       endpoint             `json:"endpoint"`
	Source         *outcome.Source      `json:"source,omitempty"`
	Description    string               `json:"description"`
	Impact         string               `json:"impact"`
	Compliance     outcome.Compliance   `json:"compliance"`
	FirstSeen      time.Time            `json:"first_seen"`
	Ticket         *finding.TicketLink  `json:"ticket,omitempty"`
	ProofOfConcept *outcome.Evidence    `json:"proof_of_concept,omitempty"`
	Remediation    *outcome.Remediation `json:"remediation,omitempty"`
	ModelAdvice    *outcome.ModelAdvice `json:"model_advice,omitempty"`
}

type endpoint struct {
	Method    string `json:"method"`
	Path      string `json:"path"`
	Parameter string `json:"parameter"`
	FullURL   string `json:"full_url"`
}

// Render writes the document with the facts that it was composed from, as far as the options allow.
func Render(w io.Writer, doc document.Document, facts compose.Facts) error {
	order := facts.Order
	out := file{
		ReportID: order.ID, ScanID: order.ScanID, Template: order.Template, Options: order.Options,
		Summary: facts.Summary(), Complete: facts.Scan.Complete(),
		Warnings: append([]outcome.Warning{}, facts.Scan.Warnings...), Classes: append([]outcome.Class{}, facts.Coverage.Classes...),
		Extent: facts.Extent(), NeverTested: append([]outcome.NeverTested{}, facts.Coverage.NeverTested...), Leads: facts.Leads(),
		Writes: writesOf(facts), Findings: []entry{}, Compliance: facts.Assessments(), Document: doc,
	}
	for _, d := range facts.Reported() {
		e := entryOf(d, order.Options)
		if order.Template == report.Developer {
			e.Ticket = d.Triage.Ticket
		}
		out.Findings = append(out.Findings, e)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(out)
}

func entryOf(d finding.Detail, options report.Options) entry {
	r := d.Report
	e := entry{
		ID: d.ID(), Fingerprint: d.Fingerprint, Check: d.Check, Title: d.Title, Severity: d.Severity(),
		CVSSScore: d.Score, CVSSVector: r.CVSSVector,
		Confidence: d.Confidence, Status: d.Status, Category: d.Category, CWEID: r.CWE, Endpoint: endpoint{d.Method, d.Path, d.Input.Name, r.URL},
		Source: r.Source, Description: r.Description, Impact: r.Impact, Compliance: r.Compliance, FirstSeen: d.Triage.FirstSeen,
	}
	if options.IncludePOC {
		e.ProofOfConcept = &r.Evidence
	}
	if options.IncludeRemediation {
		e.Remediation, e.ModelAdvice = &r.Remediation, r.ModelAdvice
	}
	return e
}
