package crawl

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

func TestEveryPlaceThatHoldsAnAddressIsRead(t *testing.T) {
	for _, page := range []string{
		`<!DOCTYPE html SYSTEM "/goal">`, `<html manifest="/goal">`, `<head profile="/other /goal">`, `<base href="/goal">`,
		`<img srcset="/a,b.png 1x,/goal 2x">`, `<img longdesc=/goal>`, `<img lowsrc=/goal>`, `<img data-src=/goal>`,
		`<img src="data:image/svg+xml,%3Csvg><image xlink:href='/goal'/></svg>">`, `<input type=image src=/goal>`,
		`<a ping="/other /goal">.</a>`, `<video poster=/goal><track src=/other>`, `<q cite=/goal>`, `<td background=/goal>`,
		`<object codebase=/goal>`, `<param name=movie value=/goal>`, `<applet archive="/other,/goal">`, `<isindex action=/goal>`,
		`<svg><use href=/goal#icon /></svg>`, `<svg><script xlink:href=/goal></script></svg>`, `<svg><a xlink:href=/goal>.</a></svg>`,
		`<meta property=og:url content=/goal>`, `<meta http-equiv=Content-Security-Policy content="img-src *; report-uri /goal">`,
		`<link rel=canonical href=/goal>`, `<link rel="shortcut icon" href=/goal>`, `<iframe srcdoc="<a href=/goal>.</a>"></iframe>`,
		`<!--[if IE]><link rel=stylesheet href=/goal><![endif]-->`, `<!-- moved to /goal. -->`, `<p>See (` + origin + `/goal).`,
		`<p>It is at ../goal`, `<a href="JavaScript:window.open('/goal')">.</a>`, `<body onload="fetch('/goal')">`,
		`<div style="background: URL( '/goal' )">`, `<style>@import "/goal";</style>`, `<tr data-href=/goal>`,
		`<script type=text/template><a href="/{{id}}">.</a><a href=/goal>.</a></script>`, `<script type=application/json>{"a": "/goal"}</script>`,
		`<script>box.innerHTML = '<a href="/goal">' + name + '</a>'</script>`, `<noframes><a href=/goal>.</a></noframes>`,
	} {
		r := newRig(t, spec.WritesNone, pages(map[string]string{"/": page}))
		r.crawl(t)
		if len(r.sent("GET /goal")) == 0 || len(r.sent("GET /%7B")) > 0 {
			t.Errorf("%s led to %.80q", page, r.log)
		}
	}
}

func TestHeadersAreRead(t *testing.T) {
	for name, value := range map[string]string{
		"Link": `</other>; rel=preload, </goal>; rel="next"`, "Content-Location": "/goal", "Location": "goal", "Refresh": "5; url=/goal",
		"Content-Security-Policy-Report-Only": "report-uri /goal",
	} {
		r := newRig(t, spec.WritesNone, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				w.Header().Set(name, value)
			}
		})
		if r.crawl(t); len(r.sent("GET /goal")) == 0 {
			t.Errorf("%s was not followed", name)
		}
	}
}

func TestAMovedScriptKeepsItsPageAndNamesItsMapInAHeader(t *testing.T) {
	site := pages(map[string]string{
		"/": `<a href=/shop/>.</a>`, "/shop/": `<a href=/>.</a><script src=/js/old></script>`, "/js/old": "redirect\x00/v2/app",
		"/v2/app": "text/javascript\x00fetch('cart')", "/shop/cart": "page", "/shop/stock": "page",
		"/v2/sources": "application/json\x00" + `{"version": 3, "sources": ["a.js"], "sourcesContent": ["fetch('stock')"]}`,
	})
	wantTested(t, quickCrawl(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v2/app" {
			w.Header().Set("SourceMap", "sources")
		}
		site(w, r)
	}), "GET /", "GET /shop/", "GET /shop/cart", "GET /shop/stock")
}

