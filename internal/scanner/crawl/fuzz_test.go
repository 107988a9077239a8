package crawl

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/internal/devtools/seeded"
	"assay/internal/scanner/endpoint"
)

// fuzzLinks checks that whatever a document names becomes an HTTP request that a checkpoint can hold.
func fuzzLinks(f *testing.F, read func(text string) []link, seeds ...string) {
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		for _, l := range read(text) {
			v, ok := l.visit(&url.URL{Scheme: "http", Host: "shop.invalid"}, marker)
			if !ok {
				continue
			}
			if u, err := url.Parse(v.URL); err != nil || !strings.HasPrefix(u.Scheme, "http") || u.User != nil ||
				!utf8.ValidString(v.URL+v.Route+v.Label) {
				t.Errorf("%q: %v", v.URL, err)
			}
		}
	})
}

func FuzzPagesGiveOnlyHTTPRequests(f *testing.F) {
	fuzzLinks(f, func(page string) []link { return readHTML(page, marker).links },
		`<form><select><option><script>fetch('/a',{method:'POST',body:JSON.stringify({a:[{b:"\`,
		"<a href='javascript:$.get(`/${'>x</a><a href='%zz'></select></form><button form=x>",
		`<base href=/b/><img srcset="a,b 1x, /c?d=é"><iframe srcdoc="<a href=//u:p@h/{{id}}>"></iframe>`+
			`<meta http-equiv=refresh content="0;/e"><!-- /f -->`,
		`<form hx-post=/a hx-include="closest p,#b i" hx-vals='"c":1'><fieldset disabled><legend><a onclick="__doPostBack('d','e')" hx-get>`,
		`<form method=post enctype=multipart/form-data action=?a=1><input type=file name=f><textarea name=t>x</textarea>`+
			`<button name=b>Go</button>`)
}

func FuzzRobots(f *testing.F) {
	fuzzLinks(f, robotsLinks, "User-agent: *\nDisallow: /a*/b$ # c\nAllow: /d?e=1\r\nSitemap: http://shop.invalid/s.xml")
}

func FuzzSitemaps(f *testing.F) {
	fuzzLinks(f, func(text string) []link { return indexLinks(text, maxMentions) },
		"<url><loc> /a?b=1&amp;c=2 </loc></url><sitemap><loc><![CDATA[http://shop.invalid/s.xml]]></loc>", "see http://shop.invalid/a,"+
			" or (../b).")
}

func FuzzStyleSheets(f *testing.F) {
	fuzzLinks(f, func(css string) []link {
		var doc document
		doc.addStyle(css)
		return doc.links
	}, `@import "a.css"; @import url(/b.css?v=1); p{background:URL( 'c d.png' ),url(data:,x),url(#e)}`)
}

func FuzzJSONReplies(f *testing.F) {
	fuzzLinks(f, func(body string) []link {
		links, _ := readJSON([]byte(body))
		return links
	}, `{"_links":{"self":{"href":"/orders{?page}"}},"next":"?page=2","items":[{"url":"a/b"},"http://shop.invalid/c",1e999]}`)
}

func FuzzReplyHeaders(f *testing.F) {
	fuzzLinks(f, func(value string) []link {
		var doc document
		header := http.Header{"Link": {value}, "Refresh": {value}, "Location": {value}, "Content-Security-Policy": {value}}
		doc.readHeader(Visit{Template: endpoint.Template{URL: "http://shop.invalid/a/"}}, &endpoint.Response{Header: header})
		return doc.links
	}, `</a?b=1>; rel="next", <b.js>; rel=modulepreload`, "5; url='/c'", "default-src *; report-uri /r //shop.invalid/s")
}
