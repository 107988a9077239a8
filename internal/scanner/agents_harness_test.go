package scanner

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/practice/lab"
	teashop "assay/internal/devtools/practice/logiclab"
	"assay/internal/platform/model"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent/agenttest"
)

// shopBench serves either twin of the shop at one address.
type shopBench struct {
	site atomic.Pointer[http.Handler]
	cfg  spec.Scan
}

func newShop(t *testing.T, flawed bool) *shopBench {
	t.Helper()
	b := new(shopBench)
	b.serve(flawed)
	b.cfg = config(serve(t, func(w http.ResponseWriter, r *http.Request) { (*b.site.Load()).ServeHTTP(w, r) }) + "/")
	teashop.Lab().Configure(&b.cfg)
	return b
}

func (b *shopBench) serve(flawed bool) {
	b.site.Store(new(teashop.Lab().New(lab.Options{Flawed: flawed})))
}

func shopFlaws() []string {
	var ids []string
	for _, f := range teashop.Lab().Flaws {
		ids = append(ids, strings.Join([]string{f.Check, f.Method, f.Route, f.In, f.Parameter}, " "))
	}
	slices.Sort(ids)
	return ids
}

func withModel(m model.Model) Env {
	env := loopbackEnv()
	env.Model = m
	return env
}

func resumeIn(t *testing.T, cfg spec.Scan, env Env, checkpoint []byte) *Scan {
	t.Helper()
	s, err := Open(cfg, env, checkpoint, Spent{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func scanWith(t *testing.T, cfg spec.Scan, m model.Model) *Scan {
	t.Helper()
	return finish(t, resumeIn(t, cfg, withModel(m), nil))
}

// results lists what a tool has answered, in order.
func results(s *Scan, tool string) []string {
	var texts []string
	for _, turn := range s.Transcript() {
		if turn.Kind == "result" && turn.Tool == tool {
			texts = append(texts, turn.Text)
		}
	}
	return texts
}

func asJSON[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func everythingShown(t *testing.T, m *agenttest.Model) string {
	t.Helper()
	return asJSON(t, m.Requests())
}

func wantAgents(t *testing.T, s *Scan, status outcome.AgentStatus, reason string) {
	t.Helper()
	if got := s.Coverage().Agents; got.Status != status || !strings.Contains(got.Reason, reason) {
		t.Errorf("agents are %+v, want %s with %q", got, status, reason)
	}
}

func asEarlier(findings []outcome.Finding) []outcome.Earlier {
	earlier := make([]outcome.Earlier, len(findings))
	for i, f := range findings {
		earlier[i] = outcome.Earlier{Key: f.Check + f.Route, Replayable: f.Replayable()}
	}
	return earlier
}
