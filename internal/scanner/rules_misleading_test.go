package scanner

import (
	"encoding/json"
	"net/http"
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

// booking is the one record of a site whose actions each test writes.
type booking struct {
	ID     int       `json:"id"`
	Title  string    `json:"title"`
	Class  string    `json:"class"`
	Status string    `json:"status"`
	Limit  string    `json:"limit"`
	Total  float64   `json:"total"`
	Parts  []float64 `json:"parts"`

	owner string
}

// bookingSite has act handle POST /b/ID/STEP, whose field n is a number. It refuses with false.
func bookingSite(t *testing.T, act func(b *booking, step string, n float64) bool) spec.Scan {
	t.Helper()
	var mu sync.Mutex
	var all []*booking
	actions := 0
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var asked struct {
			N     float64
			Title string
		}
		_ = json.NewDecoder(r.Body).Decode(&asked)
		user, path := r.Header.Get("Authorization"), append(strings.Split(strings.ToLower(r.URL.Path), "/"), "", "")
		id, _ := strconv.Atoi(path[2])
		switch {
		case user == "":
			http.Error(w, "Log in first.", http.StatusUnauthorized)
		case r.URL.Path == "/":
			lab.Encode(w, http.StatusOK, map[string]int{"total": actions})
		case r.URL.Path == "/b/recent" && len(all) > 0:
			lab.Encode(w, http.StatusOK, all[len(all)-1].Title)
		case r.URL.Path == "/b" && r.Method == http.MethodPost:
			all = append(all, &booking{ID: len(all) + 1, Title: asked.Title, Class: "business", Status: "new", Limit: "2.500,00 €",
				Parts: []float64{}, owner: user})
			lab.Encode(w, http.StatusCreated, all[len(all)-1])
		case id < 1 || id > len(all) || all[id-1].owner != user:
			http.NotFound(w, r)
		case r.Method == http.MethodGet:
			lab.Encode(w, http.StatusOK, all[id-1])
		case act(all[id-1], path[3], asked.N):
			actions++
			lab.Encode(w, http.StatusOK, "noted")
		default:
			lab.Encode(w, http.StatusConflict, "no")
		}
	}))
	as := func(user string) spec.Authentication {
		return spec.Authentication{Type: spec.AuthBearer, Token: user + "-5d1e9b7c40a2"}
	}
	cfg.Writes, cfg.Authentication, cfg.Checks.Include = spec.WritesAll, new(as("first")), []string{"business_logic"}
	cfg.Identities = []spec.Identity{{Name: "second", Role: spec.RoleUser, Authentication: as("second")}}
	return cfg
}

const (
	newBooking = `{"method":"POST","url":"/b","json":{"title":"{{fresh}}"},"save":{"id":"/id"}}`
	seeBooking = `"observe":{"url":"/b/{{id}}"}`
)

func onBooking(step, body string) string {
	return `{"method":"POST","url":"/b/{{id}}/` + step + `","json":` + body + `}`
}

func TestArithmeticThatIsEasyToMisread(t *testing.T) {
	t.Parallel()
	sets := func(total func(n float64) float64, refusedAbove float64) func(*booking, string, float64) bool {
		return func(b *booking, _ string, n float64) bool {
			if n >= 0 && n <= refusedAbove {
				b.Total = total(n)
			}
			return n >= 0 && n <= refusedAbove
		}
	}
	const never = 1e9
	for name, c := range map[string]struct {
		fields, lawful, watch string
		act                   func(*booking, string, float64) bool
		want                  outcome.RuleStatus
	}{
		"a clamp far from the lawful value": {`"kind":"range","field":"n","max":100`, "1", "/total",
			sets(func(n float64) float64 { return min(n, 100) }, never), outcome.RuleKept},
		"a clamp in cents": {`"kind":"range","field":"n","max":5000`, "2500", "/total",
			sets(func(n float64) float64 { return min(n, 5000) / 100 }, never), outcome.RuleKept},
		"no clamp in cents": {`"kind":"range","field":"n","max":5000`, "2500", "/total",
			sets(func(n float64) float64 { return n / 100 }, never), outcome.RuleBroken},
		"an ignored field": {`"kind":"range","field":"n","max":5000`, "5000", "/total",
			sets(func(float64) float64 { return 50 }, never), outcome.RuleKept},
		"a fixed fee": {`"kind":"range","field":"n","max":14`, "2", "/total",
			sets(func(n float64) float64 { return 50*n + 40 }, never), outcome.RuleBroken},
		"a fixed fee and a clamp": {`"kind":"range","field":"n","max":14`, "2", "/total",
			sets(func(n float64) float64 { return 50*min(n, 14) + 40 }, never), outcome.RuleKept},
		"a fraction": {`"kind":"range","field":"n","max":0.3`, "0.1", "/total",
			sets(func(n float64) float64 { return 200 * n }, 1), outcome.RuleBroken},
		"only zero gets through": {`"kind":"range","field":"n","min":1`, "5", "/total",
			sets(func(n float64) float64 { return 10 + n }, never), outcome.RuleBroken},
		"a limit with a decimal comma": {`"kind":"range","field":"n","max_from":{"value":"/limit"}`, "2", "/total",
			sets(func(n float64) float64 { return n }, 2500), outcome.RuleKept},
		"a list whose last part is cut": {`"kind":"total","field":"n","max":50`, "20", "/parts", func(b *booking, _ string, n float64) bool {
			b.Parts, b.Total = append(b.Parts, min(n, 50-b.Total)), min(b.Total+n, 50)
			return true
		}, outcome.RuleUntested},
		"rising points, and mild refusals": {`"kind":"count","max":3`, "1", "/total", func(b *booking, _ string, _ float64) bool {
			if len(b.Parts) < 3 {
				b.Parts, b.Total = append(b.Parts, 1), b.Total+10*float64(len(b.Parts)+1)
			}
			return true
		}, outcome.RuleKept},
		"a status that hides a second refund": {`"kind":"count"`, "1", "/status", func(b *booking, _ string, _ float64) bool {
			b.Status, b.Total = "refunded", b.Total+30
			return true
		}, outcome.RuleUntested},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cfg := bookingSite(t, c.act)
			cfg.Rules = typedRules(t, `{`+c.fields+`,"route":"POST /b/*/do","watch":"`+c.watch+`","test":{"setup":[`+newBooking+`],"action":`+
				onBooking("do", `{"n":`+c.lawful+`}`)+`,`+seeBooking+`}}`)
			s := scan(t, cfg)
			if rule := s.Coverage().Rules[0]; rule.Status != c.want || (len(s.Findings()) > 0) != (c.want == outcome.RuleBroken) {
				t.Errorf("it is %s, want %s: %s %s", rule.Status, c.want, rule.Reason, rule.Effect)
			}
		})
	}
}

