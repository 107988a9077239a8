package agents

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/logic"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
)

// HasTests reports whether some rule comes with a test, which needs no model.
func (a *Agents) HasTests() bool {
	cfg := a.target.Config
	return !cfg.DryRun && cfg.Type != spec.Network &&
		slices.ContainsFunc(slices.Concat(cfg.Rules, cfg.Confirmed), func(r spec.Rule) bool { return r.Test != nil })
}

// TestStage runs those tests.
func (a *Agents) TestStage(share float64, caps gate.Caps) phase.Stage {
	const spent = "Its share of the scan's time or requests was spent before its test. Use a deeper mode, or raise the limits."
	return phase.Stage{Share: share, Caps: caps, CutShort: func() { a.team.AbandonTests(spent) }, Pending: func() []phase.Unit {
		action, pending := a.team.NextTest(a.workspace())
		if !pending || a.status.Failure != "" {
			return nil
		}
		return []phase.Unit{a.unit(action, func(reason error) {
			a.team.AbandonTests("Its test could not be run: " + phase.Explain(reason) + ".")
		})}
	}}
}

func (a *Agents) unit(action agent.Action, giveUp func(error)) phase.Unit {
	return phase.Unit{Exclusive: action.UsesTarget, GiveUp: giveUp, Run: func(ctx context.Context) (func(), error) {
		commit, err := action.Run(ctx)
		if err != nil {
			return nil, err
		}
		return func() { a.take(commit()) }, nil
	}}
}

// Rules says what has become of each rule.
func (a *Agents) Rules() (rules []outcome.RuleResult) {
	unconfirmed := a.validation.Unconfirmed()
	for _, known := range a.team.Rules() {
		rule := known.RuleResult
		if rule.VouchedBy == outcome.Typed {
			// The user has it, and it may hold what is not ours to show.
			rule.Rule.Test = nil
		}
		finding, isBroken := a.validation.FindingOfRule(rule.ID, known.Suspected)
		awaiting, awaits := check.Find(unconfirmed, func(u outcome.Unconfirmed) bool { return u.Rule.ID() == rule.ID })
		switch {
		case isBroken:
			rule.Status, rule.Reason, rule.AllowWrites = outcome.RuleBroken, "", nil
			rule.Steps, rule.Effect = finding.Rule.Steps, finding.Rule.Effect
		case awaits:
			rule.Status, rule.Reason, rule.Rule = outcome.RuleNeedsConfirmation, awaiting.Reason, awaiting.Rule
			rule.Steps, rule.Effect = awaiting.Finding.Rule.Steps, awaiting.Finding.Rule.Effect
		case rule.Status == outcome.RuleUntested && rule.Reason == "":
			rule.Reason = a.whyUntested(known)
		}
		rules = append(rules, rule)
	}
	return rules
}

func (a *Agents) whyUntested(rule agent.Rule) string {
	switch {
	case a.target.Config.DryRun:
		return phase.DryRunReason
	case !a.status.Over():
		return "The scan has not finished with it."
	case rule.Suspected != nil:
		return "A deviation showed once, and not in a replay. The scan's leads may say why."
	case a.off != "" && rule.Rule.Test == nil:
		return "It has no test, and no model wrote one. " + a.off
	default:
		return "No agent put it to the test. The scan's transcript may say why."
	}
}

func isUntested(rule outcome.RuleResult) bool {
	return rule.Status == outcome.RuleUntested || rule.Status == outcome.RuleHeld
}

// isStated reports whether a rule is more than a model's guess.
func isStated(rule outcome.RuleResult) bool {
	return rule.Source != outcome.FromDescription && rule.Source != outcome.FromObservation
}

// UntypedRules lists the rules of the instructions from which no typed rule has come.
func (a *Agents) UntypedRules() []string {
	typed := slices.Clone(a.target.Config.Rejected)
	for _, rule := range a.team.Rules() {
		typed = append(typed, rule.Rule)
	}
	return slices.DeleteFunc(slices.Clone(a.target.Plan.Rules), func(sentence string) bool {
		shown := a.target.Gate.Redactor().Secrets(sentence)
		return slices.ContainsFunc(typed, func(r spec.Rule) bool { return r.Text == shown })
	})
}

// LogicClass counts rules, since nothing else says what business logic there is to test.
func (a *Agents) LogicClass() outcome.Class {
	class, typed, untyped := outcome.Class{Name: logic.Class, Status: outcome.Skipped}, a.Rules(), len(a.UntypedRules())
	rules := len(typed) + untyped
	untested := len(slices.DeleteFunc(slices.Clone(typed), func(r outcome.RuleResult) bool { return !isUntested(r) })) + untyped
	switch {
	case a.off != "" && untested == rules && !a.HasTests():
		class.Reason = "It needs agents, which were off, or rules that come with tests. " + a.off
	case rules == 0:
		class.Reason = `It tests rules, such as "a coupon works once": give some in rules or in the instructions.`
	case untested == rules:
		class.Reason = "None of the rules was put to the test."
	case untested > 0:
		class.Status, class.Reason = outcome.Partial, fmt.Sprintf("Of the %d rules, %d were not put to the test.", rules, untested)
	case a.status.Finished < len(spec.Phases):
		class.Status, class.Reason = outcome.Partial, "The scan did not run to its end."
	case !slices.ContainsFunc(typed, isStated):
		class.Status, class.Reason = outcome.Partial, "Only rules that a model guessed were tested: give the application's own."
	default:
		class.Status = outcome.Tested
	}
	return class
}

// RuleWarnings tells of the rules that a user vouches for and that went untested, and of what held tests need.
func RuleWarnings(rules []outcome.RuleResult, isOver bool) (warnings []outcome.Warning) {
	var untested, entries []string
	for _, rule := range rules {
		if entries = append(entries, rule.AllowWrites...); isOver && isUntested(rule) && rule.VouchedBy != outcome.ByModel {
			untested = append(untested, strings.TrimSuffix(rule.Statement, "."))
		}
	}
	if len(untested) > 0 {
		warnings = append(warnings, outcome.Warning{Code: "rules_not_tested",
			Message: "Some of the rules were not tested: " + phase.Examples(untested) + ".", Remedy: "The scan's list of rules gives each reason."})
	}
	if len(entries) > 0 {
		warnings = append(warnings, outcome.Warning{Code: "rules_need_writes", Message: "The write policy holds the tests of some rules.",
			Remedy: "If the target may be changed, add to allow_writes: " +
				strings.Join(slices.Compact(slices.Sorted(slices.Values(entries))), ", ") + "."})
	}
	return warnings
}
