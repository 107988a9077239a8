package crawl

import (
	"slices"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
)

func TestTheReplyToAFormIsNoShell(t *testing.T) {
	r := newRig(t, spec.WritesAll, pages(map[string]string{"/": `<form method=post action=/popup><input name=text></form>`, "/popup": shell}))
	r.Browser = &fakeBrowser{}
	if notes := r.crawl(t).Notes; len(r.sent("POST /popup")) == 0 || notes.Shells != nil {
		t.Errorf("shells %q after %q", notes.Shells, r.log)
	}
}

func TestAPlaceInAPageAndAnXMLFileGetNoJob(t *testing.T) {
	const page = `<h1 id=top>.</h1><a href=/find>.</a><button onclick="show()">.</button>`
	b := &fakeBrowser{results: map[string]browser.Result{"/": {
		Pages: []browser.Page{{URL: origin + "/", HTML: page}}, Routes: []string{origin + "/#", origin + "/#top", origin + "/#settings"},
	}}}
	browsed(t, b, pages(map[string]string{
		"/": page, "/find": "application/opensearchdescription+xml\x00" + `<Url template='<a href="/">'/>`,
	}))
	if !slices.Equal(b.opened, []string{"/", "/#settings"}) {
		t.Errorf("opened %q", b.opened)
	}
}

func TestAPageWithNoNewPartGetsNoJob(t *testing.T) {
	const code, list, filter = `<a href=/>.</a><button onclick="show()">.</button>`, `<ul id=list></ul>`, `<select id=filter></select>`
	b := &fakeBrowser{}
	browsed(t, b, pages(map[string]string{
		"/":  `<a href=/a>.</a><a href=/b>.</a><a href=/c>.</a>`,
		"/a": code + list + filter, "/b": code + list, "/c": code + `<div id=tree></div>`,
	}))
	if !slices.Equal(b.opened, []string{"/a", "/c"}) {
		t.Errorf("opened %q", b.opened)
	}
}
