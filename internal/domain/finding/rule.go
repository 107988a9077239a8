package finding

import (
	"context"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// RuleDecision is a user's word on a rule that a model put forward. An application keeps it, whatever becomes of the scan.
type RuleDecision struct {
	// Rule has the test that later scans run.
	Rule      spec.Rule `json:"rule"`
	Confirmed bool      `json:"confirmed"`
	By        string    `json:"by"`
	At        time.Time `json:"at"`
	// Fingerprint is that of the flaw which broke the rule, if one did.
	Fingerprint string `json:"fingerprint,omitempty"`
}

func rulePartition(owner scan.Scan) string {
	return owner.AccountID + "#rules#" + ids.Digest(owner.GroupKey())
}

// RuleKey is that of the RuleDecision of a scan's application.
func RuleKey(owner scan.Scan, ruleID string) table.Key {
	return table.Key{Partition: rulePartition(owner), Sort: ruleID}
}

func (s Service) ruleDecisions(ctx context.Context, owner scan.Scan) (decisions []RuleDecision, _ error) {
	for record, err := range table.Records[RuleDecision](ctx, s.Table, table.Query{Partition: rulePartition(owner)}) {
		if err != nil {
			return nil, err
		}
		decisions = append(decisions, record.Value)
	}
	return decisions, nil
}

// DecidedRules gives the rules that users have confirmed and rejected for a scan's application.
func (s Service) DecidedRules(ctx context.Context, owner scan.Scan) (confirmed, rejected []spec.Rule, _ error) {
	decisions, err := s.ruleDecisions(ctx, owner)
	for _, decision := range decisions {
		if decision.Confirmed {
			confirmed = append(confirmed, decision.Rule)
		} else {
			rejected = append(rejected, decision.Rule)
		}
	}
	return confirmed, rejected, err
}

// Rule is one of a scan's rules, as it stands after the decisions that users have made since.
type Rule struct {
	outcome.RuleResult
	// FindingID is set for a rule that is broken.
	FindingID string
	// Decision is nil if no user has confirmed or rejected it.
	Decision *RuleDecision
	// Deviation is set if the scan showed one that needed confirmation.
	Deviation *outcome.Finding

	// fingerprint is that of its finding, or of the one that Deviation would be.
	fingerprint string
}

// CanBeDecided reports whether a user's word on the rule would change anything. A typed rule is changed where it is typed.
func (r Rule) CanBeDecided() bool {
	return r.VouchedBy != outcome.Typed || r.Deviation != nil || r.Decision != nil
}

// Rules lists a scan's rules as of its latest snapshot, those that need confirmation first.
func (s Service) Rules(ctx context.Context, caller account.Caller, scanID string) (scan.Scan, []Rule, error) {
	owner, coverage, err := s.Scans.Coverage(ctx, caller, scanID)
	if err != nil {
		return owner, nil, err
	}
	decisions, err := s.ruleDecisions(ctx, owner)
	if err != nil {
		return owner, nil, err
	}
	unconfirmed, err := s.Scans.Unconfirmed(ctx, caller, scanID)
	if err != nil {
		return owner, nil, err
	}
	rules := lists.Map(coverage.Rules, func(r outcome.RuleResult) Rule { return Rule{RuleResult: r} })
	for i := range decisions {
		decision, id := &decisions[i], decisions[i].Rule.ID()
		if at := slices.IndexFunc(rules, func(r Rule) bool { return r.ID == id }); at >= 0 {
			rules[at].Decision = decision
		} else {
			// A scan lacks what was rejected before it, or confirmed after it. A user must still be able to take that back.
			rules = append(rules, Rule{Decision: decision, RuleResult: outcome.RuleResult{
				ID: id, Statement: decision.Rule.Statement(), Rule: decision.Rule, Source: outcome.FromEarlierScan,
				VouchedBy: outcome.ByModel, Status: outcome.RuleUntested, Reason: "It was confirmed after this scan began.",
			}})
		}
	}
	deviations := map[string]*outcome.Finding{}
	for i, u := range unconfirmed {
		deviations[u.Rule.ID()] = &unconfirmed[i].Finding
	}
	for i := range rules {
		rules[i].settle(owner, deviations[rules[i].ID])
	}
	if err := s.linkFindings(ctx, owner, rules); err != nil {
		return owner, nil, err
	}
	slices.SortStableFunc(rules, func(a, b Rule) int { return slices.Index(ruleOrder, a.Status) - slices.Index(ruleOrder, b.Status) })
	return owner, rules, nil
}

var ruleOrder = []outcome.RuleStatus{
	outcome.RuleNeedsConfirmation, outcome.RuleBroken, outcome.RuleHeld, outcome.RuleUntested, outcome.RuleKept, outcome.RuleRejected,
}

// settle takes the rule's deviation, which may be nil.
func (r *Rule) settle(owner scan.Scan, deviation *outcome.Finding) {
	if r.Deviation = deviation; deviation != nil {
		r.Deviation.OriginIndex = owner.OriginIndex(r.Deviation.Origin)
		r.fingerprint = Fingerprint(owner.Application, r.Deviation.Replayable())
	}
	switch {
	case r.Decision == nil:
	case !r.Decision.Confirmed && (r.VouchedBy != outcome.Typed || r.Deviation != nil):
		r.Status, r.Reason = outcome.RuleRejected, ""
	case r.Deviation != nil && !slices.Contains(owner.Unconfirmed, r.ID):
		r.Status, r.Reason = outcome.RuleBroken, ""
	}
	if r.Decision != nil && r.Decision.Confirmed && r.VouchedBy == outcome.ByModel {
		r.VouchedBy = outcome.Confirmed
	}
}

// linkFindings reads only the scan's findings of business logic, and only if a rule is broken.
func (s Service) linkFindings(ctx context.Context, owner scan.Scan, rules []Rule) error {
	if !slices.ContainsFunc(rules, func(r Rule) bool { return r.Status == outcome.RuleBroken || r.Status == outcome.RuleRejected }) {
		return nil
	}
	sightings, err := s.sightings(ctx, owner)
	if err != nil {
		return err
	}
	sightings = lists.Filter(sightings, func(f Sighting) bool { return strings.HasPrefix(f.Check, "logic-") })
	slices.SortFunc(sightings, inBatches)
	for detail, err := range s.details(ctx, owner.AccountID, sightings) {
		if err != nil {
			return err
		}
		for i, rule := range rules {
			if broken := detail.Report.Rule; broken != nil && broken.ID == rule.ID || rule.fingerprint == detail.Fingerprint {
				rules[i].FindingID, rules[i].fingerprint = detail.ID(), detail.Fingerprint
			}
		}
	}
	return nil
}
