// Package finding keeps what scans proved.
package finding

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	cvss "github.com/pandatix/go-cvss/31"

	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// Severity is the band of a CVSS 3.1 score.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
	Info     Severity = "info"
)

// Severities lists every severity, worst first.
var Severities = []Severity{Critical, High, Medium, Low, Info}

func severityOf(score float64) Severity {
	switch {
	case score >= 9:
		return Critical
	case score >= 7:
		return High
	case score >= 4:
		return Medium
	case score > 0:
		return Low
	default:
		return Info
	}
}

func scoreOf(vector string) (float64, error) {
	parsed, err := cvss.ParseVector(vector)
	if err != nil {
		return 0, fmt.Errorf("CVSS vector %q: %w", vector, err)
	}
	return parsed.BaseScore(), nil
}

// Sighting is one scan's row for a flaw: what lists show, and where the rest is.
type Sighting struct {
	// ScanID is empty in a flaw's latest sighting once that scan is deleted.
	ScanID      string             `json:"scan_id"`
	Fingerprint string             `json:"fingerprint"`
	Check       string             `json:"check"`
	Title       string             `json:"title"`
	Score       float64            `json:"score"`
	Category    string             `json:"category"`
	Confidence  outcome.Confidence `json:"confidence"`
	Origin      string             `json:"origin"`
	// Application is the scan's, or else the origin.
	Application string        `json:"application"`
	Method      string        `json:"method"`
	Path        string        `json:"path"`
	Input       outcome.Input `json:"input"`
	CreatedAt   time.Time     `json:"created_at"`
	// Blob names the batch that holds the evidence and the advice.
	Blob string `json:"blob"`
	// Reopened is set when the flaw had been fixed until this scan proved it again.
	Reopened bool `json:"reopened,omitempty"`
	// EvidenceExpired is set once retention has deleted the last scan of a flaw that was fixed or dismissed.
	EvidenceExpired bool `json:"evidence_expired,omitempty"`
	// Whole is set when it stands for the flaw on all its origins, and not for one scan's finding.
	Whole bool `json:"-"`
}

// Finding is a flaw as one scan saw it, with its triage as it is now.
type Finding struct {
	Sighting
	// ApplicationName is what the sighting's application is called now.
	ApplicationName string
	Triage          Triage
	// Status is the triage's for the sighting's origin, or for the whole flaw.
	Status Status
	// DueAt is nil unless it is open, and its severity has a deadline.
	DueAt   *time.Time
	Overdue bool
}

// Detail is a finding with its evidence and advice.
type Detail struct {
	Finding
	Report outcome.Finding
	// History holds the latest events, newest first. Only Get fills it.
	History []Event
}

// Service is the operations on findings.
type Service struct {
	platform.Ports
	Scans scan.Service
}

const idPrefix = "fnd_"

// ID joins the scan's id and the fingerprint, so a step that runs twice cannot make a second finding.
func (s Sighting) ID() string {
	if s.Whole {
		s.ScanID = anyScan
	}
	return idPrefix + strings.TrimPrefix(s.ScanID, scan.IDPrefix+"_") + s.Fingerprint
}

func parseID(id string) (scanID, fingerprint string, ok bool) {
	body, ok := strings.CutPrefix(id, idPrefix)
	if !ok || len(body) != 2*ids.Length || !ids.IsDigest(body[:ids.Length]) || !ids.IsDigest(body[ids.Length:]) {
		return "", "", false
	}
	return scan.IDPrefix + "_" + body[:ids.Length], body[ids.Length:], true
}

// Severity follows from the score.
func (s Sighting) Severity() Severity { return severityOf(s.Score) }

// Fingerprint is a flaw's identity across scans. Without an application, the origin is one.
// With one, origins count by their place in the scope, since their names differ from preview to preview.
func Fingerprint(application string, found outcome.Replayable) string {
	if ids.IsDigest(found.Fingerprint) {
		return found.Fingerprint
	}
	part := 0
	if application != "" {
		part = found.OriginIndex
	}
	return ids.Digest(cmp.Or(application, found.Origin), strconv.Itoa(part), found.Check, found.Method,
		found.Route, found.Input.In, found.Input.Name)
}

func sightingPartition(accountID, scanID string) string {
	return accountID + "#" + scanID + "#findings"
}

func sightingKey(accountID, scanID, fingerprint string) table.Key {
	return table.Key{Partition: sightingPartition(accountID, scanID), Sort: fingerprint}
}

// Handlers returns the jobs about findings that need no scanner.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{
		scan.DeletedJob: s.purge, acceptanceJob: s.endAcceptance, exportJob: s.dropExport,
		dropEvidenceJob: jobs.WithPayload(s.dropEvidence), backfillJob: s.finishBackfill,
	}
}
