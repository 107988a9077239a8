package scanner

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
)

func libraryRules(t *testing.T) []spec.Rule {
	t.Helper()
	tested := func(fields, action, watch string) string {
		return `{` + fields + `,"watch":"` + watch + `","test":{"setup":[` + newLoan + `],"action":` + action + `,` + seeLoan + `}}`
	}
	fromShelf := strings.Replace(newLoan, `"copies"`, `"shelf":7,"copies"`, 1)
	return typedRules(t, strings.Join([]string{
		tested(`"kind":"count","route":"POST /loans/*/renew","max":3`, onLoan("renew", `{}`), "/renewals"),
		tested(`"kind":"total","route":"POST /loans/{id}/refund","field":"amount","max_from":{"value":"/deposit"}`,
			onLoan("refund", `{"amount":20}`), "/refunded"),
		tested(`"kind":"not_own","route":"POST /loans/:id/approve"`, `{"as":"lena",`+onLoan("approve", `{}`)[1:], "/status"),
		tested(`"kind":"role_only","route":"POST /loans/*/approve","roles":["Librarian"]`,
			`{"as":"lena",`+onLoan("approve", `{}`)[1:]+`,"other":"primary"`, "/status"),
		tested(`"kind":"range","route":"POST /loans/*/post","step":"POST /loans","field":"copies","max":2`, onLoan("post", `{}`), "/status"),
		tested(`"kind":"count","route":"POST /loans/*/stamp"`, onLoan("stamp", `{}`), "/credit"),
		tested(`"kind":"balance","route":"POST /loans/*/spend","field":"amount","min":0`, onLoan("spend", `{"amount":10}`), "/credit"),
		`{"kind":"server_sets","route":"POST /loans","field":"status","watch":"/status","test":{"value":"approved","action":` +
			newLoan + `,` + seeLoan + `}}`,
		`{"kind":"range","route":"POST /loans","field":"copies","max_from":{"route":"GET /shelves/*","value":"/in_stock"},"watch":"/copies",` +
			`"test":{"limit":{"url":"/shelves/7"},"action":` + fromShelf + `,` + seeLoan + `}}`,
	}, ","))
}

func TestTypedRulesWithTestsNeedNoModel(t *testing.T) {
	t.Parallel()
	cfg, site := newLibrary(t, true)
	cfg.Rules = libraryRules(t)
	s := scan(t, cfg)
	wantFindings(t, s, []string{
		"logic-concurrent-requests POST /loans/{id}/spend  ", "logic-concurrent-requests POST /loans/{id}/stamp  ",
		"logic-forbidden-field POST /loans json /status", "logic-out-of-range POST /loans json /copies",
		"logic-out-of-range POST /loans/{id}/post json /copies", "logic-own-record POST /loans/{id}/approve  ",
		"logic-repeated-step POST /loans/{id}/renew  ", "logic-total-limit POST /loans/{id}/refund json /amount",
	})
	wantClass(t, s, "business_logic", outcome.Tested)
	for _, rule := range s.Coverage().Rules {
		if isKept := rule.Rule.Kind == spec.RuleRoleOnly; (rule.Status == outcome.RuleKept) != isKept || rule.VouchedBy != outcome.Typed ||
			rule.Status == outcome.RuleUntested {
			t.Errorf("%s is %s: %s %s", rule.Statement, rule.Status, rule.Reason, rule.Effect)
		}
	}

	site.flawed.Store(false)
	retests, err := Replay(t.Context(), cfg, loopbackEnv(), asEarlier(s.Findings()), 1)
	if err != nil || len(retests) != len(s.Findings()) ||
		slices.ContainsFunc(retests, func(r outcome.Retest) bool { return r.Result != outcome.Fixed }) {
		t.Errorf("want every retest fixed: %+v, %v", retests, err)
	}
	sound := scan(t, cfg)
	wantFindings(t, sound, nil)
	for _, rule := range sound.Coverage().Rules {
		if rule.Status != outcome.RuleKept {
			t.Errorf("on the sound twin %s is %s: %s %s", rule.Statement, rule.Status, rule.Reason, rule.Effect)
		}
	}
}

