package scan

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// normaliseRules works on a copy, so that the caller's values stay as they were.
func (r *Request) normaliseRules() error {
	if len(r.Rules) > spec.MaxRules {
		return problem.Invalid("rules", "has more than %d entries", spec.MaxRules)
	}
	r.Rules = slices.Clone(r.Rules)
	var ruleIDs []string
	for i := range r.Rules {
		var wrong *spec.RuleError
		if r.Rules[i], wrong = r.Rules[i].Normalised(); wrong != nil {
			return problem.Invalid(fmt.Sprintf("rules[%d].%s", i, wrong.Field), "%s", wrong.Problem)
		}
		ruleIDs = append(ruleIDs, r.Rules[i].ID())
		if first := slices.Index(ruleIDs, ruleIDs[i]); first < i {
			return problem.Invalid(fmt.Sprintf("rules[%d]", i), "forbids the same as rules[%d]: leave one out", first)
		}
	}
	return nil
}

func (hide masker) rules(rules []spec.Rule) []spec.Rule {
	return lists.Map(rules, func(rule spec.Rule) spec.Rule { return rule.Masked(hide) })
}

func ruleText(rule spec.Rule) string {
	text, _ := json.Marshal(rule) // Its raw values were decoded from JSON.
	return string(text)
}

// rules gives back its secrets to a rule that is sent as it was shown.
func (u *unmasker) rules(given, old []spec.Rule) []spec.Rule {
	rules, shown := slices.Clone(given), u.hide.rules(old)
	for i, rule := range rules {
		if was := slices.IndexFunc(shown, func(r spec.Rule) bool { return ruleText(r) == ruleText(rule) }); was >= 0 {
			rules[i] = old[was]
		} else {
			u.refuseMask("rules", ruleText(rule), outcome.Redacted)
		}
	}
	return rules
}

// ConfirmationWarnings tells of the deviations that await a user, which leave a scan complete.
func (s Scan) ConfirmationWarnings() []outcome.Warning {
	if len(s.Unconfirmed) == 0 {
		return nil
	}
	return []outcome.Warning{{
		Code: "needs_confirmation",
		Message: fmt.Sprintf("Needs confirmation: the application broke %s that no user has vouched for.",
			english.Count(len(s.Unconfirmed), "rule")),
		Remedy: "This is not counted. Confirm or reject each in the scan's list of rules.",
	}}
}

// Unconfirmed gives the deviations that a scan replayed and no user vouched for, as of its latest snapshot.
func (s Service) Unconfirmed(ctx context.Context, caller account.Caller, id string) ([]outcome.Unconfirmed, error) {
	_, unconfirmed, err := readSnapshot[[]outcome.Unconfirmed](ctx, s, caller, id, unconfirmedBlob)
	if errors.Is(err, platform.ErrNoBlob) {
		err = nil
	}
	return unconfirmed, err
}

// Amend stores what edit does to a scan that has ended, with the operations that it returns. Edit may be called more than once.
func (s Service) Amend(ctx context.Context, accountID, id string, edit func(*Scan) ([]table.Op, error)) error {
	_, err := s.change(ctx, accountID, id, func(scan *Scan) ([]table.Op, error) {
		if !scan.Status.Ended() {
			return nil, problem.New(problem.InvalidState, "The scan is still %s. Try again when it has ended.", scan.Status)
		}
		return edit(scan)
	})
	return err
}

// Awaiting gives those of a group's recent scans that have ended with a deviation from a rule still unconfirmed, oldest first.
func (s Service) Awaiting(ctx context.Context, of Scan, ruleID string) (scans []Scan, _ error) {
	const recent = 100
	seen := 0
	_, _, err := s.newestOf(ctx, of.AccountID, of.GroupKey(), "", func(other Scan) bool {
		if other.Status.Ended() && slices.Contains(other.Unconfirmed, ruleID) {
			scans = append(scans, other)
		}
		seen++
		return seen == recent
	})
	slices.Reverse(scans)
	return scans, err
}
