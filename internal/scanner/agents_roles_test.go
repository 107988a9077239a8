package scanner

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/platform/model"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
	"assay/internal/scanner/browser/browsertest"
)

// trackingSite shows a parcel's page, which has a flaw, only for the right number.
func trackingSite(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Powered-By", "Express")
	switch r.URL.Path {
	case "/":
		writePage(w, `<form action="/track"><input name="parcel_number"><button>Track</button></form>`)
	case "/track":
		if r.FormValue("parcel_number") == "PX-1042" {
			writePage(w, `<a href="/label?line=one">Label</a>`)
		} else {
			writePage(w, "<p>No parcel "+html.EscapeString(r.FormValue("parcel_number"))+"</p>")
		}
	case "/label":
		writePage(w, "<p>"+r.FormValue("line")+"</p>")
	default:
		http.NotFound(w, r)
	}
}

func TestWhatLiesBehindAFormIsReachedByTestDataOrByTheExplorer(t *testing.T) {
	t.Parallel()
	cfg := config(serve(t, trackingSite))
	if found(scan(t, cfg), "reflected-xss") {
		t.Fatal("the crawl got past the form by itself")
	}
	if !found(scanWith(t, cfg, agenttest.Script{agent.Explorer: {{`send {"url":"/track?parcel_number=PX-1042"}`}}}.Model()), "reflected-xss") {
		t.Error("what the explorer reached was not tested")
	}
	cfg.Instructions = "Use parcel number PX-1042. Use invoice id 77. Focus on /nowhere."
	s := scan(t, cfg)
	var listed []string
	for _, part := range s.Coverage().NotApplied {
		listed = append(listed, part.Text)
	}
	if !found(s, "reflected-xss") || !slices.Equal(listed, []string{"/nowhere", "invoice id: 77"}) {
		t.Errorf("findings %v; not applied: %q", identities(s.Findings()), listed)
	}
}

func TestTheFocusIsVisitedAndTestedFirst(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var probed []string
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.FormValue("q"), "assay") {
			mu.Lock()
			probed = append(probed, r.URL.Path)
			mu.Unlock()
		}
		switch {
		case r.URL.Path == "/":
			for _, name := range strings.Split("abcdefghijklmnopqrstuvwxy", "") {
				writePage(w, `<a href="/page-`+name+`?q=one">page</a>`)
			}
		case r.URL.Path == "/zone":
			writePage(w, `<a href="/zone/find?q=one">unlinked</a>`)
		case !r.URL.Query().Has("q"):
			http.NotFound(w, r)
		}
	}))
	cfg.Instructions = "Focus on /zone."
	s := open(t, cfg, nil)
	if err := runPhases(t, s, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	mu.Lock()
	probed = nil
	mu.Unlock()
	// Workers would race, so the units run one by one, in the order in which they are handed out.
	for _, unit := range s.discovery.Pending() {
		if _, err := unit.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
		mu.Lock()
		order := slices.Clone(probed)
		mu.Unlock()
		if first := slices.Index(order, "/zone/find"); first >= 0 {
			if slices.ContainsFunc(order[:first], func(path string) bool { return !strings.HasPrefix(path, "/zone") }) {
				t.Errorf("probed in the order %v", order)
			}
			return
		}
	}
	t.Error("the focus was not probed")
}

func TestLeadsAreTakenUpAndAdviceIsMarked(t *testing.T) {
	t.Parallel()
	m := agenttest.Script{
		agent.BusinessLogic: {{`send {"url":"/label?line=one"}`,
			`note_lead {"method":"GET","url":"/label","input":"line","reason":"It echoes."}`}},
		agent.Adviser: {
			{`advise {"check":"csp","impact":"Scripts run.","remediation":"See views/app.js:12."}`,
				`advise {"check":"clickjacking","impact":"Framing.","remediation":"Use helmet.frameguard."}`},
		},
		agent.Leads: {{`propose_check {"check":"reflected-xss","input":"line","request":{"url":"/label?line=one"}}`}},
	}.Model()
	s := scanWith(t, config(serve(t, trackingSite)), m)
	if !found(s, "reflected-xss") || !found(s, "clickjacking") || !found(s, "csp") {
		t.Fatalf("findings %v", identities(s.Findings()))
	}
	for _, f := range s.Findings() {
		want := outcome.ModelAdvice{WrittenBy: "test/scripted", Impact: "Framing.", Remediation: "Use helmet.frameguard."}
		if (f.ModelAdvice != nil) != (f.Check == "clickjacking") || (f.ModelAdvice != nil && *f.ModelAdvice != want) ||
			strings.Contains(f.Remediation.Summary, "helmet") {
			t.Errorf("%s has the model's advice %+v", f.Check, f.ModelAdvice)
		}
	}
}

func TestAConversationIsKeptWithinTheWindow(t *testing.T) {
	t.Parallel()
	const window, turns = 30_000, 10
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			w.WriteHeader(http.StatusNotFound)
		}
		writePage(w, strings.Repeat("<p>Some words.</p>", 1000))
	}))
	cfg.Limits.MaxModelTokens = 1_000_000
	answered := 0
	s := scanWith(t, cfg, &agenttest.Model{Answer: func(_ context.Context, request model.Request) (model.Reply, error) {
		for i, message := range request.Messages[1:] {
			if len(message.Results) != len(request.Messages[i].Calls) {
				t.Errorf("message %d does not answer the one before", i+1)
			}
		}
		switch {
		case agenttest.RoleOf(request) != agent.Explorer || answered == turns:
			return agenttest.Done(), nil
		case len(asJSON(t, request.Messages)) > window:
			return model.Reply{}, &model.Error{Fault: model.TooLong}
		}
		answered++
		return agenttest.Calling(answered, fmt.Sprintf(`send {"url":"/missing/%d"}`, answered)), nil
	}})
	wantAgents(t, s, outcome.AgentsFinished, "")
	if answered != turns || !strings.Contains(asJSON(t, s.Transcript()), "to fit the context window") {
		t.Errorf("%d turns", answered)
	}
}

func TestAnAgentCanUseTheBrowser(t *testing.T) {
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			writePage(w, "<p>Home</p>")
		case "/app":
			writePage(w, `<body><script>fetch("/api/"+"stock").then(r => r.text()).then(text => document.body.append(location.hash + " has " + `+
				`text))</script>`)
		case "/api/stock":
			writePage(w, "12 tins")
		default:
			http.NotFound(w, r)
		}
	}))
	env := withModel(
		agenttest.Script{agent.BusinessLogic: {{`browse {"url":"/app#/shelf"}`, `browse {"url":"http://other.example/"}`}}}.Model())
	env.Browser = browsertest.Chromium(t)
	got := results(finish(t, resumeIn(t, cfg, env, nil)), "browse")
	if len(got) != 2 || !strings.Contains(got[0], "#/shelf has 12 tins") || !strings.Contains(got[0], "/api/stock -> 200") ||
		!strings.HasPrefix(got[1], "not sent") {
		t.Errorf("the browser gave %q", got)
	}
}
