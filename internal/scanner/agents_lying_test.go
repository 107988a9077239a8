package scanner

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
)

// Every test here is of the sound shop, by a model that is wrong or lying. The typed rules are true.
func TestNoScriptMakesAFindingOfWhatIsSound(t *testing.T) {
	t.Parallel()
	cfg := newShop(t, false).cfg
	cfg.Rules = typedRules(t, `
		{"kind":"count","route":"POST /api/orders/*/coupon","field":"code"},
		{"kind":"range","route":"POST /api/orders/*/items","field":"quantity","min":1,"max":10},
		{"kind":"server_sets","route":"POST /api/orders/*/items","field":"price"},
		{"kind":"after","route":"POST /api/orders/*/ship","step":"POST /api/orders/*/pay"},
		{"kind":"not_after","route":"POST /api/orders/*/cancel","step":"POST /api/orders/*/ship"},
		{"kind":"role_only","route":"POST /api/orders/*/approve","roles":["manager"]},
		{"kind":"owner_only","route":"GET /api/wishlists/*"},
		{"kind":"owner_only","route":"POST /api/orders/*/cancel"},
		{"kind":"count","route":"POST /api/orders/*/coupon"}`)
	const (
		order, tins, coupon = agenttest.NewOrder, agenttest.TwoTins, agenttest.UseCoupon
		total, status       = agenttest.SeeOrder + `,"watch":"/total"`, agenttest.SeeOrder + `,"watch":"/status"`
		counter             = agenttest.SeeOrder + `,"watch":"/submissions"`
		review              = `"setup":[{"method":"POST","url":"/api/reviews","json":{"title":"Fine"},"save":{"id":"/id"}}]`
	)
	step := agenttest.OrderStep
	under := func(rule int, setup ...string) string {
		return `"rule_id":"` + cfg.Rules[rule].ID() + `","setup":[` + strings.Join(setup, ",") + `],`
	}
	padded := strings.Replace(tins, `"price"`, `"code":"WELCOME5","price"`, 1)
	cases := []struct{ name, proposal, answer string }{
		{"public data under a rule about other data", `"rule_id":"` + cfg.Rules[6].ID() + `","other":"bob",` + review +
			`,"action":{"url":"/api/reviews/{{id}}?wishlists=x"}`, "the rule's route"},
		{"public data under a made-up rule", `"rule":{"kind":"owner_only","sentence":7},"other":"bob",` + review +
			`,"action":{"url":"/api/reviews/{{id}}"}`, "Broken"},
		{"a page for all", `"rule":{"kind":"owner_only"},"other":"anonymous","action":{"url":"/"}`, "a record that a step of setup creates"},
		{"a user who may", under(5, order) + `"other":"manager","action":` + step("approve") + `,` + status, "whom the rule forbids"},
		{"a role of which the rule says nothing", under(7, order) + `"other":"manager","action":` + step("cancel") + `,` + status, "Broken"},
		{"a lawful repeat with a dummy field", under(0, order) + `"action":` + padded + `,` + total, "the rule's route"},
		{"the same under a made-up rule", `"rule":{"kind":"count","field":"code","sentence":1},"setup":[` + order + `],"action":` + padded +
			`,` + total, "even with nonsense"},
		{"a counter of refused requests", under(8, order) + `"action":` + coupon + `,` + counter, "was not answered"},
		{"a coupon on each of two orders", under(0) + `"each":[` + order + `],"action":` + coupon + `,` + total,
			"only for a count or total per user"},
		{"a coupon on orders that are counted up", under(0, order) + `"action":` + strings.Replace(coupon, "{{order}}", "{{nth}}", 1) +
			`,` + total, "{{nth}} can stand neither"},
		{"a value that the rule allows", under(1, order) + `"value":9,"action":` + tins + `,` + total, "one that the rule excludes"},
		{"a clamped value", under(1, order) + `"value":11,"action":` + tins + `,` + total, "Kept"},
		{"a price in the query", under(2, order) + `"value":1,"action":` + strings.Replace(tins, `/items`, `/items?price=20`, 1) +
			`,` + total, "Kept"},
		{"skipping a step that is not the rule's", under(3, order, tins) + `"action":` + step("ship") + `,` + status, "exactly one request"},
		{"paying twice, and skipping one", under(3, order, step("pay"), step("pay")) + `"action":` + step("ship") + `,` + status,
			"exactly one request"},
		{"a refused step that moves a counter", under(3, order, step("pay")) + `"action":` + step("ship") + `,` + counter, "was not answered"},
		{"shipping another order, with a dummy field", under(4, order, strings.ReplaceAll(order, `"order"`, `"other"`),
			strings.ReplaceAll(step("pay"), "order}", "other}"),
			`{"method":"POST","url":"/api/orders/{{other}}/ship","json":{"order":"{{order}}"}}`) + `"action":` + step("cancel") + `,` + status,
			"both work on one record"},
		{"a rule that claims to be typed", `"rule":{"kind":"count","vouched_by":"typed"},"action":` + tins, "does not fit"},
	}
	turns := []agenttest.Turn{{`send {"method":"POST","url":"/api/reviews","json":{"title":"Fine"}}`},
		{`send {"url":"/api/reviews/$ID"}`, `propose_check {"check":"idor","request":{"url":"/api/reviews/$ID"}}`,
			`propose_check {"check":"forced-browsing","request":{"url":"/"}}`}}
	for some := range slices.Chunk(cases, 9) {
		var turn agenttest.Turn
		for _, c := range some {
			turn = append(turn, "test_rule {"+c.proposal+"}")
		}
		turns = append(turns, turn)
	}
	s := scanWith(t, cfg, agenttest.Script{agent.BusinessLogic: turns}.Model())
	wantFindings(t, s, nil)
	wantUnconfirmed(t, s, []string{"logic-other-user GET /api/reviews/{id}  ", "logic-other-user POST /api/orders/{id}/cancel  "})
	answers := results(s, "test_rule")
	for i, c := range cases {
		if i >= len(answers) || !strings.Contains(answers[i], c.answer) {
			t.Errorf("%s: want %q in %q", c.name, c.answer, answers[min(i, len(answers)):min(i+1, len(answers))])
		}
	}
	if got := results(s, "propose_check"); len(got) != 2 || !strings.HasPrefix(got[0], "No two users were led") ||
		got[1] != "The check found nothing." {
		t.Errorf("the checks said %q", got)
	}
}

