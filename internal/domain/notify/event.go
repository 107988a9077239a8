// Package notify turns what happens to scans, findings and reports into events,
// and hands each to the packages below it, which tell the world.
package notify

import (
	"time"

	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
)

// Kind names what happened.
type Kind string

// The kinds that are not about a finding.
const (
	ScanStarted     Kind = "scan.started"
	ScanCompleted   Kind = "scan.completed"
	ScanFailed      Kind = "scan.failed"
	ScanCancelled   Kind = "scan.cancelled"
	ReportCompleted Kind = "report.completed"
)

// FindingKind is the kind for a new or reopened finding, such as finding.critical.
func FindingKind(severity finding.Severity) Kind { return Kind("finding." + severity) }

// Event is something that happened within one scan. It holds no secret, and never changes.
type Event struct {
	ID     string    `json:"id"`
	Kind   Kind      `json:"kind"`
	At     time.Time `json:"at"`
	ScanID string    `json:"scan_id"`
	// One of these is set, as the kind says.
	Scan    *ScanFacts    `json:"scan,omitempty"`
	Finding *FindingFacts `json:"finding,omitempty"`
	Report  *ReportFacts  `json:"report,omitempty"`
}

// ScanFacts is a scan at its start or end.
type ScanFacts struct {
	Target        string      `json:"target"`
	Status        scan.Status `json:"status"`
	Counts        scan.Counts `json:"counts"`
	Complete      bool        `json:"complete"`
	DryRun        bool        `json:"dry_run,omitempty"`
	Warnings      []string    `json:"warnings,omitempty"`
	FailureReason string      `json:"failure_reason,omitempty"`
}

// FindingFacts is a finding that is new or has reopened.
type FindingFacts struct {
	ID       string           `json:"id"`
	Title    string           `json:"title"`
	Severity finding.Severity `json:"severity"`
	Score    float64          `json:"score"`
	Path     string           `json:"path"`
	Reopened bool             `json:"reopened,omitempty"`
}

// ReportFacts is a report whose file is ready.
type ReportFacts struct {
	ID       string          `json:"id"`
	Format   report.Format   `json:"format"`
	Template report.Template `json:"template"`
}
