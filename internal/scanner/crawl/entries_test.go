package crawl

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/html/charset"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// generatedForm has nothing left for a person to fill in. Its last button has the class go.
func generatedForm(random *rand.Rand, id string, isUTF8 bool) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	controls := func() (markup string) {
		for range 1 + random.IntN(4) {
			markup += strings.NewReplacer(
				"NAME", "name="+pick("a", "b[]", "é", `"c d"`)+pick("", "", "", " disabled", " form=none", " form="+id),
				"TEXT", pick("one", " two  words ", "a&amp;b=+%", "é&#x4e16;", "x\ny", "\nx&#13;y\n"), "GROUP", fmt.Sprint("name=r", random.Int()),
			).Replace(pick(
				`<input NAME value="TEXT">`, `<input type=odd NAME value="TEXT">`, `<input type=hidden NAME value="TEXT">`,
				`<input type=url NAME value="TEXT">`, `<p dir=rtl><input NAME value="TEXT" dirname=d></p>`, `<textarea NAME dirname=d>TEXT</textarea>`,
				`<input type=checkbox NAME>`, `<input type=checkbox NAME checked>`, `<input type=checkbox NAME checked value="">`,
				`<input type=radio GROUP value=1><input type=hidden NAME><input type=radio GROUP value=2 checked>`,
				`<select NAME><option disabled>no<option>TEXT<option>last</select>`,
				`<select NAME><optgroup disabled><option>no</optgroup><option>first<option selected value="TEXT">x</select>`,
				`<select NAME multiple><option selected>TEXT<option>no<option selected>last</select>`,
				`<input type=hidden name=_charset_>`, `<input type=reset NAME>`, `<button type=button NAME>x</button>`,
			))
		}
		return markup
	}
	encoding := pick("method=get", "method=post", "method=post accept-charset='odd windows-1251'")
	if isUTF8 {
		encoding = pick(encoding, "method=post enctype=multipart/form-data", "method=post enctype=text/plain")
	}
	button := pick(`<button class=go name=s value=1>x</button>`, `<button class=go type=odd name=s>x</button>`,
		`<input class=go type=image name=s>`, `<input class=go type=image>`, `<input class=go type=submit name=s value=Go>`)
	return fmt.Sprintf(`%[2]s<form id=%[1]s target=reply action=/sent/%[1]s novalidate %[3]s>%s`+
		`<fieldset %s><legend>%s</legend><legend>%s</legend></fieldset><button name=other>x</button>%s%s</form>%s`,
		id, controls(), encoding, controls(), pick("", "disabled"), controls(), controls(), button, controls(), controls())
}

// submitRest presses the buttons in turn, from the one that the page's query numbers.
const submitRest = `<script>onload = async () => {
	for (const button of [...document.querySelectorAll(".go")].slice(Number(location.search.slice(1)))) {
		await new Promise(loaded => { document.querySelector("iframe").onload = loaded; button.click(); });
	}
}</script>`

// canonical leaves out what a server cannot tell apart: the boundary, and which bytes are escaped.
func canonical(method, query, contentType, body string) string {
	kind, params, _ := mime.ParseMediaType(contentType)
	if params["boundary"] != "" {
		return method + " " + kind + " " + strings.ReplaceAll(body, params["boundary"], "")
	} else if kind == endpoint.PlainType {
		return method + " " + kind + " " + body
	}
	return method + " " + kind + " " + strings.NewReplacer("%2A", "*", "%7E", "~").Replace(query+"|"+body)
}

func TestGeneratedFormsAreSentAsChromiumSendsThem(t *testing.T) {
	slow.Test(t)
	port := browsertest.Chromium(t)
	const formsPerPage = 15
	random, forms, replies := rand.New(rand.NewPCG(1, 2)), map[string]string{}, map[string]*endpoint.Response{}
	for _, name := range []string{"utf-8", "windows-1252"} {
		page := "<!doctype html><iframe name=reply></iframe>"
		for i := range formsPerPage {
			id := fmt.Sprint(name, "f", i)
			forms["/sent/"+id] = generatedForm(random, id, name == "utf-8")
			page += forms["/sent/"+id]
		}
		encoding, _ := charset.Lookup(name)
		page, _ = encoding.NewEncoder().String(page + submitRest)
		replies["/"+name] = &endpoint.Response{Header: http.Header{"Content-Type": {"text/html; charset=" + name}}, Body: []byte(page)}
	}
	var sent sync.Map
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reply := replies[r.URL.Path]; reply != nil {
			w.Header().Set("Content-Type", reply.Header.Get("Content-Type"))
			_, _ = w.Write(reply.Body)
			return
		}
		body, _ := io.ReadAll(r.Body)
		sent.Store(r.URL.Path, canonical(r.Method, r.URL.RawQuery, r.Header.Get("Content-Type"), string(body)))
		w.Header().Set("Content-Type", "text/html")
	}))
	defer site.Close()
	g, err := gate.New(spec.Scan{Target: site.URL, Writes: spec.WritesAll, Limits: spec.Limits{RequestsPerSecond: 10_000, MaxRequests: 1000}},
		gate.Options{Dial: new(net.Dialer).DialContext})
	if err != nil {
		t.Fatal(err)
	}
	for path, reply := range replies {
		for i, f := range (Fetcher{Marker: marker}).readPage(reply).forms {
			links := f.submissions(marker)
			l := links[len(links)-1]
			// A job ends when its page pauses, so the next goes on from there.
			for range 10 {
				if _, arrived := sent.Load(l.ref); arrived {
					break
				}
				actions := []browser.Action{{Open: &browser.Open{URL: fmt.Sprint(site.URL, path, "?", i)}}}
				if _, err := port.Run(t.Context(), g, browser.Job{Actions: actions, MaxRequests: 200, Timeout: time.Minute}); err != nil {
					t.Fatal(err)
				}
			}
			got := canonical(cmp.Or(l.method, http.MethodGet), l.query, l.contentType, l.body)
			if want, _ := sent.Load(l.ref); got != want {
				t.Errorf("%s\n got %q\nwant %q", forms[l.ref], got, want)
			}
		}
	}
}

func TestAPlainTextFormHasInputsAndIsJudgedByThem(t *testing.T) {
	const form = "<form method=post enctype=text/plain><textarea name=a>x\ny</textarea><input name=q>%s<button>Search</button></form>"
	visit := func(more string) Visit {
		v, _ := readHTML(fmt.Sprintf(form, more), marker).links[0].visit(&url.URL{Scheme: "http", Host: "shop.invalid"}, marker)
		return v
	}
	v := visit("")
	if !slices.Equal(v.Inputs, []endpoint.Input{{In: endpoint.Form, Name: "a"}, {In: endpoint.Form, Name: "q"}}) ||
		v.Value(v.Inputs[0]) != "x\r\ny" || v.Set(v.Inputs[0], "<&>").Body != "a=<&>\r\nq="+marker+"\r\n" {
		t.Errorf("%+v", v)
	}
	if gate.Judge(v.Request()).Deletes || !gate.Judge(visit("<input type=hidden name=action value=delete>").Request()).Deletes {
		t.Error("the write policy does not read its fields")
	}
}
