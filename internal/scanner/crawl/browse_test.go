package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanner/gate/session"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/formtoken"
)

const shell = `<div id=root></div><script src=/app.js></script>`

// fakeBrowser gives the result for a job's address, and one control that is new for each job.
type fakeBrowser struct {
	results map[string]browser.Result
	err     error
	opened  []string
	skipped []int
}

func (b *fakeBrowser) Run(_ context.Context, _ *gate.Gate, job browser.Job) (browser.Result, error) {
	address := job.Actions[0].Open.URL
	b.opened, b.skipped = append(b.opened, strings.TrimPrefix(address, origin)), append(b.skipped, len(job.Actions[1].Explore.Skip))
	result := b.results[strings.TrimPrefix(address, origin)]
	result.Pages, result.Controls = append(result.Pages, browser.Page{URL: address}), []uint64{hash(address)}
	return result, b.err
}

func (*fakeBrowser) Close() {}

func browsed(t *testing.T, b *fakeBrowser, site http.HandlerFunc) *State {
	t.Helper()
	r := newRig(t, spec.WritesCareful, site)
	r.Browser = b
	return r.crawl(t)
}

func TestOnlyPagesThatNeedItAreBrowsedAndAlikeOnesOnce(t *testing.T) {
	const interactive = `<button onclick="show(%d)">.</button>`
	b := &fakeBrowser{}
	browsed(t, b, pages(map[string]string{
		"/":      `<a href=/plain>.</a><a href=/one>.</a><a href=/two>.</a><a href=/widget>.</a>`,
		"/plain": `<a href=/>.</a><script src=/still.js></script>`, "/still.js": "text/javascript\x00var year = 2020",
		"/one": fmt.Sprintf(interactive, 1), "/two": fmt.Sprintf(interactive, 2),
		"/widget": `<a href=/>.</a><script type=module src=/entry.js></script>`, "/entry.js": "text/javascript\x00import './part.js'",
		"/part.js": "text/javascript\x00box.addEventListener('click', () => { box.innerHTML = render(); fetch(box.dataset.address) })",
	}))
	if !slices.Equal(b.opened, []string{"/one", "/widget"}) || !slices.Equal(b.skipped, []int{0, 1}) {
		t.Errorf("opened %q, skipping %v", b.opened, b.skipped)
	}
}

func TestAPageIsBrowsedIfItsScriptListensForAUser(t *testing.T) {
	for script, want := range map[string]int{
		`row.addEventListener("dblclick", act)`: 1, `row.onkeyup = act`: 1, `$(document).on("change.app", ".row", act)`: 1,
		`addEventListener("load", act)`: 0,
	} {
		b := &fakeBrowser{}
		if browsed(t, b, pages(map[string]string{"/": `<a href=/>.</a><script>` + script + `</script>`})); len(b.opened) != want {
			t.Errorf("%s had %d jobs", script, len(b.opened))
		}
	}
}

func TestDeclaredRoutesAreOpenedWhereTheRouterKeepsThem(t *testing.T) {
	const routes = `createRouter({routes: [{path: "/orders", component: A}, {path: "/orders/:id", component: B}, {path: "/logout", ` +
		`component: C}]})`
	for seen, want := range map[string][]string{
		"/#/orders/7": {"/", "/#/orders", "/#/orders/1"},
		"/#!/orders":  {"/", "/#!/orders", "/#!/orders/1"},
		"/orders":     {"/", "/orders", "/orders/1"},
	} {
		b := &fakeBrowser{results: map[string]browser.Result{"/": {Routes: []string{origin + seen}}}}
		state := browsed(t, b, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/app.js" {
				w.Header().Set("Content-Type", "text/javascript")
				fmt.Fprint(w, routes)
			} else {
				fmt.Fprint(w, shell)
			}
		})
		if wantTested(t, state, "GET /"); !slices.Equal(b.opened, want) || state.Notes.Shells != nil {
			t.Errorf("after %s opened %q; shells %q", seen, b.opened, state.Notes.Shells)
		}
	}
}

