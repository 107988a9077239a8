package acceptance_test

import (
	"encoding/json"
	"net/http/httptest"
	"slices"
	"testing"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/practice/logiclab"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent/agenttest"
	"assay/internal/transport/api/wire"
)

func rulesOf(user harness.User, scanID string) []wire.ScanRule {
	return harness.Data[[]wire.ScanRule](user.Get("/scans/" + scanID + "/rules").Is(200))
}

func ruleOfKind(user harness.User, scanID string, kind spec.RuleKind) wire.ScanRule {
	rules := rulesOf(user, scanID)
	return rules[slices.IndexFunc(rules, func(r wire.ScanRule) bool { return r.Rule.Kind == kind })]
}

func decide(user harness.User, scanID, ruleID, verb string) wire.ScanRule {
	return harness.Data[wire.ScanRule](user.Do("POST /scans/"+scanID+"/rules/"+ruleID+"/"+verb, nil).Is(200))
}

func TestAnApplicationRemembersWhichRulesWereConfirmedAndRejected(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := httptest.NewServer(logiclab.Lab().New(lab.Options{Flawed: true}))
	defer site.Close()
	script := agenttest.ShopScript()
	service := harness.StartLocal(t, func(config *local.Config) { config.Model = script.Model() })
	user := service.NewUser()
	first := user.Scan(shopScan(site.URL))
	skipped, tampered := ruleOfKind(user, first, spec.RuleAfter), ruleOfKind(user, first, spec.RuleServerSets)
	if status := user.Status(first); status.NeedsConfirmation != 8 || status.FindingsCount != (wire.FindingsCount{}) || !status.Complete ||
		skipped.Deviation == nil || skipped.Quote != "An order must be paid before it ships" {
		t.Fatalf("the scan is %+v, and a rule %+v", status, skipped)
	}
	service.NewUser().Do("POST /scans/"+first+"/rules/"+skipped.ID+"/confirm", nil).Is(404)
	user.Do("POST /scans/"+first+"/rules/rule_none/confirm", nil).Refused(404, problem.NotFound, "no rule")

	twin := user.Scan(shopScan(site.URL))
	decide(user, twin, skipped.ID, "confirm")
	confirmed, rejected := decide(user, first, skipped.ID, "confirm"), decide(user, first, tampered.ID, "reject")
	if len(user.Findings(twin)) != 1 || user.Status(twin).NeedsConfirmation != 6 {
		t.Errorf("another scan of the application still asks: %+v", user.Status(twin))
	}
	user.Do("DELETE /scans/"+twin, nil).Is(200)
	findings := user.Findings(first)
	if len(findings) != 1 || findings[0].ID != confirmed.FindingID || findings[0].Rule.VouchedBy != outcome.Confirmed ||
		confirmed.Status != outcome.RuleBroken || rejected.Status != outcome.RuleRejected || user.Status(first).NeedsConfirmation != 6 {
		t.Fatalf("%d findings after %+v and %+v", len(findings), confirmed, rejected)
	}

	second := user.Scan(shopScan(site.URL))
	if user.Status(second).NeedsConfirmation != 6 || len(user.Findings(second)) != 1 ||
		ruleOfKind(user, second, spec.RuleServerSets).Status != outcome.RuleRejected {
		t.Errorf("the next scan asks again: %+v", rulesOf(user, second))
	}

	// A change of mind carries the finding with it.
	for _, want := range [][2]string{{"reject", string(finding.FalsePositive)}, {"confirm", string(finding.Open)}} {
		if decide(user, second, skipped.ID, want[0]); string(user.Finding(confirmed.FindingID).Status) != want[1] {
			t.Errorf("after %s the finding is not %s", want[0], want[1])
		}
	}

	user.Do("DELETE /scans/"+first, nil).Is(200)
	user.Do("DELETE /scans/"+second, nil).Is(200)
	clear(script)
	third := user.Scan(shopScan(site.URL))
	if rule := ruleOfKind(user, third, spec.RuleAfter); rule.Status != outcome.RuleBroken || rule.Source != outcome.FromEarlierScan {
		t.Errorf("with an idle model and no earlier scan, the rule is %+v", rule)
	}
}

func TestATypedRuleIsCheckedAndTestedWithNoModel(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(logiclab.Lab().New(lab.Options{Flawed: true}))
	defer site.Close()
	user, request := harness.Start(t).NewUser(), shopScan(site.URL)
	request.Instructions, request.Checks.Include = "", []string{"business_logic"}
	for words, rule := range map[string]spec.Rule{
		"rules[0].kind":  {Kind: "once", Route: "POST /a"},
		"rules[0].route": {Kind: spec.RuleCount, Route: "/a"},
		"rules[0].step":  {Kind: spec.RuleAfter, Route: "POST /a"},
		"rules[0].roles": {Kind: spec.RuleCount, Route: "POST /a", Roles: []string{"manager"}},
	} {
		request.Rules = []spec.Rule{rule}
		user.Do("POST /scans", request).Refused(400, problem.Validation, words)
	}

	request.Rules = nil
	if err := json.Unmarshal([]byte(`[{"kind":"count","route":"POST /api/orders/*/coupon","field":"code","watch":"/total","test":{"setup":[`+
		agenttest.NewOrder+`],"action":`+agenttest.UseCoupon+`,`+agenttest.SeeOrder+`}}]`), &request.Rules); err != nil {
		t.Fatal(err)
	}
	id := user.Scan(request)
	findings, rule := user.Findings(id), ruleOfKind(user, id, spec.RuleCount)
	if len(findings) != 1 || findings[0].Rule.VouchedBy != outcome.Typed || rule.FindingID != findings[0].ID {
		t.Fatalf("%d findings, and the rule is %+v", len(findings), rule)
	}
	user.Do("POST /scans/"+id+"/rules/"+rule.ID+"/reject", nil).Refused(400, problem.InvalidState, "take it out of rules")
}
