package finding

import (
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
	var proved newFindings
	if confirm && rule.Deviation != nil && owner.Status.Ended() {
		if proved, err = s.prepareBatch(ctx, owner, []outcome.Finding{*rule.Deviation}); err != nil {
			return Rule{}, err
		}
	}
	decision := RuleDecision{Rule: rule.Rule, Confirmed: confirm, By: caller.Actor, At: s.Now()}
	if rule.Decision != nil && decision.Rule.Test == nil {
		decision.Rule = rule.Decision.Rule
	}
	err = s.Scans.Amend(ctx, caller.AccountID, scanID, func(current *scan.Scan) ([]table.Op, error) {
		current.Unconfirmed = slices.DeleteFunc(current.Unconfirmed, func(id string) bool { return id == ruleID })
		ops, err := s.addUnlessKnown(ctx, current, proved)
		stored := table.NewRecord(table.Key{Partition: rulePartition(owner), Sort: ruleID}, decision).Overwrite()
		return slices.Concat(ops, caller.Did(s.Now(), action, scanID, rule.Statement), []table.Op{stored}), err
	})
	if err == nil {
		err = s.triageAfterDecision(ctx, caller, rule, confirm)
	}
	if err != nil {
		return Rule{}, err
	}
	_, rule, err = s.ruleOf(ctx, caller, scanID, ruleID)
	return rule, err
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
	decisions, err := s.ruleDecisions(ctx, owner)
	if len(decisions) >= maxRuleDecisions && rule.Decision == nil {
		return problem.New(problem.InvalidState, "An application remembers at most %d rules. Type further ones in rules.", maxRuleDecisions)
	}
	return err
}

// addUnlessKnown keeps two confirmations at once from counting one finding twice.
func (s Service) addUnlessKnown(ctx context.Context, owner *scan.Scan, proved newFindings) ([]table.Op, error) {
	if len(proved.sightings) == 0 {
		return nil, nil
	}
	known, err := table.LoadOrNew[Sighting](ctx, s.Table, sightingKey(owner.AccountID, owner.ID, proved.sightings[0].Fingerprint))
	if err != nil || known.Exists() {
		return nil, err
	}
	return s.add(ctx, owner, proved.sightings, proved.contents)
}

// triageAfterDecision makes a rule's finding follow a user's change of mind.
func (s Service) triageAfterDecision(ctx context.Context, caller account.Caller, before Rule, confirm bool) error {
	if before.FindingID == "" || before.Decision == nil || before.Decision.Confirmed == confirm {
		return nil
	}
	status := FalsePositive
	if confirm {
		status = Open
	}
	_, err := s.Update(ctx, caller, before.FindingID, Change{Status: status})
	return err
}
