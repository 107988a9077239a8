package wire

import (
	"fmt"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/platform/lists"
)

// TriagedFinding is a finding after a change or a retest.
type TriagedFinding struct {
	Finding
	Notes     string `json:"notes"`
	UpdatedBy string `json:"updated_by"`
}

// TriagedFindingOf shows a finding with its notes.
func TriagedFindingOf(f finding.Finding) TriagedFinding {
	return TriagedFinding{Finding: FindingOf(f), Notes: f.Triage.Notes, UpdatedBy: f.Triage.UpdatedBy}
}

// BulkResult says what a change to several findings did.
type BulkResult struct {
	UpdatedCount int             `json:"updated_count"`
	Findings     []FindingStatus `json:"findings"`
	NotFound     []string        `json:"not_found"`
}

// FindingStatus is a finding's id and status.
type FindingStatus struct {
	ID     string         `json:"id"`
	Status finding.Status `json:"status" enum:"open,fixed,accepted,false_positive"`
}

// BulkResultOf shows a change to several findings.
func BulkResultOf(updated []finding.Finding, notFound []string) BulkResult {
	statuses := lists.Map(updated, func(f finding.Finding) FindingStatus { return FindingStatus{ID: f.ID(), Status: f.Status} })
	return BulkResult{UpdatedCount: len(updated), Findings: statuses, NotFound: list(notFound)}
}

// Stats sums up findings.
type Stats struct {
	Total      int                      `json:"total"`
	BySeverity map[finding.Severity]int `json:"by_severity" doc:"Always has all five severities."`
	ByStatus   map[finding.Status]int   `json:"by_status" doc:"Always has all four statuses."`
	ByCategory map[string]int           `json:"by_category"`
	Trends     Trends                   `json:"trends"`
}

// Trends is about today and the six days before, in UTC.
type Trends struct {
	NewThisWeek          int    `json:"new_this_week"`
	FixedThisWeek        int    `json:"fixed_this_week"`
	MeanTimeToFix        string `json:"mean_time_to_fix" doc:"Such as 4.2 days, over all findings that are fixed now. 0 days when there are none."`
	MeanTimeToFixSeconds *int   `json:"mean_time_to_fix_seconds" doc:"Null when nothing is fixed."`
}

// StatsOf shows statistics.
func StatsOf(s finding.Stats) Stats {
	trends := Trends{NewThisWeek: s.NewThisWeek, FixedThisWeek: s.FixedThisWeek, MeanTimeToFix: "0 days"}
	if mean := s.MeanTimeToFix; mean != nil {
		trends.MeanTimeToFixSeconds = new(int(mean.Seconds()))
		switch {
		case *mean >= 24*time.Hour:
			trends.MeanTimeToFix = fmt.Sprintf("%.1f days", mean.Hours()/24)
		case *mean >= time.Hour:
			trends.MeanTimeToFix = fmt.Sprintf("%.1f hours", mean.Hours())
		default:
			trends.MeanTimeToFix = fmt.Sprintf("%.1f minutes", mean.Minutes())
		}
	}
	return Stats{Total: s.Total, BySeverity: s.BySeverity, ByStatus: s.ByStatus, ByCategory: s.ByCategory, Trends: trends}
}
