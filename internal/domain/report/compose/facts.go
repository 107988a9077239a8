// Package compose turns what is known of a scan into a document, by one of four templates.
package compose

import (
	"cmp"
	"math"
	"slices"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/report/document"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

// Facts are all that a report is made from.
type Facts struct {
	Order report.Order
	Now   time.Time
	// Scan has completed.
	Scan      scan.Detail
	Coverage  outcome.Coverage
	Endpoints []outcome.Endpoint
	// Findings come most severe first, with their triage as it is now.
	Findings []finding.Detail
	// Year holds the scans of the same target in the year before Now, and Scan itself, oldest first.
	Year []scan.Scan
	// Change compares Scan with the completed one before it, without false positives. It is nil if there is none.
	Change *finding.Comparison[finding.Sighting]
	// Trail is the history of the flaws that those scans found, newest first. Only the compliance template needs it.
	Trail finding.Trail
	// Controls gives the controls that each class of coverage bears on.
	Controls outcome.ClassControls
	Logo     *document.Image
}

// Reported gives the findings that no one has dismissed as false.
func (f Facts) Reported() []finding.Detail {
	return slices.DeleteFunc(slices.Clone(f.Findings), func(d finding.Detail) bool { return d.Status == finding.FalsePositive })
}

// An accepted risk is still a risk.
func isUnresolved(d finding.Detail) bool {
	return d.Status == finding.Open || d.Status == finding.Accepted
}

func isOpen(d finding.Detail) bool { return d.Status == finding.Open }

func isOnlyMarkedFixed(d finding.Detail) bool {
	return d.Status == finding.Fixed && !d.Triage.ConfirmedFixedOn(d.Origin)
}

func countOf(findings []finding.Detail, severity finding.Severity) int {
	return lists.Count(findings, func(d finding.Detail) bool { return d.Severity() == severity })
}

// Extent says how far the scan tested.
func (f Facts) Extent() scan.Extent { return scan.ExtentOf(f.Scan.Scan, f.Coverage) }

// Summary gives the headline figures.
func (f Facts) Summary() report.Summary {
	reported := f.Reported()
	scores := lists.Map(lists.Filter(reported, isUnresolved), func(d finding.Detail) float64 { return d.Score })
	return report.Summary{
		Target: f.Scan.Target, ScanDate: endOf(f.Scan.Scan).Format(time.DateOnly), RiskScore: riskScore(scores),
		FindingsTotal: len(reported), FindingsCritical: countOf(reported, finding.Critical), FindingsHigh: countOf(reported, finding.High),
	}
}

// riskScore is eight times the highest CVSS score, which the others raise towards
// ten times. So no number of small flaws outweighs one that is much graver.
func riskScore(scores []float64) int {
	const halfway = 25
	highest, sum := 0.0, 0.0
	for _, score := range scores {
		highest, sum = max(highest, score), sum+score
	}
	rest := sum - highest
	return int(math.Round(highest * (8 + 2*rest/(rest+halfway))))
}

func endOf(s scan.Scan) time.Time {
	return *cmp.Or(s.EndedAt, &s.CreatedAt)
}
