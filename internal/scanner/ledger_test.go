package scanner

import (
	"html"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// resultOf gives what became of the first input with this name, for one class.
func resultOf(t *testing.T, s *Scan, name, class string) outcome.InputResult {
	t.Helper()
	for _, row := range s.Inputs() {
		for _, result := range row.Results {
			if row.Input.Name == name && slices.Contains(result.Classes, class) {
				return result
			}
		}
	}
	t.Fatalf("no %s of %s in %+v", class, name, s.Inputs())
	return outcome.InputResult{}
}

func commentForm(value, note string) string {
	return `<h1>Guest book</h1>` + note + `<form method=post action=/comments><textarea name=comment>` + html.EscapeString(value) +
		`</textarea><button>Add comment</button></form>`
}

// withForm is a sound site with a search that works, and a form that submit answers.
func withForm(submit http.HandlerFunc) http.HandlerFunc {
	home := showing(commentForm("", "") + `<a href="/search?q=tulip">Find</a>`)
	return except("/", home, except("/comments", submit, shop{mended: true}.serve))
}

func TestAFormIsTestedOnlyIfItIsAccepted(t *testing.T) {
	slow.Test(t)
	again := func(refill bool, note string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			value := ""
			if refill {
				value = r.FormValue("comment")
			}
			writePage(w, commentForm(value, strings.ReplaceAll(note, "VALUE", html.EscapeString(r.FormValue("comment")))))
		}
	}
	noDuplicates := func() http.HandlerFunc {
		var seen sync.Map
		return func(w http.ResponseWriter, r *http.Request) {
			if _, known := seen.LoadOrStore(r.Host+r.FormValue("comment"), true); known {
				w.WriteHeader(http.StatusConflict)
				return
			}
			http.Redirect(w, r, "/", http.StatusSeeOther)
		}
	}
	inJSON := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"errors": {"comment": "liian lyhyt"}}`)
	}
	for name, c := range map[string]struct {
		submit   http.HandlerFunc
		want     outcome.InputStatus
		complete bool
	}{
		"shown in the list":         {again(false, "<li>VALUE</li>"), outcome.InputTested, true},
		"redirected":                {http.RedirectHandler("/", http.StatusSeeOther).ServeHTTP, outcome.InputTested, true},
		"no duplicates":             {noDuplicates(), outcome.InputTested, true},
		"thanked, and still filled": {again(true, `<p class="note success">Kiitos</p>`), outcome.InputTested, true},
		"an error that quotes it":   {again(false, `<p class="error">VALUE ei kelpaa</p>`), outcome.InputRefused, false},
		"led to an error":           {http.RedirectHandler("/?error=1", http.StatusSeeOther).ServeHTTP, outcome.InputRefused, false},
		"422":                       {answering(422), outcome.InputRefused, false},
		"403":                       {answering(403), outcome.InputRefused, false},
		"500":                       {answering(500), outcome.InputRefused, false},
		"an error in JSON":          {inJSON, outcome.InputRefused, false},
		"marked as an error":        {again(false, `<p class="form-error">Väärä koodi</p>`), outcome.InputRefused, false},
		"filled in again":           {again(true, "<p>Väärä koodi</p>"), outcome.InputRefused, false},
		"only shown once more":      {again(false, "<p>Väärä koodi</p>"), outcome.InputRefused, true},
	} {
		for _, writes := range []spec.Writes{spec.WritesCareful, spec.WritesAll} {
			t.Run(name+", "+string(writes), func(t *testing.T) {
				t.Parallel()
				cfg := config(serve(t, withForm(c.submit)))
				cfg.Writes = writes
				s := scan(t, cfg)
				if got := resultOf(t, s, "comment", "reflected_xss"); got.Status != c.want || isComplete(s) != c.complete {
					t.Errorf("%+v, with warnings %+v", got, s.Coverage().Warnings)
				}
				if c.want == outcome.InputRefused {
					wantClass(t, s, "sql_injection", outcome.Partial)
				}
			})
		}
	}
}

func TestARouteThatStopsAcceptingIsNotTested(t *testing.T) {
	slow.Test(t)
	notice := func(w http.ResponseWriter, _ *http.Request) { shopPage(w, "<h1>Suljettu</h1>") }
	const fromTheStart, afterTheCrawl, duringItsProbes = "from the start", "after the crawl", "during its probes"
	for _, c := range []struct {
		name, when string
		later      http.HandlerFunc
	}{
		{"429", fromTheStart, answering(429)}, {"429", afterTheCrawl, answering(429)}, {"404", afterTheCrawl, http.NotFound},
		{"a notice", afterTheCrawl, notice}, {"a notice", duringItsProbes, notice}, {"a lock", duringItsProbes, answering(423)},
	} {
		t.Run(c.name+" "+c.when, func(t *testing.T) {
			t.Parallel()
			var stopped atomic.Bool
			find := func(w http.ResponseWriter, r *http.Request) {
				if strings.Contains(r.FormValue("term"), "'") || c.when == fromTheStart {
					stopped.Store(true)
				}
				if stopped.Load() {
					c.later(w, r)
					return
				}
				shopPage(w, "<h1>Plants</h1><li>These match "+html.EscapeString(r.FormValue("term")))
			}
			cfg := config(serve(t, except("/", showing(`<a href="/find?term=a">Find</a><a href="/search?q=b">Search</a>`),
				except("/find", find, shop{mended: true}.serve))))
			// Every try of a route that answers 429 waits.
			cfg.Limits.MaxDurationSeconds = 8
			s := open(t, cfg, nil)
			if err := runPhases(t, s, spec.Reconnaissance); err != nil {
				t.Fatal(err)
			}
			stopped.Store(c.when != duringItsProbes)
			if got := resultOf(t, finish(t, s), "term", "reflected_xss"); got.Status == outcome.InputTested || got.Reason == "" || isComplete(s) {
				t.Errorf("%+v, with warnings %+v", got, s.Coverage().Warnings)
			}
		})
	}
}

func TestAScanWithNoInputDoesNotPass(t *testing.T) {
	placeholder := showing("<h1>Tervetuloa</h1><p>Tämä sivu on tulossa.</p>")
	described := config(serve(t, placeholder))
	described.APIDescription = &spec.APIDescription{Content: []byte(`{"openapi": "3.0.0", "paths": {"/pets": {"get": {"parameters":
		[{"name": "kind", "in": "query", "required": true, "schema": {"type": "string"}}]}}}}`)}
	held := config(serve(t, except("/", showing(commentForm("", "")), http.NotFound)))
	held.Writes = spec.WritesNone
	for remedy, cfg := range map[string]spec.Scan{
		"--allow-incomplete": config(serve(t, except("/", placeholder, http.NotFound))), "deployed": described, "allow_writes": held,
		"the application itself": config(serve(t, except("/", showing(`<h1>Tulossa</h1><a href="/?lang=en">English</a>`), http.NotFound))),
	} {
		s := scan(t, cfg)
		wantWarning(t, s, "no_inputs", true, remedy)
		if widen := s.Coverage().Widen; len(widen) != outcome.MaxSuggestions || !strings.Contains(widen[0].Action, remedy) {
			t.Errorf("suggestions: %+v", widen)
		}
	}
}

func TestACookieThatIsReadCountsAsAnInput(t *testing.T) {
	slow.Test(t)
	site := func(reads bool) spec.Scan {
		return config(serve(t, except("/", func(w http.ResponseWriter, r *http.Request) {
			theme := "light"
			if cookie, err := r.Cookie("theme"); err != nil {
				http.SetCookie(w, &http.Cookie{Name: "theme", Value: theme})
			} else if reads {
				theme = cookie.Value
			}
			writePage(w, "<h1>Tervetuloa</h1><p>"+html.EscapeString(theme))
		}, http.NotFound)))
	}
	if s := scan(t, site(true)); resultOf(t, s, "theme", "reflected_xss").Status != outcome.InputTested || !isComplete(s) {
		t.Errorf("%+v, with warnings %+v", s.Inputs(), s.Coverage().Warnings)
	}
	// A load balancer sets one on a placeholder too.
	s := scan(t, site(false))
	wantWarning(t, s, "no_inputs", true, "--allow-incomplete")
	if !slices.ContainsFunc(s.Coverage().Warnings, func(w outcome.Warning) bool { return strings.Contains(w.Message, "Cookies were") }) {
		t.Errorf("warnings: %+v", s.Coverage().Warnings)
	}
}

func TestADeadLinkIsListedAndLeavesTheScanComplete(t *testing.T) {
	s := scan(t,
		config(serve(t, except("/", showing(`<a href="/old?page=1">Old</a><a href="/search?q=b">Search</a>`), shop{mended: true}.serve))))
	wantComplete(t, s)
	if got := resultOf(t, s, "page", "sql_injection"); got.Status != outcome.InputRefused || !strings.Contains(got.Reason, "404") {
		t.Errorf("%+v", got)
	}
}

func TestWhatIsNeverTestedIsListedAndLeavesTheScanComplete(t *testing.T) {
	cfg := config(serve(t, except("/graphql", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"data": {"pet": null}}`)
	}, shop{mended: true}.serve)))
	cfg.APIDescription = &spec.APIDescription{Content: []byte(
		`"type Query { pet(name: String!): String } type Subscription { born: String }"`)}
	s := scan(t, cfg)
	wantComplete(t, s)
	if never := s.Coverage().NeverTested; never[len(never)-1].What != "subscription born" {
		t.Errorf("%+v", never)
	}
}

