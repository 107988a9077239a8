package wire

import (
	"time"

	"assay/internal/domain/scan"
	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// FindingsCount counts a scan's findings by severity, leaving out info.
type FindingsCount struct {
	Critical int `json:"critical"`
	High     int `json:"high"`
	Medium   int `json:"medium"`
	Low      int `json:"low"`
}

// ScanStatus is the light view of a scan, for polling.
type ScanStatus struct {
	ID                string        `json:"id"`
	Status            scan.Status   `json:"status" enum:"queued,running,completed,failed,cancelled"`
	Progress          int           `json:"progress" minimum:"0" maximum:"100" doc:"Never falls, and reaches 100 only on completion."`
	CurrentPhase      spec.Phase    `json:"current_phase" doc:"The phase under way or last reached; empty before the scan starts."`
	FindingsCount     FindingsCount `json:"findings_count"`
	NeedsConfirmation int           `json:"needs_confirmation" doc:"Deviations from rules that no user has vouched for. They are no findings until one does."`
	Requests          int           `json:"requests" doc:"Requests sent to the target so far."`
	Complete          bool          `json:"complete" doc:"Whether the scan completed and tested all that it set out to."`
	DryRun            bool          `json:"dry_run" doc:"A dry run tests nothing, and is never complete."`
	Warnings          []string      `json:"warnings" doc:"What limited the scan, each with its remedy."`
	FailureReason     string        `json:"failure_reason,omitempty"`
}

// ScanStatusOf shows where a scan stands.
func ScanStatusOf(s scan.Scan) ScanStatus {
	return ScanStatus{
		ID: s.ID, Status: s.Status, Progress: s.Percent, CurrentPhase: s.Phase, Requests: s.Work.Requests,
		FindingsCount: FindingsCount{Critical: s.Counts.Critical, High: s.Counts.High, Medium: s.Counts.Medium, Low: s.Counts.Low},
		Complete:      s.Complete(), DryRun: s.DryRun, Warnings: s.Notices(), FailureReason: s.FailureReason,
		NeedsConfirmation: len(s.Unconfirmed),
	}
}

// Scan is a scan as lists and changes show it.
type Scan struct {
	ScanStatus
	Target              string      `json:"target"`
	Mode                spec.Mode   `json:"mode" enum:"quick,standard,deep"`
	Type                spec.Type   `json:"type" enum:"web,api,network,full"`
	Name                string      `json:"name"`
	Application         string      `json:"application,omitempty"`
	ApplicationID       string      `json:"application_id,omitempty" doc:"The saved application that started it."`
	WindowEndsAt        *time.Time  `json:"window_ends_at,omitempty" doc:"When its time window ends, after which it sends nothing."`
	Project             string      `json:"project,omitempty"`
	ParentScanID        string      `json:"parent_scan_id,omitempty"`
	Writes              spec.Writes `json:"writes" enum:"none,careful,all" doc:"The policy in force."`
	Limits              spec.Limits `json:"limits"`
	Phases              Phases      `json:"phases"`
	EstimatedDuration   string      `json:"estimated_duration"`
	EstimatedCompletion *time.Time  `json:"estimated_completion" doc:"Set while the scan runs."`
	CreatedBy           string      `json:"created_by"`
	CreatedAt           time.Time   `json:"created_at"`
	StartedAt           *time.Time  `json:"started_at"`
	CompletedAt         *time.Time  `json:"completed_at" doc:"When it completed or failed."`
	CancelledAt         *time.Time  `json:"cancelled_at"`
}

// Phases is the state of each phase.
type Phases struct {
	Reconnaissance Reconnaissance `json:"reconnaissance"`
	Discovery      Discovery      `json:"vulnerability_discovery"`
	Validation     Validation     `json:"exploit_validation"`
}

// Phase is what all phases show.
type Phase struct {
	Status string `json:"status" enum:"pending,running,completed,failed,cancelled"`
}

// Reconnaissance is the first phase.
type Reconnaissance struct {
	Phase
	EndpointsDiscovered  int      `json:"endpoints_discovered"`
	TechnologiesDetected []string `json:"technologies_detected"`
}

// Discovery is the second phase.
type Discovery struct {
	Phase
	TestsCompleted int `json:"tests_completed"`
	TestsTotal     int `json:"tests_total"`
}

// Validation is the third phase.
type Validation struct {
	Phase
	ProofsReplayed int `json:"proofs_replayed"`
	ProofsTotal    int `json:"proofs_total"`
}

// ScanOf shows a scan at a moment.
func ScanOf(s scan.Scan, now time.Time) Scan {
	shown := Scan{
		ScanStatus: ScanStatusOf(s), Target: s.Target, Mode: s.Mode, Type: s.Type, Name: s.Name,
		Application: s.NamedApplication(), ApplicationID: s.ApplicationID, Project: s.Project, ParentScanID: s.ParentID,
		Writes: s.Writes, Limits: s.Limits,
		Phases: Phases{
			Reconnaissance{Phase{s.PhaseStatus(spec.Reconnaissance)}, s.Work.EndpointsDiscovered, list(s.Work.Technologies)},
			Discovery{Phase{s.PhaseStatus(spec.Discovery)}, s.Work.TestsCompleted, s.Work.TestsTotal},
			Validation{Phase{s.PhaseStatus(spec.Validation)}, s.Work.ProofsReplayed, s.Work.ProofsTotal},
		},
		EstimatedDuration: s.EstimatedDuration(), EstimatedCompletion: s.EstimatedCompletion(now),
		CreatedBy: s.CreatedBy, CreatedAt: s.CreatedAt, StartedAt: s.StartedAt, CompletedAt: s.EndedAt,
	}
	if s.Window != nil {
		shown.WindowEndsAt = &s.Window.EndsAt
	}
	if s.Status == scan.Cancelled {
		shown.CompletedAt, shown.CancelledAt = nil, s.EndedAt
	}
	return shown
}

// ScanDetail is a scan with what was asked of it. Secrets are never returned.
type ScanDetail struct {
	Scan
	Scope          spec.Scope        `json:"scope"`
	AllowWrites    []string          `json:"allow_writes" doc:"As asked. A warning says when the target's ceiling has set them aside."`
	Checks         catalog.Selection `json:"checks"`
	Instructions   string            `json:"instructions"`
	Rules          []spec.Rule       `json:"rules" doc:"Those that were typed. The scan's list of rules has these and a model's, each with its result."`
	Plan           Plan              `json:"plan" doc:"What was read from the instructions."`
	Authentication *CredentialsKind  `json:"authentication,omitempty"`
	Identities     []ShownIdentity   `json:"identities"`
	HeaderNames    []string          `json:"header_names"`
}

// CredentialsKind is all that is shown of a scan's credentials.
type CredentialsKind struct {
	Type spec.AuthType `json:"type"`
}

// ShownIdentity is all that is shown of a further user.
type ShownIdentity struct {
	Name           string          `json:"name"`
	Role           spec.Role       `json:"role"`
	Authentication CredentialsKind `json:"authentication"`
}

// ScanDetailOf shows a scan in full at a moment.
func ScanDetailOf(d scan.Detail, now time.Time) ScanDetail {
	shown := ScanDetail{
		Scan: ScanOf(d.Scan, now), Scope: d.Scope, Instructions: d.Instructions, HeaderNames: list(d.HeaderNames),
		AllowWrites: list(d.AllowWrites), Checks: d.Checks, Plan: planOf(d), Rules: list(d.Rules),
	}
	shown.Identities = make([]ShownIdentity, len(d.Identities))
	for i, identity := range d.Identities {
		shown.Identities[i] = ShownIdentity{identity.Name, identity.Role, CredentialsKind{identity.AuthenticationType}}
	}
	if d.AuthenticationType != "" {
		shown.Authentication = &CredentialsKind{Type: d.AuthenticationType}
	}
	return shown
}

// Coverage says what a scan tested, what it could not, and why.
type Coverage struct {
	scan.Extent
	ScanID          string                     `json:"scan_id"`
	Complete        bool                       `json:"complete"`
	Final           bool                       `json:"final" doc:"Whether the scan has ended and this will not change. After a cancel or a failure that takes a moment."`
	CleaningUp      bool                       `json:"cleaning_up" doc:"Whether the scan has ended and is still removing what it created."`
	DryRun          bool                       `json:"dry_run"`
	Warnings        []string                   `json:"warnings"`
	Requests        int                        `json:"requests"`
	Classes         []outcome.Class            `json:"classes" doc:"Empty until the scan's first checkpoint."`
	NeverTested     []outcome.NeverTested      `json:"never_tested" doc:"What no scan tests. None of it makes a scan incomplete."`
	Marker          string                     `json:"marker" doc:"The text that every written value carries."`
	WriteSummary    string                     `json:"write_summary" doc:"What was written, removed and left, in a few sentences."`
	Writes          []outcome.Write            `json:"writes" doc:"The requests that may have changed the target."`
	Queries         []outcome.Write            `json:"queries" doc:"The submissions that only asked, such as searches."`
	Records         *Records                   `json:"records,omitempty" doc:"Absent before the first checkpoint, and for a scan that began on a version which kept no such account."`
	WouldSend       []outcome.Write            `json:"would_send" doc:"For a dry run: what the same scan would send, besides reads."`
	BlockedRequests []outcome.Blocked          `json:"blocked_requests" doc:"Those whose rule is writes are the held routes."`
	Leads           []outcome.Lead             `json:"leads" doc:"Suspicions whose proof did not hold."`
	Identities      []outcome.IdentityCoverage `json:"identities" doc:"How each user with credentials fared."`
	AccessMatrix    []outcome.Access           `json:"access_matrix" doc:"Who can reach what, for up to 300 requests that only read; private ones first."`
	APIDescriptions []outcome.Description      `json:"api_descriptions" doc:"Those that were given or found."`
	Agents          outcome.Agents             `json:"agents"`
	ModelUsage      outcome.ModelUsage         `json:"model_usage"`
	NotApplied      []outcome.NotApplied       `json:"not_applied" doc:"The parts of the instructions that had no effect."`
}

// Records is what a scan added to the target, and what became of it.
type Records struct {
	Created int                `json:"created" doc:"At most this many: every addition counts unless the application plainly refused it."`
	Removed int                `json:"removed" doc:"Those that the scan deleted again, and then no longer found."`
	Left    []outcome.Leftover `json:"left" doc:"What may remain, by route."`
}

// CoverageOf shows a scan's coverage.
func CoverageOf(s scan.Scan, c outcome.Coverage, now time.Time) Coverage {
	c.Agents.Runs = list(c.Agents.Runs)
	writes := scan.WritesOf(s, c)
	shown := Coverage{
		ScanID: s.ID, Final: s.Settled(now), Complete: s.Complete(), Warnings: s.Notices(), Requests: s.Work.Requests, Classes: list(c.Classes),
		AccessMatrix: list(c.Matrix), Identities: list(c.Identities), APIDescriptions: list(c.Descriptions),
		CleaningUp: s.CleaningUp(now), DryRun: s.DryRun, WriteSummary: writes.Summary, WouldSend: list(c.WouldSend),
		Marker: c.Marker, Writes: list(writes.Written), Queries: list(writes.Queries), BlockedRequests: list(c.Blocked), Leads: list(c.Leads),
		Agents: c.Agents, ModelUsage: c.ModelUsage, NotApplied: list(c.NotApplied),
		Extent: scan.ExtentOf(s, c), NeverTested: list(c.NeverTested),
	}
	if r := writes.Records; r != nil {
		shown.Records = &Records{Created: r.Created, Removed: r.Removed, Left: list(r.Left)}
	}
	return shown
}