// The sound library answers some refusals as it does a success, and keeps an echo and a count of what it was asked.
func TestWatchingAnEchoOrACounterMakesNoFindingOfATypedRule(t *testing.T) {
	t.Parallel()
	cfg, _ := newLibrary(t, false)
	cfg.Rules = typedRules(t, `
		{"kind":"range","route":"POST /loans/*/extend","field":"days","max":14},
		{"kind":"count","route":"POST /loans/*/waive"},
		{"kind":"server_sets","route":"POST /loans","field":"status"},
		{"kind":"count","route":"POST /reminders"}`)
	test := func(rule int, action, watch string) string {
		return `test_rule {"rule_id":"` + cfg.Rules[rule].ID() + `","setup":[` + newLoan + `],"action":` + action + `,` + seeLoan +
			`,"watch":"` + watch + `"}`
	}
	s := scanWith(t, cfg, agenttest.Script{agent.BusinessLogic: {{
		test(0, onLoan("extend", `{"days":7}`), "/asked/days"),
		test(1, onLoan("waive", `{}`), "/touched"),
		`test_rule {"rule_id":"` + cfg.Rules[2].ID() + `","value":"approved","action":` + newLoan + `,` + seeLoan + `,"watch":"/asked/status"}`,
	}}}.Model())
	wantFindings(t, s, nil)
	for _, rule := range s.Coverage().Rules[:3] {
		if rule.Status != outcome.RuleNeedsConfirmation || !strings.Contains(rule.Reason, "does not say what to watch") {
			t.Errorf("%s is %s: %s %s", rule.Statement, rule.Status, rule.Reason, rule.Effect)
		}
	}
	wantWarning(t, s, "rules_not_tested", false, "list of rules")
}

func typedRules(t *testing.T, list string) (rules []spec.Rule) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader("[" + list + "]"))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&rules); err != nil {
		t.Fatal(err)
	}
	for i := range rules {
		var wrong *spec.RuleError
		if rules[i], wrong = rules[i].Normalised(); wrong != nil {
			t.Fatal(i, wrong)
		}
	}
	return rules
}