func TestShellsThatNoBrowserRanAreNoted(t *testing.T) {
	site := pages(map[string]string{"/": shell})
	if notes := browsed(t, &fakeBrowser{err: browser.ErrUnavailable}, site).Notes; !slices.Equal(notes.Shells, []string{"/"}) ||
		len(notes.BrowserTrouble) != 1 {
		t.Errorf("without a browser: %+v", notes)
	}
	var routes []string
	for i := range 26 {
		routes = append(routes, fmt.Sprintf("%s/#/%c", origin, 'a'+i))
	}
	b := &fakeBrowser{results: map[string]browser.Result{"/": {Routes: routes}}}
	if notes := browsed(t, b, site).Notes; len(b.opened) != 25 || !notes.BrowserCapped ||
		!slices.Equal(notes.Shells, []string{"/#/y", "/#/z"}) {
		t.Errorf("%d jobs: %+v", len(b.opened), notes)
	}
}

func TestWhatTheBrowserSawBecomesTemplatesWithoutCredentials(t *testing.T) {
	const csrf, stored, jwt = "csrf-value-1234", "stored-value-5678", "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.c2ln"
	call := func(method, address, body string, header http.Header) browser.Request {
		return browser.Request{Purpose: browser.Call, Method: method, URL: origin + address, Body: body, Header: header}
	}
	b := &fakeBrowser{results: map[string]browser.Result{"/": {
		Pages: []browser.Page{{URL: origin + "/",
			HTML: `<meta name=csrf-token content=` + csrf + `><a href=/rendered>.</a><form><input name=q></form>`}},
		Requests: []browser.Request{
			call("POST", "/api/notes", `{"text":"hi","who":"`+jwt+`","k":"`+stored+`"}`, http.Header{
				"Content-Type": {"application/json"}, "Authorization": {"Bearer " + stored}, "Cookie": {"a=" + stored}, "X-Api-Key": {stored},
				"X-Csrf-Token": {csrf}, "X-Tenant": {"north"}, "Referer": {origin},
			}),
			call("GET", "/api/feed?access_token=unknown-to-the-scan", "", nil), call("GET", "/socket.io/?EIO=4&transport=polling", "", nil),
			call("DELETE", "/api/notes/3", "", nil),
		},
		Sockets:   []browser.Socket{{URL: "ws://shop.invalid/live?t=" + stored}, {URL: "ws://other.invalid/live"}},
		Listeners: []browser.Listener{{Page: origin + "/?a=b", Source: "e => run(e.data)"}},
		Storage:   []session.Stored{{Origin: origin, Key: "token", Value: stored}},
		Libraries: map[string]string{"jquery": "3.5.1<b>", "<script>": "1"},
	}}}
	state := browsed(t, b,
		pages(map[string]string{"/": shell, "/rendered": "page", "/api/notes": "ok", "/api/feed": "ok", "/socket.io/": "0"}))
	wantTested(t, state, "GET /", "GET /rendered", "GET /api/feed?access_token=assay123456",
		`POST /api/notes {"text":"hi","who":"assay123456","k":"assay123456"}`)
	saved, _ := json.Marshal(state)
	for _, secret := range []string{csrf, stored, jwt} {
		if strings.Contains(string(saved), secret) {
			t.Errorf("the state holds %s", secret)
		}
	}
	routes := state.Surface(nil)
	post := routes[slices.IndexFunc(routes, func(r Route) bool { return r.Method == http.MethodPost })]
	header := http.Header{"Content-Type": {"application/json"}, "X-Csrf-Token": {formtoken.Placeholder(0)}, "X-Tenant": {"north"}}
	if !reflect.DeepEqual(post.Header, header) ||
		!reflect.DeepEqual(post.Token, &formtoken.Source{Page: origin + "/", Fields: []string{"csrf-token"}}) {
		t.Errorf("header %v, token %+v", post.Header, post.Token)
	}
	want := Notes{
		Technologies: []string{"jQuery 3.5.1"}, Sockets: []string{"ws://shop.invalid/live"}, ClientRoutes: []string{origin + "/"},
		Listeners: []Listener{{origin + "/", "e => run(e.data)"}}, Storage: []StorageKey{{origin, "token"}},
	}
	if !reflect.DeepEqual(state.Notes, want) || !slices.ContainsFunc(routes, func(r Route) bool {
		return r.Method == http.MethodDelete && r.NotTested != ""
	}) {
		t.Errorf("notes %+v", state.Notes)
	}
}