func TestAModelsTestOfATypedRuleMakesAFinding(t *testing.T) {
	t.Parallel()
	cfg, _ := newLibrary(t, true)
	cfg.Rules = typedRules(t, `{"kind":"count","route":"POST /loans/*/renew","max":3},
		{"kind":"count","route":"POST /loans","max":2,"per":"user"}`)
	m := agenttest.Script{agent.BusinessLogic: {{
		`test_rule {"rule_id":"` + cfg.Rules[0].ID() + `","setup":[` + newLoan + `],"action":` + onLoan("renew", `{}`) + `,` + seeLoan +
			`,"watch":"/renewals"}`,
		// Stated anew, it is still the user's rule.
		`test_rule {"rule":{"kind":"count","max":2,"per":"user"},"action":` + newLoan + `,` + seeLoan + `,"watch":"/status"}`,
	}}}.Model()
	s := scanWith(t, cfg, m)
	wantFindings(t, s, []string{"logic-repeated-step POST /loans  ", "logic-repeated-step POST /loans/{id}/renew  "})
	wantUnconfirmed(t, s, nil)
	if !strings.Contains(everythingShown(t, m), cfg.Rules[0].ID()) {
		t.Error("the model was not shown the typed rule")
	}
}

func TestAHeldTestNamesAllTheWritesThatItNeeds(t *testing.T) {
	t.Parallel()
	cfg, site := newLibrary(t, true)
	cfg.Writes, cfg.Rules = spec.WritesCareful, libraryRules(t)[:1]
	s := scan(t, cfg)
	rule := s.Coverage().Rules[0]
	if want := []string{"POST /loans", "POST /loans/{id}/renew"}; rule.Status != outcome.RuleHeld || !slices.Equal(rule.AllowWrites, want) ||
		len(site.loans) > 0 {
		t.Fatalf("%d loans, and the rule is %+v", len(site.loans), rule)
	}
	wantWarning(t, s, "rules_need_writes", false, "POST /loans, POST /loans/{id}/renew")
	cfg.AllowWrites = rule.AllowWrites
	wantFindings(t, scan(t, cfg), []string{"logic-repeated-step POST /loans/{id}/renew  "})
}

func TestAgentsUseTheScansOwnRecordsUnderTheDefaultPolicy(t *testing.T) {
	t.Parallel()
	type note struct {
		ID    int    `json:"id"`
		Text  string `json:"text"`
		Stars int    `json:"stars"`
	}
	var mu sync.Mutex
	notes := map[int]*note{1: {ID: 1, Text: "Somebody's own"}}
	made := 1
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		id, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/notes/"))
		switch n := notes[id]; {
		case r.URL.Path == "/":
			writePage(w, "<p>Notes</p>")
		case r.URL.Path == "/notes" && r.Method == http.MethodPost:
			made++
			notes[made] = &note{ID: made}
			_ = json.NewDecoder(r.Body).Decode(notes[made])
			lab.Encode(w, http.StatusCreated, notes[made])
		case n == nil:
			http.NotFound(w, r)
		case r.Method == http.MethodDelete:
			delete(notes, id)
		case r.Method == http.MethodPatch:
			_ = json.NewDecoder(r.Body).Decode(n)
			fallthrough
		default:
			lab.Encode(w, http.StatusOK, n)
		}
	}))
	cfg.Writes = spec.WritesCareful
	rate := func(id string) string {
		return `test_rule {"rule":{"kind":"range","field":"stars","max":5,"text":"Five stars at most"},"watch":"/stars",` +
			`"setup":[{"method":"POST","url":"/notes","json":{"text":"Fine"},"save":{"id":"/id"}}],"observe":{"url":"/notes/` + id + `"},` +
			`"action":{"method":"PATCH","url":"/notes/` + id + `","json":{"text":"Good","stars":3}}}`
	}
	s := scanWith(t, cfg, agenttest.Script{agent.BusinessLogic: {{rate("1"), rate("{{id}}")}}}.Model())
	wantUnconfirmed(t, s, []string{"logic-out-of-range PATCH /notes/{id} json /stars"})
	mu.Lock()
	defer mu.Unlock()
	if len(notes) != 1 || *notes[1] != (note{ID: 1, Text: "Somebody's own"}) || made < 5 {
		t.Errorf("%d notes were made, and there remain %s", made-1, asJSON(t, notes))
	}
}
