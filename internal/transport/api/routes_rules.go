package api

import (
	"context"

	"assay/internal/domain/finding"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func ruleRoutes(s service.Service) []route {
	at := section{Scans, "/scans/{scan_id}/rules"}
	decide := func(confirm bool) func(context.Context, plain) (wire.ScanRule, error) {
		return func(ctx context.Context, c plain) (wire.ScanRule, error) {
			rule, err := s.Findings.DecideRule(ctx, c.caller, c.path("scan_id"), c.path("rule_id"), confirm)
			return wire.ScanRuleOf(rule), err
		}
	}
	return []route{
		many(at.op("GET", "", "listRules", "List a scan's rules of business logic, those that need confirmation first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[finding.Rule], error) {
				_, rules, err := s.Findings.Rules(ctx, c.caller, c.path("scan_id"))
				return table.Slice(rules, window), err
			}, wire.ScanRuleOf),
		one(at.op("POST", "/{rule_id}/confirm", "confirmRule", "Vouch for a rule, which makes the finding of its deviation"), decide(true)),
		one(at.op("POST", "/{rule_id}/reject", "rejectRule", "Say that the application has no such rule"), decide(false)),
	}
}
