package scanner

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
)

const walletKey = "Zq81mmTTpw0x77Lk"

// wallet keeps one balance for good, so that every run begins where the last one ended.
type wallet struct {
	t       *testing.T
	balance atomic.Int64
	guarded atomic.Bool
}

func (a *wallet) serve(w http.ResponseWriter, r *http.Request) {
	amount, _ := strconv.ParseInt(r.FormValue("amount"), 10, 64)
	if strings.Contains(r.Form.Encode(), walletKey) {
		a.t.Error("the key was posted")
	}
	switch r.Method + " " + r.URL.Path {
	case "POST /deposit":
		a.balance.Add(amount)
	case "POST /withdraw":
		if !a.guarded.Load() || amount <= a.balance.Load() {
			a.balance.Add(-amount)
		}
	case "GET /":
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"balance":%d,"api_key":%q}`, a.balance.Load(), walletKey)
}

func scanWallet(t *testing.T, a *wallet, proposals ...string) (*Scan, *agenttest.Model) {
	t.Helper()
	cfg := config(serve(t, a.serve))
	cfg.Writes = spec.WritesAll
	cfg.Rules = typedRules(t, `{"kind":"balance","route":"POST /withdraw","field":"amount","watch":"/balance","min":0}`)
	m := agenttest.Script{agent.BusinessLogic: {proposals}}.Model()
	return scanWith(t, cfg, m), m
}

const overdraw = `test_rule {"rule":{"kind":"balance","field":"amount","min":0},"value":1600,"observe":{"url":"/"},` +
	`"watch":"/balance",` +
	`"setup":[{"method":"POST","url":"/deposit","form":{"amount":"1000"}}],"action":{"method":"POST","url":"/withdraw",` +
	`"form":{"amount":"10"}}}`

func TestALimitIsFixedOnlyIfAProbeWouldHaveCrossedIt(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	a := &wallet{t: t}
	s, _ := scanWallet(t, a, overdraw)
	if !found(s, "logic-out-of-range") || a.balance.Load() != -1 {
		t.Fatalf("the balance is %d after %q", a.balance.Load(), results(s, "test_rule"))
	}
	for _, earlier := range [][]outcome.Earlier{asEarlier(s.Findings()), released(t, "wallet")} {
		retest := func(balance int64, guarded bool, want outcome.Result) {
			t.Helper()
			a.balance.Store(balance)
			a.guarded.Store(guarded)
			got, err := Replay(t.Context(), s.target.Config, loopbackEnv(), earlier, 1)
			if err != nil || got[0].Result != want {
				t.Errorf("version %d: got %+v, %v, want %s", earlier[0].Proof.Version, got, err, want)
			}
		}
		retest(-1, false, outcome.Vulnerable)
		retest(5000, false, outcome.Inconclusive)
		retest(0, true, outcome.Fixed)
	}
}

func TestASequenceCanNeitherShowNorCarryASecret(t *testing.T) {
	t.Parallel()
	watching := strings.NewReplacer(`"/balance"`, `"/api_key"`).Replace(overdraw)
	carrying := strings.NewReplacer(`"1000"}`, `"1000"},"save":{"k":"/api_key"}`, `"10"}`, `"10","comment":"{{k}}"}`).Replace(overdraw)
	s, m := scanWallet(t, &wallet{t: t}, watching, carrying)
	answers := results(s, "test_rule")
	if !strings.Contains(answers[0], "has nothing at") || !strings.Contains(answers[1], "no value to save") ||
		strings.Contains(everythingShown(t, m)+asJSON(t, s.Coverage()), walletKey) {
		t.Errorf("the answers were %q", answers)
	}
}
