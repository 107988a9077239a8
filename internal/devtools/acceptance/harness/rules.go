package harness

import (
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/spec"
)

// SeedRules gives a scan's application a confirmed rule and a rejected one, as if a model had once proposed them,
// and returns the second's id.
func (s Service) SeedRules(user User, scanID, text string) (id string) {
	ctx := s.T.Context()
	owner := porttest.Must(s.Operator.Scans.Get(ctx, account.Operator(user.AccountID), scanID))
	for i, route := range []string{"POST /coupon", "POST /refund"} {
		rule := spec.Rule{Kind: spec.RuleCount, Route: route, Max: new(1.0), Text: text}
		decision := finding.RuleDecision{Rule: rule, Confirmed: i == 0, By: "operator", At: owner.CreatedAt}
		id = rule.ID()
		porttest.OK(s.T, s.Operator.Table.Write(ctx, table.NewRecord(finding.RuleKey(owner, id), decision).Overwrite()))
	}
	return id
}
