package crawl

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
)

func TestTitlesFoldOnlyWhereSiblingsAnswerAlike(t *testing.T) {
	r := newRig(t, spec.WritesCareful, func(w http.ResponseWriter, r *http.Request) {
		switch folder, name, _ := strings.Cut(r.URL.Path[1:], "/"); {
		case r.URL.Path == "/":
			for i := range 26 {
				fmt.Fprintf(w, `<a href="/blog/about-%c">.</a><a href="/tools/tool-%c">.</a>`, 'a'+i, 'a'+i)
			}
		case folder == "blog":
			fmt.Fprintf(w, `<article class=post><h1>%s</h1>%s</article><form method=post action="/blog/%s/comments"><input name=text></form>`,
				name, strings.Repeat("<p><em>more</em></p>", int(name[6])%2), name[:7])
		case folder == "tools":
			fmt.Fprintf(w, `<h1>%s</h1><div class="%s"></div>`, name, name)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	var blog []string
	tools := 0
	for _, route := range r.crawl(t).Surface(nil) {
		if strings.HasPrefix(route.Route, "/tools/") {
			tools++
		} else if slices.Contains(route.Inputs, endpoint.Input{In: endpoint.Path, Name: "2"}) || strings.HasPrefix(route.Route, "/blog") {
			blog = append(blog, route.Method+" "+route.Route)
		}
	}
	if !slices.Equal(blog, []string{"GET /blog/{id}", "POST /blog/{id}/comments"}) || tools != 26 || len(r.sent("GET /blog/about-z")) > 0 {
		t.Errorf("%d tools, and %q", tools, blog)
	}
}

func TestTheStateIsBoundedInBytes(t *testing.T) {
	slow.Test(t)
	limits := LimitsFor(spec.Quick)
	limits.Bytes = 1 << 20
	state := crawl(t, limits, func(w http.ResponseWriter, r *http.Request) {
		for i := range 30 {
			if r.Method == http.MethodGet && len(r.URL.Path) < len("/xxxxx") {
				fmt.Fprintf(w, `<a href="%sx">.</a><form method=post action="%s/f%c"><input type=hidden name=a value="%s"></form>`,
					r.URL.Path, r.URL.Path+"z", 'A'+i%26, strings.Repeat("x", 50_000))
			}
		}
	}, slices.Clone)
	if saved, _ := json.Marshal(state); len(saved) > limits.Bytes*11/10 || !state.Notes.Capped || len(state.Routes) < 10 {
		t.Errorf("%d bytes for %d routes, capped %t", len(saved), len(state.Routes), state.Notes.Capped)
	}
}

func TestAStateOfTheFirstFormatResumes(t *testing.T) {
	const saved = `{"limits": {"Depth": 8, "Pages": 500, "Samples": 3, "Variants": 25, "AmbientRoutes": 40}, "depth": 0,
		"level": {"0": {"method": "GET", "url": "http://shop.invalid/", "route": "/", "start": true}}, "next": {}, "seen": {},
		"samples": {}, "variants": {}, "routes": {}, "start_key": "http://shop.invalid/ GET ", "admitted": 1, "notes": {}}`
	var state State
	if err := json.Unmarshal([]byte(saved), &state); err != nil || state.Limits != LimitsFor(spec.Quick) {
		t.Fatalf("limits %+v, error %v", state.Limits, err)
	}
	r := newRig(t, spec.WritesNone, pages(map[string]string{"/": `<a href=/a-b/c-d>.</a><img src=/i.png>`, "/a-b/c-d": "page"}))
	finished := r.finish(t, &state, slices.Clone)
	if wantTested(t, finished, "GET /", "GET /a-b/c-d"); !finished.Surface(nil)[0].Start {
		t.Error("the start was lost")
	}
}

func TestAbandoningListsWhatWasWaiting(t *testing.T) {
	r := newRig(t, spec.WritesNone, pages(map[string]string{"/": `<div id=root></div><script>fetch("/api/pets/" + id)</script>`}))
	r.Browser = &fakeBrowser{}
	state := NewState(LimitsFor(spec.Quick), r.Seeds(origin, nil))
	for _, id := range state.Pending() {
		page, err := r.Fetch(t.Context(), state.Level[id])
		if err != nil {
			t.Fatal(err)
		}
		state.Record(id, page)
	}
	state.Abandon("no time")
	routes := state.Surface(nil)
	if len(routes) != 2 || routes[1].Route != "/api/pets/{id}" || routes[1].NotTested != "no time" ||
		!slices.Equal(state.Notes.Shells, []string{"/"}) || len(state.Pending()) > 0 {
		t.Errorf("routes %+v, notes %+v", routes, state.Notes)
	}
}

func TestAShellUnderGuessedAddressesIsReadOnce(t *testing.T) {
	r := newRig(t, spec.WritesNone, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/app.js" {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `paths = ["/orders/new", "/users/new", "/staff/"]`)
		} else {
			fmt.Fprint(w, `<div id=root></div><script src=app.js></script>`)
		}
	})
	wantTested(t, r.crawl(t), "GET /")
	if len(r.sent("GET /orders/app.js")) > 0 || len(r.sent("GET /staff/app.js")) != 1 {
		t.Errorf("sent %q", r.log)
	}
}

func TestGuessesDoNotUseUpThePagesOfOperations(t *testing.T) {
	limits := LimitsFor(spec.Quick)
	limits.Pages = 5
	wantTested(t, crawl(t, limits, pages(map[string]string{
		"/": `<script>paths = ["/aa", "/bb", "/cc", "/dd"]; fetch("/pets/" + id)</script>`, "/pets/1": "page",
	}), slices.Clone), "GET /", "GET /pets/1")
}
