package agent

import (
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
)

// mostModelRules bounds the rules that a scan's agents may add, and so what a user is asked to confirm.
const mostModelRules = 50

// Rule is one of the scan's rules, with what its last test showed.
type Rule struct {
	outcome.RuleResult
	// Suspected is the flaw that a test showed, whose replay decides whether the rule is broken.
	Suspected *check.Identity `json:"suspected,omitempty"`
	// Tried is set once the rule's own test has been run.
	Tried bool `json:"tried,omitempty"`
}

// IsTested reports whether a test came to a verdict.
func (r Rule) IsTested() bool { return r.Status == outcome.RuleKept || r.Suspected != nil }

func (r Rule) awaitsOwnTest() bool {
	return r.VouchedBy != outcome.ByModel && r.Rule.Test != nil && !r.Tried
}

// addGivenRules takes in those that users vouch for. A confirmed rule lends its test to a typed one that has none.
func (t *Team) addGivenRules() {
	add := func(given spec.Rule, source outcome.RuleSource, voucher outcome.Voucher) {
		// All but its test is shown to users and to the model.
		test := given.Test
		given = given.Masked(t.cfg.Redactor.Secrets)
		given.Test = test
		switch known := t.ruleByID(given.ID()); {
		case known == nil:
			t.state.Rules = append(t.state.Rules, &Rule{RuleResult: outcome.RuleResult{
				ID: given.ID(), Statement: given.Statement(), Rule: given, Source: source, VouchedBy: voucher, Status: outcome.RuleUntested,
			}})
		case known.VouchedBy == outcome.Typed && known.Rule.Test == nil:
			known.Rule.Test, known.Rule.Watch = given.Test, given.Watch
		}
	}
	for _, rule := range t.cfg.Rules {
		add(rule, outcome.FromRules, outcome.Typed)
	}
	for _, rule := range t.cfg.Confirmed {
		add(rule, outcome.FromEarlierScan, outcome.Confirmed)
	}
}

func (t *Team) ruleByID(id string) *Rule {
	rule, _ := check.Find(t.state.Rules, func(r *Rule) bool { return r.ID == id })
	return rule
}

func (t *Team) isRejected(id string) bool {
	return slices.ContainsFunc(t.cfg.Rejected, func(r spec.Rule) bool { return r.ID() == id })
}

// keep records a test of a rule. One that came to no verdict leaves an earlier verdict standing, as one that is kept leaves a flaw.
func (t *Team) keep(tested Rule) {
	if tested.VouchedBy == outcome.ByModel {
		// A model that mends its test may type the same sentence anew.
		t.state.Rules = slices.DeleteFunc(t.state.Rules, func(r *Rule) bool {
			return r.ID != tested.ID && r.VouchedBy == outcome.ByModel && r.Status == outcome.RuleUntested && r.Suspected == nil &&
				r.Rule.Text == tested.Rule.Text
		})
	}
	switch known := t.ruleByID(tested.ID); {
	case known == nil:
		t.state.Rules = append(t.state.Rules, &tested)
	case tested.Suspected != nil, known.Suspected == nil && (tested.IsTested() || !known.IsTested()):
		*known = tested
	}
}

// Rules lists those that users gave, and then those that agents added.
func (t *Team) Rules() []Rule {
	t.mu.Lock()
	defer t.mu.Unlock()
	rules := make([]Rule, len(t.state.Rules))
	for i, rule := range t.state.Rules {
		rules[i] = *rule
	}
	return rules
}

// sentences are what the instructions say, in the order in which agents are shown and cite them.
func (t *Team) sentences() []string {
	return slices.Concat(t.cfg.Plan.Rules, t.cfg.Plan.Context, t.cfg.Plan.Pathless())
}
