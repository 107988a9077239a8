package scanner

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent/agenttest"
	"assay/internal/scanner/proof"
)

func unconfirmedFlaws(s *Scan) (flaws []outcome.Finding, rules []spec.Rule) {
	for _, u := range s.Unconfirmed() {
		flaws, rules = append(flaws, u.Finding), append(rules, u.Rule)
	}
	return flaws, rules
}

func wantUnconfirmed(t *testing.T, s *Scan, want []string) {
	t.Helper()
	flaws, _ := unconfirmedFlaws(s)
	if got := identities(flaws); !slices.Equal(got, want) {
		t.Errorf("to confirm: %q\nwant %q\nafter:\n%s\nleads: %+v", got, want, strings.Join(results(s, "test_rule"), "\n"), s.Coverage().Leads)
	}
}

func TestRulesThatAModelReadNeedConfirmationAndThenNoModel(t *testing.T) {
	t.Parallel()
	b, m := newShop(t, true), agenttest.ShopScript().Model()
	read := scanWith(t, b.cfg, m)
	wantFindings(t, read, nil)
	wantUnconfirmed(t, read, shopFlaws())
	wantComplete(t, read)
	wantAgents(t, read, outcome.AgentsFinished, "")
	wantClass(t, read, "business_logic", outcome.Tested)
	calls, coverage := len(m.Requests()), read.Coverage()
	if want := (outcome.ModelUsage{
		Model: "test/scripted", Calls: calls, InputTokens: 100 * calls, CachedTokens: 900 * calls,
		OutputTokens: 50 * calls, TotalTokens: 1050 * calls, Budget: 300_000,
	}); coverage.ModelUsage != want || len(coverage.NotApplied) > 0 {
		t.Errorf("usage %+v, want %+v; not applied: %v", coverage.ModelUsage, want, coverage.NotApplied)
	}
	for _, rule := range coverage.Rules {
		if rule.Status != outcome.RuleNeedsConfirmation || rule.VouchedBy != outcome.ByModel || len(rule.Steps) < 2 || rule.Effect == "" ||
			rule.Quote == "" || !strings.Contains(b.cfg.Instructions, rule.Quote) {
			t.Errorf("the rule lacks its source, its voucher, its steps or its effect: %+v", rule)
		}
	}

	b.cfg.ID = "scan_confirmed"
	_, b.cfg.Confirmed = unconfirmedFlaws(read)
	s := scan(t, b.cfg)
	wantFindings(t, s, shopFlaws())
	wantClass(t, s, "business_logic", outcome.Tested)
	for _, f := range s.Findings() {
		if f.Confidence != outcome.Proven || f.Rule.VouchedBy != outcome.Confirmed || !strings.Contains(f.Description, "A user confirmed") ||
			strings.Contains(asJSON(t, f), "7c1f9a52e8d04b63") {
			t.Errorf("the finding is not proven, lacks its voucher or holds a session: %+v", f)
		}
		if !strings.Contains(f.Description, proof.CurlCannotShow) || !strings.Contains(f.CVSSVector, "PR:L") {
			t.Errorf("the finding is not rated for a user, or lets its curl command pass for the sequence: %+v", f)
		}
	}

	b.cfg.ID, b.cfg.Instructions, b.cfg.Confirmed = "scan_later", "", nil
	wantShopReplays(t, b, asEarlier(s.Findings()))
	b.cfg.Writes = spec.WritesNone
	retests, err := Replay(t.Context(), b.cfg, withModel(m), asEarlier(s.Findings()), 1)
	if err != nil || slices.ContainsFunc(retests, func(r outcome.Retest) bool { return r.Result != outcome.Inconclusive }) {
		t.Errorf("a replay that may not write came to a verdict: %+v, %v", retests, err)
	}
	if len(m.Requests()) != calls {
		t.Error("a retest called the model")
	}
}

// wantShopReplays has a later scan and retests on both twins run the proofs of all the shop's flaws.
func wantShopReplays(t *testing.T, b *shopBench, earlier []outcome.Earlier) {
	t.Helper()
	later := open(t, b.cfg, nil)
	later.Recall(earlier)
	wantFindings(t, finish(t, later), shopFlaws())
	for flawed, want := range map[bool]outcome.Result{true: outcome.Vulnerable, false: outcome.Fixed} {
		b.serve(flawed)
		retests, err := Replay(t.Context(), b.cfg, loopbackEnv(), earlier, 1)
		if err != nil || len(retests) != len(shopFlaws()) ||
			slices.ContainsFunc(retests, func(r outcome.Retest) bool { return r.Result != want }) {
			t.Errorf("want every retest %s: %+v, %v", want, retests, err)
		}
	}
}

// released reads proofs that version 0.1.0 stored.
func released(t *testing.T, name string) (earlier []outcome.Earlier) {
	t.Helper()
	text, err := os.ReadFile("testdata/format1/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(text, &earlier)
	}
	if err != nil || len(earlier) == 0 {
		t.Fatal(len(earlier), err)
	}
	return earlier
}

func TestTheSequencesOfTheFirstReleaseStillReplay(t *testing.T) {
	t.Parallel()
	b := newShop(t, true)
	b.cfg.Instructions = ""
	wantShopReplays(t, b, released(t, "shop"))
}

func TestARejectedRuleIsNotProposedAgain(t *testing.T) {
	t.Parallel()
	b := newShop(t, true)
	b.cfg.Rejected = []spec.Rule{{Kind: spec.RuleServerSets, Route: "POST /api/orders/{order}/items", Field: "price"}}
	s := scanWith(t, b.cfg, agenttest.ShopScript().Model())
	wantUnconfirmed(t, s, slices.DeleteFunc(shopFlaws(), func(id string) bool { return strings.HasPrefix(id, "logic-tampered-value") }))
}

func TestTheSameScriptReportsNothingOnTheSoundShop(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := scanWith(t, newShop(t, false).cfg, agenttest.ShopScript().Model())
	wantFindings(t, s, nil)
	wantUnconfirmed(t, s, nil)
	wantClass(t, s, "business_logic", outcome.Tested)
	verdicts := results(s, "test_rule")
	if len(verdicts) != 8 || slices.ContainsFunc(verdicts, func(text string) bool { return !strings.HasPrefix(text, "Kept.") }) {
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
	wantUnconfirmed(t, s, shopFlaws())
	// The explorer and the authentication agent say at once that they are done.
	if calls := len(m.Requests()); calls != 1+2+2+1 || s.Coverage().ModelUsage.Calls != calls {
		t.Errorf("%d calls, of which coverage has %d", calls, s.Coverage().ModelUsage.Calls)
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
