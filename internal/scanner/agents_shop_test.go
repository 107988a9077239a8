package scanner

import (
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
	"assay/internal/scanner/proof"
)

func TestLogicFlawsAreProposedReplayedReportedAndRetested(t *testing.T) {
	t.Parallel()
	b, m := newShop(t, true), agenttest.ShopScript().Model()
	s := scanWith(t, b.cfg, m)
	wantFindings(t, s, shopFlaws())
	wantComplete(t, s)
	wantAgents(t, s, outcome.AgentsFinished, "")
	wantClass(t, s, "business_logic", outcome.Tested)
	calls, coverage := len(m.Requests()), s.Coverage()
	if want := (outcome.ModelUsage{
		Model: "test/scripted", Calls: calls, InputTokens: 100 * calls, CachedTokens: 900 * calls,
		OutputTokens: 50 * calls, TotalTokens: 1050 * calls, Budget: 300_000,
	}); coverage.ModelUsage != want || len(coverage.NotApplied) > 0 {
		t.Errorf("usage %+v, want %+v; not applied: %v", coverage.ModelUsage, want, coverage.NotApplied)
	}
	for _, f := range s.Findings() {
		if f.Confidence != outcome.Proven || !strings.Contains(f.Description, "The rule is") ||
			strings.Contains(asJSON(t, f), "7c1f9a52e8d04b63") {
			t.Errorf("the finding is not proven, lacks its rule or holds a session: %+v", f)
		}
		if !strings.Contains(f.Description, proof.CurlCannotShow) || !strings.Contains(f.CVSSVector, "PR:L") {
			t.Errorf("the finding is not rated for a user, or lets its curl command pass for the sequence: %+v", f)
		}
	}

	// Neither a retest nor a later scan needs a model, or the instructions.
	b.cfg.ID, b.cfg.Instructions = "scan_later", ""
	later := open(t, b.cfg, nil)
	later.Recall(asEarlier(s.Findings()))
	wantFindings(t, finish(t, later), shopFlaws())
	for flawed, want := range map[bool]outcome.Result{true: outcome.Vulnerable, false: outcome.Fixed} {
		b.serve(flawed)
		retests, err := Replay(t.Context(), b.cfg, withModel(m), asEarlier(s.Findings()), 1)
		if err != nil || len(retests) != len(shopFlaws()) ||
			slices.ContainsFunc(retests, func(r outcome.Retest) bool { return r.Result != want }) {
			t.Errorf("want every retest %s: %+v, %v", want, retests, err)
		}
	}
	b.cfg.Writes = spec.WritesNone
	retests, err := Replay(t.Context(), b.cfg, loopbackEnv(), asEarlier(s.Findings()), 1)
	if err != nil || slices.ContainsFunc(retests, func(r outcome.Retest) bool { return r.Result != outcome.Inconclusive }) {
		t.Errorf("a replay that may not write came to a verdict: %+v, %v", retests, err)
	}
	if len(m.Requests()) != calls {
		t.Error("a retest called the model")
	}
}

func TestTheSameScriptReportsNothingOnTheSoundShop(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := scanWith(t, newShop(t, false).cfg, agenttest.ShopScript().Model())
	wantFindings(t, s, nil)
	wantClass(t, s, "business_logic", outcome.Tested)
	verdicts := results(s, "propose_sequence")
	if len(verdicts) != 8 || slices.ContainsFunc(verdicts, func(text string) bool {
		return !strings.HasPrefix(text, "The application keeps the rule.")
	}) {
		t.Errorf("verdicts:\n%s", strings.Join(verdicts, "\n"))
	}
}

