package outcome

import "assay/internal/scanmodel/spec"

// Voucher says who stands behind a rule. Code can prove what the application did, but not that this was forbidden.
type Voucher string

// The vouchers.
const (
	// Typed is a rule of the scan's configuration, and Confirmed one that a user has confirmed.
	Typed     Voucher = "typed"
	Confirmed Voucher = "confirmed"
	// ByModel is a rule that only a model has read or guessed. Breaking it makes no finding.
	ByModel Voucher = "model"
	// ByWording is that of a finding of version 0.1.0, which matched the words of the instructions with those of a route.
	ByWording Voucher = "wording"
)

// Sentence says it for a reader.
func (v Voucher) Sentence() string {
	return map[Voucher]string{
		Typed: "A user typed the rule.", Confirmed: "A user confirmed the rule.", ByModel: "Only a model vouches for the rule.",
		ByWording: "An earlier version of Assay tied the rule to this route by its words.",
	}[v]
}

// RuleSource is where a rule is from.
type RuleSource string

// The sources.
const (
	FromRules        RuleSource = "rules"
	FromEarlierScan  RuleSource = "earlier_scan"
	FromInstructions RuleSource = "instructions"
	FromDescription  RuleSource = "description"
	FromObservation  RuleSource = "observation"
)

// Sentence says it for a reader.
func (s RuleSource) Sentence() string {
	return map[RuleSource]string{
		FromRules: "Typed in the scan's rules.", FromEarlierScan: "Remembered from an earlier scan.",
		FromInstructions: "Read by a model from the instructions:", FromDescription: "Read by a model from the API's description:",
		FromObservation: "Guessed by a model:",
	}[s]
}

// RuleStatus is what testing a rule showed.
type RuleStatus string

// The statuses.
const (
	RuleUntested RuleStatus = "untested"
	// RuleHeld means that the write policy holds a request of the test.
	RuleHeld   RuleStatus = "held"
	RuleKept   RuleStatus = "kept"
	RuleBroken RuleStatus = "broken"
	// RuleNeedsConfirmation is broken, if a user confirms the rule.
	RuleNeedsConfirmation RuleStatus = "needs_confirmation"
	// RuleRejected is set by the service, for a rule that a user has since rejected.
	RuleRejected RuleStatus = "rejected"
)

// RuleResult is one of a scan's rules, and what became of it.
type RuleResult struct {
	ID        string     `json:"id"`
	Statement string     `json:"statement" doc:"What the rule forbids, written by code from its fields."`
	Rule      spec.Rule  `json:"rule" doc:"As it would be typed in rules."`
	Source    RuleSource `json:"source" enum:"rules,earlier_scan,instructions,description,observation"`
	Quote     string     `json:"quote,omitempty" doc:"The sentence of the instructions that a model read it from."`
	VouchedBy Voucher    `json:"vouched_by" enum:"typed,confirmed,model"`
	Status    RuleStatus `json:"status" enum:"untested,held,kept,broken,needs_confirmation,rejected"`
	Reason    string     `json:"reason,omitempty" doc:"Why it was not tested, or needs confirmation."`
	// AllowWrites is set for RuleHeld, unless no setting would lift the hold.
	AllowWrites []string `json:"allow_writes,omitempty" doc:"The entries of allow_writes that its test needs."`
	Steps       []string `json:"steps,omitempty" doc:"The requests that broke it."`
	Effect      string   `json:"effect,omitempty" doc:"What its test saw."`
}

// BrokenRule is the rule behind a finding of business logic.
type BrokenRule struct {
	ID        string   `json:"id,omitempty"`
	Statement string   `json:"statement"`
	VouchedBy Voucher  `json:"vouched_by" enum:"typed,confirmed,wording"`
	Steps     []string `json:"steps"`
	Effect    string   `json:"effect"`
}

// Unconfirmed is a replayed deviation that becomes Finding when a user confirms Rule. Until then nothing counts it.
type Unconfirmed struct {
	// Rule has the test that showed it.
	Rule    spec.Rule `json:"rule"`
	Reason  string    `json:"reason"`
	Finding Finding   `json:"finding"`
}
