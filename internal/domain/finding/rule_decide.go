package finding

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// maxRuleDecisions bounds what every scan of an application reads and tests.
const maxRuleDecisions = 500

// DecideRule confirms or rejects one of a scan's rules, for its whole application. Confirming makes the finding of a
// deviation that awaited it. Rejecting a rule that was confirmed marks its finding as a false positive.
func (s Service) DecideRule(ctx context.Context, caller account.Caller, scanID, ruleID string, confirm bool) (Rule, error) {
	action := map[bool]account.Action{true: account.RuleConfirmed, false: account.RuleRejected}[confirm]
	if err := caller.May(ctx, s.Table, action); err != nil {
		return Rule{}, err
	}
	owner, rule, err := s.ruleOf(ctx, caller, scanID, ruleID)
	if err == nil {
		err = s.checkDecidable(ctx, owner, rule)
	}
	if err != nil {
		return Rule{}, err
	}
	decision := RuleDecision{Rule: rule.Rule, Confirmed: confirm, By: caller.Actor, At: s.Now(), Fingerprint: rule.fingerprint}
	if earlier := rule.Decision; earlier != nil {
		if decision.Fingerprint = cmp.Or(decision.Fingerprint, earlier.Fingerprint); decision.Rule.Test == nil {
			decision.Rule = earlier.Rule
		}
	}
	stored := table.NewRecord(RuleKey(owner, ruleID), decision).Overwrite()
	err = s.settleScan(ctx, caller, owner, decision, append(caller.Did(s.Now(), action, scanID, rule.Statement), stored))
	if err == nil && rule.Decision != nil && rule.Decision.Confirmed != confirm {
		err = s.triageAfterChange(ctx, caller, decision)
	}
	if err == nil {
		err = s.settleOtherScans(ctx, caller, owner, decision)
	}
	if err != nil {
		return Rule{}, err
	}
	_, rule, err = s.ruleOf(ctx, caller, scanID, ruleID)
	return rule, err
}

// settleScan ends a scan's wait for a decision, in one transaction with ops.
func (s Service) settleScan(ctx context.Context, caller account.Caller, owner scan.Scan, decision RuleDecision, ops []table.Op) error {
	unconfirmed, err := s.Scans.Unconfirmed(ctx, caller, owner.ID)
	if err != nil {
		return err
	}
	var proved newFindings
	for _, deviation := range unconfirmed {
		if deviation.Rule.ID() == decision.Rule.ID() && decision.Confirmed && owner.Status.Ended() {
			if proved, err = s.prepareBatch(ctx, owner, []outcome.Finding{deviation.Finding}); err != nil {
				return err
			}
		}
	}
	return s.Scans.Amend(ctx, caller.AccountID, owner.ID, func(current *scan.Scan) ([]table.Op, error) {
		current.Unconfirmed = slices.DeleteFunc(current.Unconfirmed, func(id string) bool { return id == decision.Rule.ID() })
		added, err := s.addUnlessKnown(ctx, current, proved)
		return append(added, ops...), err
	})
}

// settleOtherScans keeps the application's other scans from asking what has been answered. Deciding again finishes it after a failure.
func (s Service) settleOtherScans(ctx context.Context, caller account.Caller, owner scan.Scan, decision RuleDecision) error {
	others, err := s.Scans.Awaiting(ctx, owner, decision.Rule.ID())
	for i := 0; i < len(others) && err == nil; i++ {
		err = s.settleScan(ctx, caller, others[i], decision, nil)
	}
	return err
}

func (s Service) ruleOf(ctx context.Context, caller account.Caller, scanID, ruleID string) (scan.Scan, Rule, error) {
	owner, rules, err := s.Rules(ctx, caller, scanID)
	if i := slices.IndexFunc(rules, func(r Rule) bool { return r.ID == ruleID }); i >= 0 {
		return owner, rules[i], nil
	}
	return owner, Rule{}, problem.First(err, problem.New(problem.NotFound, "The scan has no rule %q.", problem.Excerpt(ruleID)))
}

func (s Service) checkDecidable(ctx context.Context, owner scan.Scan, rule Rule) error {
	if !rule.CanBeDecided() {
		return problem.New(problem.InvalidState, "The rule was typed, and needs no confirmation. To drop it, take it out of rules.")
	}
	if rule.Decision != nil {
		return nil
	}
	decisions, err := s.ruleDecisions(ctx, owner)
	if len(decisions) >= maxRuleDecisions {
		return problem.New(problem.InvalidState, "An application remembers at most %d rules. Type further ones in rules.", maxRuleDecisions)
	}
	return err
}

// addUnlessKnown keeps two confirmations at once from counting one finding twice, and an old proof from reopening a flaw that is fixed.
func (s Service) addUnlessKnown(ctx context.Context, owner *scan.Scan, proved newFindings) ([]table.Op, error) {
	if len(proved.sightings) == 0 {
		return nil, nil
	}
	fingerprint := proved.sightings[0].Fingerprint
	known, err := table.LoadOrNew[Sighting](ctx, s.Table, sightingKey(owner.AccountID, owner.ID, fingerprint))
	if err != nil || known.Exists() {
		return nil, err
	}
	triage, err := table.LoadOrNew[Triage](ctx, s.Table, triageKey(owner.AccountID, fingerprint))
	if err != nil || triage.Exists() && triage.Value.overall() == Fixed && triage.Value.UpdatedAt.After(*owner.EndedAt) {
		return nil, err
	}
	return s.add(ctx, owner, proved.sightings, proved.contents)
}

// triageAfterChange makes a rule's flaw follow a user's change of mind.
func (s Service) triageAfterChange(ctx context.Context, caller account.Caller, decision RuleDecision) error {
	if decision.Fingerprint == "" {
		return nil
	}
	triage, err := table.LoadOrNew[Triage](ctx, s.Table, triageKey(caller.AccountID, decision.Fingerprint))
	if err != nil || triage.Value.Latest == nil || (triage.Value.overall() == FalsePositive) != decision.Confirmed {
		return err
	}
	status := FalsePositive
	if decision.Confirmed {
		status = Open
	}
	_, err = s.updateBatch(ctx, caller, []Sighting{*triage.Value.Latest}, Change{Status: status})
	return err
}