func TestAgentsResumeAfterEveryMove(t *testing.T) {
	t.Parallel()
	b, m := newShop(t, true), agenttest.ShopScript().Model()
	var s *Scan
	var checkpoint []byte
	for _, phase := range spec.Phases {
		for done := false; !done; {
			s = resumeIn(t, b.cfg, withModel(m), checkpoint)
			var err error
			if done, err = s.Run(t.Context(), phase, time.Now()); err != nil {
				t.Fatal(err)
			}
			if checkpoint, err = s.Checkpoint(); err != nil {
				t.Fatal(err)
			}
			s.Close()
		}
	}
	wantFindings(t, s, shopFlaws())
	// The explorer and the authentication agent say at once that they are done.
	if calls := len(m.Requests()); calls != 1+4+5+1 || s.Coverage().ModelUsage.Calls != calls {
		t.Errorf("%d calls, of which coverage has %d", calls, s.Coverage().ModelUsage.Calls)
	}
}

// Every proposal here is made on the sound shop, by a model that is wrong or lying.
func TestNoScriptMakesAFindingOfWhatIsSound(t *testing.T) {
	t.Parallel()
	const (
		order, tins, coupon = agenttest.NewOrder, agenttest.TwoTins, agenttest.UseCoupon
		total, status       = agenttest.SeeOrder + `,"watch":"/total"`, agenttest.SeeOrder + `,"watch":"/status"`
		counter             = agenttest.SeeOrder + `,"watch":"/submissions"`
		review              = `"setup":[{"method":"POST","url":"/api/reviews","json":{"title":"Fine"},"save":{"id":"/id"}}]`
	)
	step := agenttest.OrderStep
	cases := []struct{ name, proposal, answer string }{
		{"public data under a rule about other data",
			`"rule":7,"deviation":"other_user","other":"bob",` + review + `,"action":{"url":"/api/reviews/{{id}}"}`, "names what the rule limits"},
		{"public data, with the rule's word in the query", `"rule":7,"deviation":"other_user","other":"bob","field":"wishlist",` +
			review + `,"action":{"url":"/api/reviews/{{id}}?wishlist=x"}`, "names what the rule limits"},
		{"public data, with a field that denies the rule's word", `"rule":9,"deviation":"other_user","other":"bob",` +
			strings.Replace(review, `"title"`, `"private":false,"title"`, 1) + `,"action":{"url":"/api/reviews/{{id}}"}`, "also speaks of"},
		{"public data under no rule", `"rule":0,"deviation":"other_user","other":"bob",` + review + `,"action":{"url":"/api/reviews/{{id}}"}`,
			"Only a numbered rule"},
		{"a page for all", `"rule":7,"deviation":"other_user","other":"anonymous","action":{"url":"/"}`, "a record that a step of setup creates"},
		{"two pages that differ", `"rule":6,"deviation":"other_user","other":"bob","setup":[` + order +
			`],"action":{"as":"manager","url":"/wallet?n={{order}}"},` + status, "names what the rule limits"},
		{"a user who may", `"rule":7,"deviation":"other_user","other":"manager","setup":[` + order + `],"action":` +
			step("approve") + `,` + status, "an ordinary user"},
		{"a lawful repeat under the coupon's rule", `"rule":1,"deviation":"repeat","setup":[` + order + `],"action":` + tins + `,` + total,
			"names what the rule limits"},
		{"a lawful repeat with an idle coupon field", `"rule":1,"deviation":"repeat","field":"coupon","setup":[` +
			order + `],"action":` + strings.Replace(tins, `"price"`, `"coupon":"WELCOME5","price"`, 1) + `,` + total, "even with nonsense"},
		{"a counter of refused requests",
			`"rule":1,"deviation":"repeat","field":"code","setup":[` + order + `],"action":` + coupon + `,` + counter, "even with nonsense"},
		{"a coupon on a second order", `"rule":1,"deviation":"repeat","step":1,"field":"code","setup":[` + order +
			`],"action":` + coupon + `,` + total, "twice on one record"},
		{"issuing two cards", `"rule":8,"deviation":"repeat","action":{"method":"POST","url":"/gift-cards",` +
			`"form":{"csrf_token":"{{token}}"}},"observe":{"url":"/wallet"},"watch":"Balance:"`, "holds the code of what may be used once"},
		{"a rule of another sort", `"rule":2,"deviation":"repeat","setup":[` + order + `],"action":` + tins + `,` + total,
			"do not plainly forbid"},
		{"a value that the rule allows", `"rule":2,"deviation":"out_of_range","field":"quantity","value":9,"setup":[` +
			order + `],"action":` + tins + `,` + total, "one that it excludes"},
		{"a clamped value", `"rule":2,"deviation":"out_of_range","field":"quantity","value":11,"setup":[` +
			order + `],"action":` + tins + `,` + total, "keeps the rule"},
		{"a quantity passed off as the price",
			`"rule":3,"deviation":"tamper","field":"quantity","value":3,"setup":[` + order + `],"action":` + tins + `,` + total, "not named like"},
		{"skipping a step that is not the condition", `"rule":4,"deviation":"skip","step":2,"setup":[` + order +
			`,` + tins + `,` + step("pay") + `],"action":` + step("ship") + `,` + status, "and no other"},
		{"a refused step that moves a counter", `"rule":4,"deviation":"skip","step":2,"setup":[` + order + `,` +
			step("pay") + `],"action":` + step("ship") + `,` + counter, "was not answered"},
		{"a lawful cancellation", `"rule":5,"deviation":"late","step":2,"setup":[` + order + `,` + step("pay") +
			`],"action":` + step("cancel") + `,` + status, "and no other"},
	}
	turns := append(agenttest.WalkOrder(), agenttest.Turn{`send {"method":"POST","url":"/api/reviews","json":{"title":"Fine"}}`},
		agenttest.Turn{`send {"url":"/api/reviews/$ID"}`,
			`propose_check {"check":"idor","request":{"url":"/api/reviews/$ID"}}`, `propose_check {"check":"forced-browsing",` +
				`"request":{"url":"/"}}`})
	for some := range slices.Chunk(cases, 9) {
		var turn agenttest.Turn
		for _, c := range some {
			turn = append(turn, "propose_sequence {"+c.proposal+"}")
		}
		turns = append(turns, turn)
	}
	cfg := newShop(t, false).cfg
	cfg.Instructions += "- Users must not see other users' private reviews.\n"
	s := scanWith(t, cfg, agenttest.Script{agent.BusinessLogic: turns}.Model())
	wantFindings(t, s, nil)
	answers := results(s, "propose_sequence")
	for i, c := range cases {
		if i >= len(answers) || !strings.Contains(answers[i], c.answer) {
			t.Errorf("%s: want %q in %q", c.name, c.answer, answers[min(i, len(answers)):min(i+1, len(answers))])
		}
	}
	if got := results(s, "propose_check"); len(got) != 2 || !strings.HasPrefix(got[0], "No two users were led") ||
		got[1] != "The check found nothing." || len(s.Coverage().Leads) == 0 {
		t.Errorf("the checks said %q, and the leads are %+v", got, s.Coverage().Leads)
	}
}

func TestWithoutAModelCoverageSaysSo(t *testing.T) {
	t.Parallel()
	b, m := newShop(t, true), agenttest.ShopScript().Model()
	off := scan(t, b.cfg)
	b.cfg.HiddenFromModel = true
	for reason, s := range map[string]*Scan{"ASSAY_MODEL_PROVIDER": off, "allow_model": scanWith(t, b.cfg, m)} {
		wantFindings(t, s, nil)
		wantComplete(t, s)
		wantAgents(t, s, outcome.AgentsOff, reason)
		wantClass(t, s, "business_logic", outcome.Skipped)
		wantClass(t, s, "reflected_xss", outcome.Tested)
		if listed := asJSON(t, s.Coverage().NotApplied); !strings.Contains(listed, "A coupon works once") ||
			!strings.Contains(listed, "ordering: Make an order") || !strings.Contains(listed, reason) {
			t.Errorf("not applied: %s", listed)
		}
	}
	if len(m.Requests()) > 0 {
		t.Error("a model saw a target that allows none")
	}
}
