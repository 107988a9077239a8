package check

import "assay/internal/scanmodel/spec"

// Proposal is a candidate that no user vouches for. Its proof is replayed like any other, but makes no finding.
type Proposal struct {
	Candidate Candidate `json:"candidate"`
	// Rule has the test that showed the deviation.
	Rule spec.Rule `json:"rule"`
	// Reason says in a sentence why it needs confirmation.
	Reason string `json:"reason"`
}
