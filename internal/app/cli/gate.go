package cli

import (
	"errors"
	"fmt"
	"slices"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

// threshold is what a scan must meet to pass.
type threshold struct {
	// failOn is empty when no finding fails a scan.
	failOn          finding.Severity
	allowIncomplete bool
	// baseline holds its entries by fingerprint, and is nil without one. Those that are stale excuse nothing.
	baseline map[string]wire.FindingDetail
	stale    map[string]bool
}

func (t threshold) covers(severity finding.Severity) bool {
	return severity != "" && slices.Index(finding.Severities, severity) <= slices.Index(finding.Severities, t.failOn)
}

// fails counts a finding that is marked fixed too: this very scan proved it.
func (t threshold) fails(f wire.FindingDetail) bool {
	_, listed := t.baseline[f.Fingerprint]
	excused := listed && !t.stale[f.Fingerprint]
	return !excused && f.Status != finding.Accepted && f.Status != finding.FalsePositive && t.covers(f.Severity)
}

// untested counts the findings about which the scan should have had a word and has none:
// those of the baseline, and open ones that would fail it if they were still there.
func (t threshold) untested(r result) (ofBaseline, known int) {
	if r.Comparison != nil {
		for _, f := range r.Comparison.NotRetested {
			if t.baseline[f.Fingerprint].Status != finding.FalsePositive {
				ofBaseline++
			}
		}
	}
	for _, absence := range r.Retests {
		if _, listed := t.baseline[absence.Fingerprint]; !listed && absence.Result == outcome.Inconclusive && t.covers(absence.OpenAs) {
			known++
		}
	}
	return ofBaseline, known
}

// verdict returns nil when the result passes, and otherwise an error with its exit code.
func (r result) verdict(t threshold) error {
	failing, noun := lists.Count(r.Findings, t.fails), either(t.baseline == nil, "open finding", "new or returned finding")
	switch ofBaseline, known := t.untested(r); {
	case failing > 0:
		return exit{exitFindings, fmt.Errorf("%s of severity %s or worse", english.Count(failing, noun), t.failOn)}
	case r.Scan.Status == scan.Failed:
		return exit{exitIncomplete, fmt.Errorf("the scan failed. %s", r.Scan.FailureReason)}
	case r.Scan.Status == scan.Cancelled:
		return exit{exitIncomplete, errors.New("the scan was cancelled")}
	case t.allowIncomplete, r.Scan.DryRun: // the command refuses a dry run with a threshold
		return nil
	case !r.Scan.Complete:
		return exit{exitIncomplete, errors.New("the scan was incomplete, and its warnings say why; --allow-incomplete accepts that")}
	case ofBaseline > 0:
		return exit{exitIncomplete,
			fmt.Errorf("%s of the baseline could not be retested; if that is as meant, renew the baseline", english.Count(ofBaseline, "finding"))}
	case known > 0:
		return exit{exitIncomplete,
			fmt.Errorf("%s of severity %s or worse, from earlier scans, could not be retested; if that is as meant, triage them",
				english.Count(known, "open finding"), t.failOn)}
	}
	return nil
}
