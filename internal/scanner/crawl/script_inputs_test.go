package crawl

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
)

// headersAndCookies lists a route's inputs in those places with their values, but for the common headers.
func headersAndCookies(routes []Route, path string) (inputs []string) {
	for _, r := range routes {
		for _, in := range r.Inputs {
			if r.Path() == path && (in.In == endpoint.Header || in.In == endpoint.Cookie) && !in.IsCommonHeader() {
				inputs = append(inputs, in.Name+"="+r.Value(in))
			}
		}
	}
	return inputs
}

const callWithHeaders = `<a href=/>.</a><script>fetch("/api/list", {headers: {
	"X-Region": "north", "X-Shop": box.dataset.shop, "X-Requested-With": "XMLHttpRequest", "X-CSRF-Token": "a", Authorization: "b"}})</script>`

func TestAScriptsHeadersAreInputsWithoutABrowser(t *testing.T) {
	state := quickCrawl(t, pages(map[string]string{"/": callWithHeaders, "/api/list": "ok"}))
	if got := headersAndCookies(state.Surface(nil), "/api/list"); !slices.Equal(got, []string{"X-Region=north", "X-Shop="}) {
		t.Errorf("inputs %q", got)
	}
}

func TestTheBrowserGivesHeadersTheirValuesAndCallsTheirCookies(t *testing.T) {
	const stored = "short-login"
	b := &fakeBrowser{results: map[string]browser.Result{"/": {
		Requests: []browser.Request{
			{Purpose: browser.Call, Method: "GET", URL: origin + "/api/list", Header: http.Header{
				"X-Region": {"north"}, "X-Shop": {"7"}, "X-Who": {stored}, "X-Wp-Nonce": {"3fa9c01b2e"}, "X-Http-Method-Override": {"GET"},
			}},
			{Purpose: browser.Call, Method: "POST", URL: origin + "/api/search", Body: `{"q":"a"}`, Header: http.Header{
				"Content-Type": {"application/json"},
			}},
		},
		Storage: []session.Stored{{Origin: origin, Key: "token", Value: stored}},
		Cookies: []browser.ScriptCookie{{Name: "zone"}, {Name: "token"}, {Name: "XSRF-TOKEN"}, {Name: "menu", Held: true}},
	}}}
	state := browsed(t, b, pages(map[string]string{"/": callWithHeaders, "/api/list": "ok", "/api/search": "ok"}))
	var cookies []session.Cookie
	for _, name := range []string{"zone", "token", "XSRF-TOKEN", "served"} {
		cookies = append(cookies, session.Cookie{Host: "shop.invalid", Path: "/", Name: name, Value: "1"})
	}
	for path, want := range map[string]string{"/api/list": "[X-Region=north X-Shop=7 served=1 zone=1]", "/api/search": "[zone=1]"} {
		if got := fmt.Sprint(headersAndCookies(state.Surface(cookies), path)); got != want {
			t.Errorf("%s has %s", path, got)
		}
	}
	if never := state.Notes.NeverTested; len(never) != 1 || !strings.HasPrefix(never[0], "The cookie menu: ") {
		t.Errorf("never tested: %q", never)
	}
}

func TestACallThatNeedsAScriptsCookieIsReadAgainAfterTheBrowser(t *testing.T) {
	b := &fakeBrowser{results: map[string]browser.Result{"/": {
		Requests: []browser.Request{{Purpose: browser.Call, Method: "GET", URL: origin + "/offers", Status: http.StatusOK}},
		Cookies:  []browser.ScriptCookie{{Name: "zone"}},
	}}}
	wantTested(t, browsed(t, b, func(w http.ResponseWriter, r *http.Request) {
		site := map[string]string{"/": `<a href=/>.</a><script>document.cookie = "zone=utc"; fetch("/offers")</script>`}
		if len(b.opened) > 0 {
			site["/offers"] = "ok"
		}
		pages(site)(w, r)
	}), "GET /", "GET /offers")
}

func TestAPageIsBrowsedIfItsScriptSetsCookiesOrHeaders(t *testing.T) {
	for _, script := range []string{
		`document.cookie = "zone=" + zone`, `axios.defaults.headers.common["X-Shop"] = shop`, `api.interceptors.request.use(add)`,
		`fetch("/a", {headers: mine()})`, `$.ajaxSetup(options)`, `axios.create({headers: {shop}})`,
	} {
		b := &fakeBrowser{}
		if browsed(t, b, pages(map[string]string{"/": `<a href=/>.</a><script>` + script + `</script>`})); len(b.opened) != 1 {
			t.Errorf("%s had %d jobs", script, len(b.opened))
		}
	}
}
