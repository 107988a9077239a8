package wire

import (
	"assay/internal/domain/finding"
	"assay/internal/platform/lists"
)

// ScanComparison compares a later scan, B, with a baseline, A.
type ScanComparison struct {
	ScanA      string     `json:"scan_a"`
	ScanB      string     `json:"scan_b"`
	Comparison Comparison `json:"comparison"`
}

// Comparison sorts the findings of two scans.
type Comparison struct {
	NewFindings       []Compared        `json:"new_findings"`
	FixedFindings     []Compared        `json:"fixed_findings" doc:"Only those that scan B replayed and found gone."`
	NotRetested       []Compared        `json:"not_retested" doc:"Those of scan A about which scan B says nothing."`
	UnchangedFindings int               `json:"unchanged_findings"`
	Summary           ComparisonSummary `json:"summary"`
}

// Compared is a finding in a comparison.
type Compared struct {
	ID          string           `json:"id"`
	Fingerprint string           `json:"fingerprint"`
	Title       string           `json:"title"`
	Severity    finding.Severity `json:"severity" enum:"critical,high,medium,low,info"`
	Endpoint    Location         `json:"endpoint"`
	Reason      string           `json:"reason,omitempty" doc:"Why it was not retested, or why the baseline of assay scan does not excuse it."`
}

// ComparisonSummary counts a comparison.
type ComparisonSummary struct {
	ScanATotal  int `json:"scan_a_total"`
	ScanBTotal  int `json:"scan_b_total"`
	New         int `json:"new"`
	Fixed       int `json:"fixed"`
	NotRetested int `json:"not_retested"`
}

// ComparisonOf shows a comparison of findings in any form that show can turn into a list's.
func ComparisonOf[F any](c finding.Comparison[F], show func(F) Finding) Comparison {
	brief := func(each F) Compared {
		f := show(each)
		return Compared{ID: f.ID, Fingerprint: f.Fingerprint, Title: f.Title, Severity: f.Severity, Endpoint: f.Endpoint}
	}
	untested := func(u finding.Untested[F]) Compared {
		shown := brief(u.Finding)
		shown.Reason = u.Reason
		return shown
	}
	return Comparison{
		NewFindings: lists.Map(c.New, brief), FixedFindings: lists.Map(c.Fixed, brief),
		NotRetested: lists.Map(c.NotRetested, untested), UnchangedFindings: c.Unchanged,
		Summary: ComparisonSummary{
			ScanATotal: c.Unchanged + len(c.Fixed) + len(c.NotRetested), ScanBTotal: c.Unchanged + len(c.New),
			New: len(c.New), Fixed: len(c.Fixed), NotRetested: len(c.NotRetested),
		},
	}
}
