package crawl

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/spec"
)

func TestPostbacks(t *testing.T) {
	const form = `<form method=post action=/p><input type=hidden name=__EVENTTARGET><input name=t value=v>`
	for control, want := range map[string]string{
		`<a href="javascript:__doPostBack('a$b','Page$2')">2</a>`:                "POST /p __EVENTTARGET=a%24b&t=v&__EVENTARGUMENT=Page%242",
		`<a href="javascript:__doPostBack(%27a%27,%20%27%27)">x</a>`:             "POST /p __EVENTTARGET=a&t=v&__EVENTARGUMENT=",
		`<select onchange="setTimeout('__doPostBack(\'s\',\'\')', 0)"></select>`: "POST /p __EVENTTARGET=s&t=v&__EVENTARGUMENT=",
		`<a href='javascript:WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("o", "", true, "", "/q", false, true))'>x</a>`: "POST" +
			" /q __EVENTTARGET=o&t=v&__EVENTARGUMENT=",
	} {
		if got := requestsOf(readHTML(form+control, marker).links); !slices.Equal(got, []string{"POST /p __EVENTTARGET=&t=v", want}) {
			t.Errorf("%s gave %q", control, got)
		}
	}
}

func TestEachHarmlessPostbackIsARouteAndTheOthersAreHeld(t *testing.T) {
	r := newRig(t, spec.WritesCareful, pages(map[string]string{"/": `<form method=post><input name=plant>
		<a href="javascript:__doPostBack('m$Link1','')"><b>Find</b></a> <a href="javascript:__doPostBack('m$Link2','')">Search</a>
		<a href="javascript:__doPostBack('m$grid','Delete$3')">Find</a> <a href="javascript:__doPostBack('m$lnkRemove','')">Search</a>
		<a href="javascript:__doPostBack('m$x','')" onclick="return confirm('?')">Find</a>
		<a href="javascript:__doPostBack('m$y','')">Frobnicate</a> <a href="javascript:__doPostBack('m$z','')"><i></i></a></form>`}))
	want := []string{
		"POST / plant=assay123456&__EVENTTARGET=m%24Link1&__EVENTARGUMENT=", "POST / plant=assay123456&__EVENTTARGET=m%24Link2&__EVENTARGUMENT=",
	}
	wantTested(t, r.crawl(t), append(want, "GET /")...)
	if got := r.sent("POST"); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("sent %q", got)
	}
}

func TestTriggersCannotMultiplyALargeForm(t *testing.T) {
	page := `<form method=post><input type=hidden name=v value=` + strings.Repeat("v", 1<<20) + `>` +
		strings.Repeat(`<a hx-post=/a>a</a><a href="javascript:__doPostBack('b','')">b</a>`, maxTriggers)
	if allocated := seeded.Allocated(func() { readHTML(page, marker) }); allocated > 16*maxTriggerBytes {
		t.Errorf("reading it allocated %d bytes", allocated)
	}
}

func TestHtmxRequests(t *testing.T) {
	for page, want := range map[string][]string{
		`<input name=q data-hx-get="/a?x=1#top">`:                                                {"GET /a?x=1&q=assay123456"},
		`<form hx-put=/a><input name=q value=1><button name=b value=2>Go</button></form>`:        {"PUT /a q=1&b=2"},
		`<form hx-post=/a><input name=q value=1><a hx-get=/b></a><a hx-delete=/c></a>`:           {"POST /a q=1", "GET /b", "DELETE /c?q=1"},
		`<p hx-vals='{"a": 1, "b": "x"}'><a hx-post=/a hx-vals='"b": "y"'></a></p><a hx-get=/b>`: {"POST /a a=1&b=y", "GET /b"},
		`<a hx-get=/a hx-include="#f, [name='c']"></a><p id=f><input name=a value=1></p><input name=b><input name=c value=3>`: {
			"GET /a?a=1&c=3",
		},
		`<tr><td><input name=a value=1><a hx-get=/a hx-include="closest tr"></a><tr><input name=b>`:     {"GET /a?a=1"},
		`<form hx-post=/a hx-params="not b" hx-vals="js:{c: f()}"><input name=a value=1><input name=b>`: {"POST /a a=1"},
		`<a hx-get="/a/{{id}}"></a>`: nil,
	} {
		if got := requestsOf(readHTML(page, marker).links); !slices.Equal(got, want) {
			t.Errorf("%s gave %q", page, got)
		}
	}
}

func TestHtmxRequestsSaySoAndObeyTheWritePolicy(t *testing.T) {
	site := pages(map[string]string{"/find": "found", "/": `<input type=search name=plant hx-post=/find hx-headers='{"X-Part": "list"}'>
		<div hx-confirm="Sure?"><button hx-get=/a>More</button></div><button hx-get="/b?id=1"><b>Delete</b></button>
		<button hx-post=/c>Like</button><form hx-post=/d><input name=title value=Old><button>Save</button></form>
		<form role=search hx-get=/find><input name=q><button>Go</button><button hx-post=/e>Frobnicate</button></form>`})
	r := newRig(t, spec.WritesCareful, func(w http.ResponseWriter, req *http.Request) {
		if req.Method == http.MethodPost && (req.Header.Get("Hx-Request") != "true" || req.Header.Get("X-Part") != "list") {
			t.Errorf("%s had the headers %v", req.URL, req.Header)
		}
		site(w, req)
	})
	wantTested(t, r.crawl(t), "GET /", "POST /find plant=assay123456", "GET /find?q=assay123456")
}