func TestTheCoverageAddsUpToTheLedger(t *testing.T) {
	slow.Test(t)
	s := scan(t, asMember(startPractice(t, bookshop.Options{Sound: true})))
	wantComplete(t, s)
	var all outcome.InputCounts
	byClass, inputs := map[string]*outcome.InputCounts{}, 0
	for _, row := range s.Inputs() {
		all.Add(row.Status)
		for _, result := range row.Results {
			for _, class := range result.Classes {
				if byClass[class] == nil {
					byClass[class] = &outcome.InputCounts{}
				}
				byClass[class].Add(result.Status)
			}
			if (result.Reason == "") != (result.Status == outcome.InputTested) {
				t.Errorf("%s %s: %+v", row.Path, row.Input.Name, result)
			}
		}
	}
	for _, endpoint := range s.Endpoints() {
		inputs += len(endpoint.Inputs)
	}
	if coverage := s.Coverage(); *coverage.Inputs != all || all.Total != inputs || all.Tested == 0 || all.Held == 0 {
		t.Errorf("the coverage has %+v, the ledger %+v, and the endpoints %d inputs", coverage.Inputs, all, inputs)
	}
	for _, class := range s.Coverage().Classes {
		counts := byClass[class.Name]
		if counts != nil && class.Status != outcome.Skipped &&
			(class.Inputs != *counts || class.Status == outcome.Tested && counts.Tested < counts.Total) {
			t.Errorf("%+v, and in the ledger %+v", class, counts)
		}
	}
}

func TestContentThatChangesIsNoOutage(t *testing.T) {
	slow.Test(t)
	var mu sync.Mutex
	entries, tips := []string{"Lovely ferns", "Quick delivery", "Would order again"}, 0
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		switch r.URL.Path {
		case "/":
			writePage(w,
				commentForm("", `<a href="/tip?from=home">Tip</a><a href="/?page=1">1</a><li>`+strings.Join(entries[len(entries)-3:], "<li>")))
		case "/comments":
			entries = append(entries, html.EscapeString(r.FormValue("comment")))
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case "/tip":
			tips++
			writePage(w, "<h1>Tip</h1><p>"+[]string{"Water ferns daily", "Keep palms warm", "Prune roses early"}[tips/7%3])
		default:
			http.NotFound(w, r)
		}
	})))
	if wantComplete(t, s); s.target.Gate.Outages() > 0 {
		t.Errorf("warnings: %v", s.Coverage().Warnings)
	}
}
