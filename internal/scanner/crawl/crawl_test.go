package crawl

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
)

func TestEveryKindOfLinkIsFollowed(t *testing.T) {
	site := map[string]string{
		"/": `<base href="/dir/"><a href=" relative#top">a</a><iframe src="/frame"></iframe><map><area href="/area"></map>
			<meta http-equiv="Refresh" content="0; URL='/refresh'"><noscript><a href="/noscript">b</a></noscript>
			<script src="/app.js?v=1"></script><img src="/logo.png?v=2"><a href="mailto:a@b.invalid">c</a><a href="/moved">d</a>
			<button onclick="location.href='/clicked'">e</button><a href="/latin">f</a><a href="/feed">g</a>` +
			strings.Repeat("<div>", 2000) + `<a href="/deep">h</a>`,
		"/moved": "redirect\x00/landed", "/app.js": "text/javascript\x00" + `routes = ["/literal", "/no-such-page"]`,
		"/latin":      "text/html; charset=iso-8859-1\x00<a href='/caf\xe9'>i</a>",
		"/feed":       "application/json\x00" + `{"items": [{"href": "\/from-json"}]}`,
		"/robots.txt": "text/plain\x00User-agent: *\nDisallow: /from-robots # private\nSitemap: /index.xml",
		"/index.xml":  "text/xml\x00<sitemapindex><sitemap><loc>" + origin + "/part.xml</loc></sitemap></sitemapindex>",
		"/part.xml":   "text/xml\x00<urlset><url><loc>" + origin + "/from-sitemap</loc></url></urlset>",
	}
	want := []string{"GET /", "GET /caf%C3%A9", "GET /feed", "GET /latin", "GET /moved"}
	site["/café"] = "page"
	for path := range strings.FieldsSeq(
		"/dir/relative /frame /area /refresh /noscript /clicked /deep /landed /literal /from-json /from-robots /from-sitemap") {
		site[path], want = "page", append(want, "GET "+path)
	}
	if got := tested(quickCrawl(t, pages(site))); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("found %q", got)
	}
}

func TestTrapsAreBoundedAndRealPagesReached(t *testing.T) {
	state := quickCrawl(t, func(w http.ResponseWriter, r *http.Request) {
		month, _ := strconv.Atoi(r.FormValue("month"))
		switch path := r.URL.Path; {
		case path == "/":
			fmt.Fprint(w,
				`<a href="/calendar?month=1">.</a><a href="/any/">.</a><a href="/self">.</a><a href="/loop/1">.</a><a href="/?page=a.php">.</a>`)
			fmt.Fprint(w, map[string]string{"a.php": `<a href="?page=b.php">.</a>`, "b.php": `<a href="/real">.</a>`}[r.FormValue("page")])
		case path == "/calendar":
			fmt.Fprintf(w, `<a href="?month=%d">next</a>`, month+1)
		case strings.HasPrefix(path, "/self"):
			fmt.Fprintf(w, `<a href="%s/more">.</a>`, path)
		case strings.HasPrefix(path, "/loop"):
			http.Redirect(w, r, path+"1", http.StatusFound)
		case strings.HasPrefix(path, "/any"):
			fmt.Fprint(w, `<a href="a/">.</a><a href="b/">.</a><a href="c/">.</a>`)
		}
	})
	routes := tested(state)
	selecting := slices.DeleteFunc(slices.Clone(routes), func(r string) bool { return !strings.Contains(r, "?page=") })
	if state.pagesRead() > 30 || state.Notes.Capped || !slices.Contains(routes, "GET /real") || len(selecting) != 2 {
		t.Errorf("%d visits, capped %t: %q", state.Admitted, state.Notes.Capped, routes)
	}
}

func TestHittingALimitIsNoted(t *testing.T) {
	chain := func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `<a href="%sx">.</a>`, r.URL.Path) }
	for _, limits := range []Limits{{Depth: 3, Pages: 100, Samples: 1, Variants: 1}, {Depth: 100, Pages: 4, Samples: 1, Variants: 1}} {
		if state := crawl(t, limits, chain, slices.Clone); !state.Notes.Capped || len(state.Routes) != 4 {
			t.Errorf("%+v: %q", limits, tested(state))
		}
	}
}

