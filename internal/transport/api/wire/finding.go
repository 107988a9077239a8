package wire

import (
	"cmp"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/scanmodel/outcome"
)

// Finding is a finding as lists show it.
type Finding struct {
	ID            string              `json:"id"`
	ScanID        string              `json:"scan_id" doc:"Empty for a current flaw whose latest scan was deleted."`
	Application   string              `json:"application" doc:"The scan's application, or else the origin."`
	Fingerprint   string              `json:"fingerprint" doc:"The same in every scan that finds this flaw."`
	Check         string              `json:"check"`
	Title         string              `json:"title"`
	Severity      finding.Severity    `json:"severity" enum:"critical,high,medium,low,info"`
	CVSSScore     float64             `json:"cvss_score" minimum:"0" maximum:"10"`
	Confidence    outcome.Confidence  `json:"confidence" enum:"proven,observed"`
	Status        finding.Status      `json:"status" enum:"open,fixed,accepted,false_positive"`
	Category      string              `json:"category"`
	Endpoint      Location            `json:"endpoint"`
	AcceptedUntil *time.Time          `json:"accepted_until,omitempty"`
	Assignee      string              `json:"assignee,omitempty" doc:"A user's e-mail address."`
	DueAt         *time.Time          `json:"due_at,omitempty" doc:"By when an open flaw is to be fixed, if its severity has a due date."`
	Overdue       bool                `json:"overdue,omitempty"`
	Muted         bool                `json:"muted"`
	Reviewed      bool                `json:"reviewed"`
	Ticket        *finding.TicketLink `json:"ticket,omitempty" doc:"Where the flaw is filed."`
	LastRetest    *finding.Retest     `json:"last_retest,omitempty"`
	RetestPending bool                `json:"retest_pending,omitempty" doc:"A retest was asked for, and has no result yet."`
	RegressedAt   *time.Time          `json:"regressed_at,omitempty" doc:"When it last came back after a replay had found it gone."`
	FirstSeen     time.Time           `json:"first_seen"`
	CreatedAt     time.Time           `json:"created_at"`
	UpdatedAt     time.Time           `json:"updated_at"`
}

// Location is where a flaw is.
type Location struct {
	Method    string `json:"method"`
	Path      string `json:"path"`
	Parameter string `json:"parameter" doc:"Empty when the flaw is not in an input."`
	In        string `json:"in,omitempty" doc:"Where the parameter is: query, path, form, multipart, json, xml, graphql, header, cookie or port."`
	FullURL   string `json:"full_url,omitempty" doc:"In the detail view."`
}

// FindingOf shows a finding in a list.
func FindingOf(f finding.Finding) Finding {
	shown := Finding{
		ID: f.ID(), ScanID: f.ScanID, Fingerprint: f.Fingerprint, Check: f.Check, Title: f.Title,
		Severity: f.Severity(), CVSSScore: f.Score, Confidence: f.Confidence, Status: f.Status, Category: f.Category,
		Endpoint:  Location{Method: f.Method, Path: f.Path, Parameter: f.Input.Name, In: f.Input.In},
		FirstSeen: f.Triage.FirstSeen, CreatedAt: f.CreatedAt, UpdatedAt: latest(f.CreatedAt, f.Triage.UpdatedAt), Ticket: f.Triage.Ticket,
		RegressedAt: f.Triage.RegressedOn(f.Origin), AcceptedUntil: f.Triage.AcceptedUntil, Muted: f.Triage.Muted,
		Reviewed: f.Triage.Reviewed, RetestPending: f.Triage.RetestAsked != nil,
		Application: cmp.Or(f.ApplicationName, f.Application), Assignee: f.Triage.Assignee, DueAt: f.DueAt, Overdue: f.Overdue,
	}
	if last := f.Triage.LastRetest; last != nil && last.Origin == f.Origin {
		shown.LastRetest = last
	}
	return shown
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// FindingDetail is a finding with its proof and advice.
type FindingDetail struct {
	Finding
	CVSSVector     string               `json:"cvss_vector" pattern:"^CVSS:3\\.1/"`
	Subcategory    string               `json:"subcategory"`
	CWEID          string               `json:"cwe_id" pattern:"^CWE-[0-9]+$"`
	Description    string               `json:"description"`
	Impact         string               `json:"impact"`
	Route          string               `json:"route" doc:"The path's shape, or * for a site-wide fault."`
	Places         []string             `json:"places" doc:"Where a site-wide fault shows."`
	ProofOfConcept outcome.Evidence     `json:"proof_of_concept" doc:"Empty once retention has deleted the scans of a fixed or dismissed flaw."`
	Rule           *outcome.BrokenRule  `json:"rule,omitempty" doc:"For a flaw of business logic: its rule, who vouches for that, and the steps that broke it."`
	Remediation    outcome.Remediation  `json:"remediation"`
	ModelAdvice    *outcome.ModelAdvice `json:"model_advice,omitempty" doc:"Written by a model for this application. Nothing has checked it."`
	Compliance     outcome.Compliance   `json:"compliance"`
	Replay         outcome.Replayable   `json:"replay" doc:"What assay replay, and a later scan, need to test the finding again."`
	FoundFixed     []finding.Fix        `json:"found_fixed,omitempty" doc:"When a replay last found it gone from each of up to 30 origins. It may have come back."`
	History        []finding.Event      `json:"history,omitempty" doc:"The latest 20 events, newest first. Exports leave it out."`
	Notes          string               `json:"notes"`
	UpdatedBy      string               `json:"updated_by,omitempty"`
}

// FindingDetailOf shows a finding in full.
func FindingDetailOf(d finding.Detail) FindingDetail {
	r := d.Report
	shown := FindingDetail{
		Finding: FindingOf(d.Finding), CVSSVector: r.CVSSVector, Subcategory: r.Subcategory, CWEID: r.CWE,
		Description: r.Description, Impact: r.Impact, Route: r.Route, Places: list(r.Places), ProofOfConcept: r.Evidence,
		ModelAdvice: r.ModelAdvice, Remediation: r.Remediation, Compliance: r.Compliance, Replay: r.Replayable(),
		Rule: r.Rule, FoundFixed: d.Triage.Fixes, History: d.History, Notes: d.Triage.Notes, UpdatedBy: d.Triage.UpdatedBy,
	}
	shown.Endpoint.FullURL = r.URL
	return shown
}
