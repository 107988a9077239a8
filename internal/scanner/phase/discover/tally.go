package discover

import (
	"errors"

	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
)

// Tally counts how the runs of one check ended.
type Tally struct {
	Ran int `json:"ran"`
	// Refused runs were stopped by the user's own scope or write policy.
	Refused int    `json:"refused,omitempty"`
	Refusal string `json:"refusal,omitempty"`
	// Skip is the reason of the latest run that found nothing to test.
	Skip    string `json:"skip,omitempty"`
	Failed  int    `json:"failed,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// Tallies are by check.
type Tallies map[string]Tally

// Count records how one run of a check ended.
func (all Tallies) Count(checkID string, err error) {
	t := all[checkID]
	skipped, wasSkipped := errors.AsType[check.Skipped](err)
	switch refusal, refused := errors.AsType[*gate.RefusedError](err); {
	case err == nil:
		t.Ran++
	case wasSkipped:
		t.Skip = string(skipped)
	case refused && refusal.Rule != gate.RuleAddress:
		t.Refused, t.Refusal = t.Refused+1, refusal.Reason
	default:
		t.Failed, t.Failure = t.Failed+1, phase.Explain(err)
	}
	all[checkID] = t
}
