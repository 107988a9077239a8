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
	cfg.Writes, cfg.Instructions = spec.WritesAll, "The balance must never be negative."
	m := agenttest.Script{agent.BusinessLogic: {{`send {"method":"POST","url":"/withdraw"}`}, proposals}}.Model()
	return scanWith(t, cfg, m), m
}

const overdraw = `propose_sequence {"rule":1,"deviation":"out_of_range","field":"amount","value":1600,"observe":{"url":"/"},` +
	`"watch":"/balance",` +
	`"setup":[{"method":"POST","url":"/deposit","form":{"amount":"1000"}}],"action":{"method":"POST","url":"/withdraw",` +
	`"form":{"amount":"10"}}}`

func TestALimitIsFixedOnlyIfAProbeWouldHaveCrossedIt(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	a := &wallet{t: t}
	s, _ := scanWallet(t, a, overdraw)
	if !found(s, "logic-out-of-range") || a.balance.Load() != -1 {
		t.Fatalf("the balance is %d after %q", a.balance.Load(), results(s, "propose_sequence"))
	}
	retest := func(want outcome.Result) {
		t.Helper()
		got, err := Replay(t.Context(), s.target.Config, loopbackEnv(), asEarlier(s.Findings()), 1)
		if err != nil || got[0].Result != want {
			t.Errorf("got %+v, %v, want %s", got, err, want)
		}
	}
	retest(outcome.Vulnerable)
	a.balance.Store(5000)
	retest(outcome.Inconclusive)
	a.balance.Store(0)
	a.guarded.Store(true)
	retest(outcome.Fixed)
}

func TestASequenceCanNeitherShowNorCarryASecret(t *testing.T) {
	t.Parallel()
	watching := strings.NewReplacer(`"/balance"`, `"/api_key"`, `"amount","value"`, `"balance","value"`,
		`{"amount":"10"}`, `{"balance":"10"}`, "1600", "-5").Replace(overdraw)
	carrying := strings.NewReplacer(`"1000"}`, `"1000"},"save":{"k":"/api_key"}`, `"10"}`, `"10","comment":"{{k}}"}`).Replace(overdraw)
	s, m := scanWallet(t, &wallet{t: t}, watching, carrying)
	answers := results(s, "propose_sequence")
	if !strings.Contains(answers[0], "stayed nothing") || !strings.Contains(answers[1], "no value to save") ||
		strings.Contains(everythingShown(t, m)+asJSON(t, s.Coverage()), walletKey) {
		t.Errorf("the answers were %q", answers)
	}
}