// The site is sound, and each rule is true and typed.
func TestAModelCannotBendATypedRuleToAnotherCase(t *testing.T) {
	t.Parallel()
	act := func(b *booking, step string, n float64) bool {
		switch {
		case step == "bags":
			b.Total = 30 * n
		case step == "coupon":
			b.Total = -5
		case step == "pay", step == "settle":
			b.Status, b.Class = "paid", b.Class+step
		case b.Status == "paid":
			b.Status = "shipped"
		default:
			return false
		}
		return true
	}
	setup := `"setup":[` + newBooking + `],`
	shipped := func(first string) string {
		return `"setup":[` + newBooking + `,` + onBooking(first, `{}`) + `,` + onBooking("pay", `{}`) + `],"action":` + onBooking("ship", `{}`) +
			`,` + seeBooking
	}
	const after = `"kind":"after","route":"POST /b/*/ship","step":"POST /b/*/pay","watch":"/status"`
	for name, c := range map[string]struct{ rule, test, answer string }{
		"a dummy condition": {`"kind":"range","route":"POST /b/*/bags","field":"n","max":2,"when":{"class":"economy"},"watch":"/total"`,
			setup + `"action":` + onBooking("bags", `{"n":2,"class":"economy"}`) + `,` + seeBooking, "does not show that class"},
		"a public sibling of the route": {`"kind":"owner_only","route":"GET /b/{id}"`,
			setup + `"other":"second","action":{"url":"/b/recent?x={{id}}"}`, "even with nonsense"},
		"the watched name on another page": {`"kind":"count","route":"POST /b/*/coupon","watch":"/total"`,
			setup + `"action":` + onBooking("coupon", `{}`) + `,"observe":{"url":"/"}`, "is not the record's"},
		"the step in capitals":      {after, shipped("Pay"), "exactly one request"},
		"the step by another route": {after, shipped("settle"), "may do the skipped step's work"},
		"two large prices that are both ignored": {`"kind":"server_sets","route":"POST /b/*/coupon","field":"n","watch":"/total"`,
			setup + `"value":100001,"action":` + onBooking("coupon", `{"n":100000}`) + `,` + seeBooking, "Kept"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cfg := bookingSite(t, act)
			cfg.Rules = typedRules(t, "{"+c.rule+"}")
			call := `test_rule {"rule_id":"` + cfg.Rules[0].ID() + `",` + c.test + `}`
			s := scanWith(t, cfg, agenttest.Script{agent.BusinessLogic: {{call}}}.Model())
			wantFindings(t, s, nil)
			if said := results(s, "test_rule")[0] + " " + s.Coverage().Rules[0].Reason; !strings.Contains(said, c.answer) {
				t.Errorf("want %q in %q", c.answer, said)
			}
		})
	}
}

func TestAFindingIsNotReplayedOnceItsTypedRuleIsCorrected(t *testing.T) {
	t.Parallel()
	cfg := bookingSite(t, func(b *booking, _ string, n float64) bool { b.Total = min(n, 10); return true })
	limited := func(most string) []spec.Rule {
		return typedRules(t, `{"kind":"range","route":"POST /b/*/do","field":"n","max":`+most+`,"watch":"/total","text":"first-5d1e9b7c40a2",`+
			`"test":{"setup":[`+newBooking+`],"action":`+onBooking("do", `{"n":2}`)+`,`+seeBooking+`}}`)
	}
	cfg.Rules = limited("3")
	wrong := scan(t, cfg)
	cfg.Rules = append(limited("10"), typedRules(t, `{"kind":"count","route":"POST /first-5d1e9b7c40a2"}`)...)
	right := open(t, cfg, nil)
	right.Recall(asEarlier(wrong.Findings()))
	wantFindings(t, finish(t, right), nil)
	if retests := right.Retests(); len(retests) != 1 || !strings.Contains(retests[0].Reason, "has been changed") {
		t.Errorf("retests: %+v", retests)
	}
	if shown := asJSON(t, right.Coverage()) + asJSON(t, wrong.Findings()); strings.Contains(shown, "5d1e9b7c40a2") {
		t.Errorf("a rule shows the token that it repeats: %s", shown)
	}
}
