package acceptance_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/practice/logiclab"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
	"assay/internal/platform/model/modeltest"
	"assay/internal/platform/model/openai"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
	"assay/internal/transport/api/wire"
)

func shopScan(target string) scan.Request {
	var cfg spec.Scan
	logiclab.Lab().Configure(&cfg)
	return scan.Request{
		Target: target, Mode: spec.Quick, Writes: cfg.Writes, AllowWrites: cfg.AllowWrites, Instructions: cfg.Instructions,
		Authentication: cfg.Authentication, Identities: cfg.Identities, Limits: spec.Limits{RequestsPerSecond: 5000},
	}
}

func TestAFlawThatAnAgentProposedIsReportedAndRetested(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var twin atomic.Pointer[http.Handler]
	twin.Store(new(logiclab.Lab().New(lab.Options{Flawed: true})))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*twin.Load()).ServeHTTP(w, r) }))
	defer site.Close()
	script := agenttest.ShopScript()
	script[agent.Explorer] = []agenttest.Turn{{`send {"url":"/wallet"}`}}
	provider := httptest.NewServer(modeltest.OpenAI(script.Reply))
	defer provider.Close()
	user := harness.StartLocal(t, func(config *local.Config) {
		config.Model = openai.New(exchange.Endpoint{Model: "scripted", URL: provider.URL + "/v1", Key: "sk-test"})
	}).NewUser()

	id := user.Scan(shopScan(site.URL))
	for _, rule := range rulesOf(user, id) {
		decide(user, id, rule.ID, "confirm")
	}
	findings := user.Findings(id)
	harness.ExpectFlaws(t, findings, logiclab.Lab().Flaws)
	coverage := harness.Data[wire.Coverage](user.Get("/scans/" + id + "/coverage").Is(200))
	used := coverage.ModelUsage.TotalTokens
	if coverage.Agents.Status != outcome.AgentsFinished || used != coverage.ModelUsage.Calls*agenttest.Usage.Total() ||
		tokensOf(user).Used != used {
		t.Errorf("agents %+v used %+v, and the account %+v", coverage.Agents, coverage.ModelUsage, tokensOf(user))
	}
	if turns := harness.Data[[]outcome.Turn](user.Get("/scans/" + id + "/transcript").Is(200)); len(turns) < 3 ||
		!strings.Contains(turns[2].Text, "Balance:") {
		t.Errorf("the transcript begins %+v", turns)
	}

	twin.Store(new(logiclab.Lab().New(lab.Options{})))
	skipped := harness.On(findings, "logic-skipped-step", "/api/orders/{id}/ship").ID
	user.Do("POST /findings/"+skipped+"/retest", nil).Is(200)
	harness.Eventually(t, "the retest has a result", func() bool { return !user.Finding(skipped).RetestPending })
	if f := user.Finding(skipped); f.Status != finding.Fixed || tokensOf(user).Used != used {
		t.Errorf("the finding is %s after %+v, and the account has used %+v", f.Status, f.LastRetest, tokensOf(user))
	}
}

func TestACancelStopsTheModel(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(logiclab.Lab().New(lab.Options{}))
	defer site.Close()
	var ended atomic.Bool
	m := &agenttest.Model{Answer: func(ctx context.Context, _ model.Request) (model.Reply, error) {
		<-ctx.Done()
		ended.Store(true)
		return model.Reply{}, ctx.Err()
	}}
	user := harness.StartLocal(t, func(config *local.Config) { config.Model = m }).NewUser()
	id := user.Start(shopScan(site.URL)).ID
	harness.Eventually(t, "the model is called", func() bool { return len(m.Requests()) > 0 })
	if tokensOf(user).Used == 0 {
		t.Error("nothing is reserved for the call")
	}
	user.Cancel(id)
	harness.Eventually(t, "the call ends", ended.Load)
	if len(m.Requests()) != 1 {
		t.Errorf("%d calls", len(m.Requests()))
	}
}