func TestFilesLeadToFurtherFilesAndPages(t *testing.T) {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	fmt.Fprint(w, "<urlset><url><loc>"+origin+"/from-gzip</loc></url></urlset>")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	site := map[string]string{
		"/": `<link rel=stylesheet href=/css/a.css><link rel=manifest href=/app/site.webmanifest><script type=module src=/js/a.js></script>
			<a href=/list>.</a>`,
		"/css/a.css": "text/css\x00@import url(b.css);", "/css/b.css": "text/css\x00a { background: url(../thumb?file=a.png) }",
		"/thumb":                "image/png\x00.",
		"/app/site.webmanifest": "application/manifest+json\x00" + `{"start_url": "./start", "name": "a/b"}`,
		"/js/a.js":              "text/javascript\x00import './b.js'\n//# sourceMappingURL=a.js.map",
		"/js/b.js":              "text/javascript\x00fetch('from-module')",
		"/js/a.js.map":          "application/json\x00" + `{"version": 3, "sources": ["a.ts"], "sourcesContent": ["fetch('/from-map')"]}`,
		"/robots.txt":           "text/plain\x00Sitemap: /map.xml.gz\nSitemap: /map.txt", "/map.xml.gz": "application/gzip\x00" + zipped.String(),
		"/map.txt": "text/plain\x00" + origin + "/from-text\n",
		"/list":    "application/hal+json\x00" + `{"_links": {"next": {"href": "?after=7"}, "find": {"href": "/find{?q}"}}, "type": "a/b"}`,
	}
	want := []string{"GET /", "GET /list", "GET /list?after=7", "GET /thumb?file=a.png"}
	for path := range strings.FieldsSeq("/app/start /from-module /from-map /from-gzip /from-text /find") {
		site[path], want = "page", append(want, "GET "+path)
	}
	wantTested(t, quickCrawl(t, pages(site)), want...)
}

func TestAGalleryIsSampledAndOnlyDynamicAssetsAreTested(t *testing.T) {
	r := newRig(t, spec.WritesNone, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			for i := range 5000 {
				fmt.Fprintf(w, `<a href="/photos/photo%dx.jpg"><img src="/small/photo%dx.jpg?v=3"></a>`, i, i)
			}
			fmt.Fprint(w, `<img src="/logo.png?width=80"><img src="/chart">`)
		case r.URL.Path == "/chart":
			fmt.Fprint(w, "a page")
		case strings.Contains(r.URL.Path, "."):
			w.Header().Set("Content-Type", "image/jpeg")
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	wantTested(t, r.crawl(t), "GET /", "GET /chart", "GET /logo.png?width=80")
	if photos, small := r.sent("GET /photos/"), r.sent("GET /small/"); len(photos) != 3 || len(small) != 3 {
		t.Errorf("requested %d photos and %d thumbnails", len(photos), len(small))
	}
}

func TestARefusedCallIsListedAndARefusedAddressIsNoAsset(t *testing.T) {
	r := newRig(t, spec.WritesCareful, pages(map[string]string{
		"/": `<script>function drop(id) { fetch('/api/items/' + id, {method: 'DELETE'}) }</script><a href=/x>Delete</a><img src=/x>`,
	}))
	var listed []string
	for _, route := range r.crawl(t).Surface(nil) {
		if strings.Contains(route.NotTested, "delet") {
			listed = append(listed, route.Method+" "+route.Route)
		}
	}
	if !slices.Equal(listed, []string{"DELETE /api/items/{id}", "GET /x"}) || len(r.sent("DELETE"))+len(r.sent("GET /x")) > 0 {
		t.Errorf("listed %q after %q", listed, r.log)
	}
}

func TestAShallowCrawlOnlyFollowsLinks(t *testing.T) {
	r := newRig(t, spec.WritesNone, pages(map[string]string{"/": `<a href=/a>.</a><img src=/b.png><p onclick="go()">`, "/a": "page"}))
	r.Shallow, r.Type, r.Browser = true, spec.Full, &fakeBrowser{}
	if r.crawl(t); !slices.Equal(r.log, []string{"GET /", "GET /robots.txt", "GET /sitemap.xml", "GET /a"}) ||
		len(r.Browser.(*fakeBrowser).opened) > 0 {
		t.Errorf("sent %q", r.log)
	}
}

func TestABrowsableAPIIsAlsoReadAsABrowserSeesIt(t *testing.T) {
	routes := tested(quickCrawl(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Vary", "Accept, Cookie")
		switch {
		case r.URL.Path != "/" && r.URL.Path != "/summary":
			http.NotFound(w, r)
		case r.Header.Get("Accept") == "text/html":
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, `<a href="/summary">Summary</a>`)
		default:
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"count": 0}`)
		}
	}))
	if !slices.Equal(routes, []string{"GET /", "GET /summary"}) {
		t.Errorf("found %q", routes)
	}
}

func TestAQueryThatLinksCarryAlongMakesNoScreens(t *testing.T) {
	state := quickCrawl(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<div>Plants</div>")
		for letter := 'a'; letter <= 'z' && r.URL.Path == "/"; letter++ {
			fmt.Fprintf(w, `<a href="/plant?back=initial%%3D%c">Plant</a>`, letter)
		}
	})
	if routes := tested(state); len(routes) != 2 || state.pagesRead() > 15 {
		t.Errorf("read %d pages, and found %q", state.pagesRead(), routes)
	}
}