func TestTheSurfaceDoesNotDependOnOrder(t *testing.T) {
	slow.Test(t)
	links := []string{"/a", "/b?x=1", "/b?x=2&y=1", "/b?y=2&x=3", "/b?x=word", "/users/anne", "/users/fred", "/a/delete"}
	for i := range 12 {
		links = append(links, fmt.Sprintf("/items/%d", i*7))
	}
	surfaceOf := func(t rapid.TB, links []string, reorder func([]int) []int) []Route {
		return crawl(t, LimitsFor(spec.Quick), func(w http.ResponseWriter, r *http.Request) {
			for _, l := range links {
				fmt.Fprintf(w, `<a href="%s">.</a>`, l)
			}
			if id, isItem := strings.CutPrefix(r.URL.Path, "/items/"); isItem {
				fmt.Fprintf(w, `<a href="/only-from%s">.</a>`, id)
			}
		}, reorder).Surface(nil)
	}
	want := surfaceOf(t, links, slices.Clone)
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		got := surfaceOf(t, rapid.Permutation(links).Draw(t, "links"), func(ids []int) []int { return rapid.Permutation(ids).Draw(t, "visits") })
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestARefusedLabelPrevailsAndSecretsStayOut(t *testing.T) {
	state := quickCrawl(t, pages(map[string]string{
		"/": `<a href="/x/1">.</a><a href="/x/1"><img alt="Delete"></a><a href="/feed;jsessionid=ABC?key=` + token + `">.</a>
			<a href="/share/` + token + `">anne@example.com</a><form method=post action=/feed><input name=from value="anne@example.com"></form>`,
		"/x/1": "deleted", "/feed": "page",
	}))
	saved, _ := json.Marshal(state)
	for _, unwanted := range []string{token, "anne@", "anne%40", "jsessionid"} {
		if strings.Contains(string(saved), unwanted) {
			t.Errorf("the state holds %s", unwanted)
		}
	}
	if got := tested(state); !slices.Equal(got, []string{"GET /", "GET /feed?key=assay123456"}) {
		t.Errorf("tested %q", got)
	}
}

func TestInputsBeyondParameters(t *testing.T) {
	state := quickCrawl(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Server", "nginx/1.25")
		fmt.Fprint(w, `<a href="/users/anne">.</a><a href="/users/fred">.</a><a href="/books/7?x=1">.</a>`)
	})
	state.Limits.HeaderRoutes = 1
	got := map[string][]endpoint.Input{}
	for _, r := range state.Surface([]session.Cookie{
		{Host: "shop.invalid", Path: "/", Name: "theme", Value: "dark"}, {Host: "shop.invalid", Path: "/", Name: "sid", Value: "secret"},
	}) {
		got[r.Route] = r.Inputs
	}
	want := map[string][]endpoint.Input{
		"/": {{In: "header", Name: "Referer"}, {In: "header", Name: "User-Agent"},
			{In: "header", Name: "X-Forwarded-For"}, {In: "cookie", Name: "theme"}},
		"/books/{id}": {{In: "query", Name: "x"}, {In: "path", Name: "2"}, {In: "query", Name: endpoint.ParameterName}},
		"/users/anne": {{In: "path", Name: "2"}}, "/users/fred": nil,
	}
	if !maps.EqualFunc(got, want, slices.Equal) || !slices.Equal(state.Notes.Technologies, []string{"nginx 1.25"}) {
		t.Errorf("inputs %v, technologies %v", got, state.Notes.Technologies)
	}
}

func TestAPathAfterAScriptIsFoldedUnlessTheScriptRoutesByIt(t *testing.T) {
	state := quickCrawl(t, func(w http.ResponseWriter, r *http.Request) {
		switch script, rest, _ := strings.Cut(r.URL.Path, ".php"); script {
		case "/":
			fmt.Fprint(w, `<a href="/index.php/">.</a><a href="/index.php/x/y">.</a><a href="/router.php/books">.</a>`)
		case "/index":
			fmt.Fprint(w, `<a href="index.php">.</a><a href="about.php">.</a><a href="docs/">.</a><form><input name=q></form>`)
		case "/router":
			fmt.Fprintf(w, `<p>%s</p><a href="router.php">.</a>`, rest)
		case "/about":
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	want := []string{"GET /", "GET /about.php", "GET /index.php", "GET /index.php?q=" + marker, "GET /router.php", "GET /router.php/books"}
	if got := tested(state); !slices.Equal(got, want) {
		t.Errorf("tested %q", got)
	}
}

func TestCopiesOfAPageThatRepeatsItsAddressAreFolded(t *testing.T) {
	state := quickCrawl(t, func(w http.ResponseWriter, r *http.Request) {
		rest, inApp := strings.CutPrefix(r.URL.Path, "/app/")
		if !inApp {
			fmt.Fprintf(w, `<p>%s</p><a href="/app/">.</a>`, r.URL.Path)
			return
		}
		fmt.Fprintf(w, `<a href="../a/">.</a><a href="../b/?q=1">.</a><script>fetch("%s/app/v2/user")</script>
			<form method=post action="%s"><input name=q></form>`, rest, path.Join("/app/index.php", strings.TrimPrefix(rest, "index.php")))
	})
	if routes := tested(state); state.pagesRead() > 25 || len(routes) > 10 || !slices.Contains(routes, "GET /b/?q=1") {
		t.Errorf("%d visits: %q", state.Admitted, routes)
	}
}
