package harness

import (
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/spec"
)

// SeedRules gives a scan's application a confirmed rule and a rejected one, as if a model had once proposed them,
// and returns the second's id. Their routes end in word.
func (s Service) SeedRules(user User, scanID, word string) (id string) {
	ctx := s.T.Context()
	owner := porttest.Must(s.Operator.Scans.Get(ctx, account.Operator(user.AccountID), scanID))
	for i, route := range []string{"POST /coupons/", "POST /refunds/"} {
		rule := spec.Rule{Kind: spec.RuleCount, Route: route + word, Max: new(1.0)}
		decision := finding.RuleDecision{Rule: rule, Confirmed: i == 0, By: "operator", At: owner.CreatedAt}
		id = rule.ID()
		porttest.OK(s.T, s.Operator.Table.Write(ctx, table.NewRecord(finding.RuleKey(owner, id), decision).Overwrite()))
	}
	return id
}
