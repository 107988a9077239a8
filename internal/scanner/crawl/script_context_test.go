package crawl

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/page/formtoken"
)

func TestAPageGivesItsGlobalsToItsScripts(t *testing.T) {
	wantTested(t, quickCrawl(t, pages(map[string]string{
		"/": `<a href=/>.</a><script>function f() { fetch(endpoint + "?do=inline"); fetch(unknown + "?do=lost") }</script>
			<script>var endpoint = "/ajax", settings = {"url": "/data"}</script><script src=/app.js></script>`,
		"/app.js": "text/javascript\x00" + `fetch(settings.url + "?do=external")`, "/ajax": "calls", "/data": "data",
	})), "GET /", "GET /ajax", "GET /ajax?do=inline", "GET /data", "GET /data?do=external")
}

func wantFreshToken(t *testing.T, state *State, path, page string) {
	t.Helper()
	routes := state.Surface(nil)
	i := slices.IndexFunc(routes, func(r Route) bool { return r.Path() == path && r.Method == http.MethodPost })
	if i < 0 || routes[i].Body != "text=a&csrf_token="+formtoken.Placeholder(0) || routes[i].Token.Page != origin+page {
		t.Errorf("%s takes no token from %s: %+v", path, page, routes)
	}
}

const tokenField = `<input type=hidden name=csrf_token value=shown-value-1>`

func TestAScriptsCallTakesItsPagesToken(t *testing.T) {
	const call = `$.post("%s", {text: "a", csrf_token: field.value})`
	state := newRig(t, spec.WritesAll, pages(map[string]string{
		"/":          `<a href=/editor?id=1>.</a>`,
		"/editor":    tokenField + `<a href=/>.</a><script src=/editor.js></script><script>` + fmt.Sprintf(call, "/inline") + `</script>`,
		"/editor.js": "text/javascript\x00" + fmt.Sprintf(call, "/external"), "/inline": "ok", "/external": "ok",
	})).crawl(t)
	wantFreshToken(t, state, "/inline", "/editor?id=1")
	wantFreshToken(t, state, "/external", "/editor?id=1")
}

func TestTheBrowsersRequestTakesAFreshTokenThoughItsValueWasNotSeen(t *testing.T) {
	post := func(purpose browser.Purpose, path string) browser.Request {
		return browser.Request{
			Purpose: purpose, Method: http.MethodPost, URL: origin + path, Body: "text=a&csrf_token=masked-anew-2",
			Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		}
	}
	r := newRig(t, spec.WritesAll, pages(map[string]string{"/": shell, "/form": "ok", "/call": "ok"}))
	r.Browser = &fakeBrowser{results: map[string]browser.Result{"/": {
		Pages:    []browser.Page{{URL: origin + "/next", HTML: tokenField}},
		Requests: []browser.Request{post(browser.Navigation, "/form"), post(browser.Call, "/call")},
	}}}
	state := r.crawl(t)
	wantFreshToken(t, state, "/form", "/next")
	wantFreshToken(t, state, "/call", "/next")
}
