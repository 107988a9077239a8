package wire

import (
	"time"

	"assay/internal/domain/finding"
	"assay/internal/scanmodel/outcome"
)

// ScanRule is one of a scan's rules of business logic, beside its source.
type ScanRule struct {
	outcome.RuleResult
	FindingID string     `json:"finding_id,omitempty" doc:"The finding that breaking it made."`
	DecidedBy string     `json:"decided_by,omitempty" doc:"Who confirmed or rejected it."`
	DecidedAt *time.Time `json:"decided_at,omitempty"`
	Deviation *Deviation `json:"deviation,omitempty" doc:"Set while it needs confirmation."`
}

// Deviation is what a replay showed, and the finding that confirming the rule would make.
type Deviation struct {
	Check          string           `json:"check"`
	Title          string           `json:"title"`
	Method         string           `json:"method"`
	Route          string           `json:"route"`
	ProofOfConcept outcome.Evidence `json:"proof_of_concept"`
}

// ScanRuleOf shows a rule.
func ScanRuleOf(r finding.Rule) ScanRule {
	shown := ScanRule{RuleResult: r.RuleResult, FindingID: r.FindingID}
	if r.Decision != nil {
		shown.DecidedBy, shown.DecidedAt = r.Decision.By, &r.Decision.At
	}
	if d := r.Deviation; r.Status == outcome.RuleNeedsConfirmation && d != nil {
		shown.Deviation = &Deviation{Check: d.Check, Title: d.Title, Method: d.Method, Route: d.Route, ProofOfConcept: d.Evidence}
	}
	return shown
}
