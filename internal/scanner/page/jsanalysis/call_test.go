package jsanalysis

import (
	"mime"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
)

const marker = "assay123"

// shown joins a list, writing each Placeholder as {}.
func shown(list []string) string {
	return strings.ReplaceAll(strings.Join(list, " | "), Placeholder, "{}")
}

func callsOf(reading Result) string {
	var calls []string
	for _, c := range reading.Calls {
		calls = append(calls, strings.TrimSpace(c.Method+" "+c.URL+" "+c.Body))
	}
	return shown(calls)
}

func expectCalls(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := callsOf(Read(c[0], marker)); got != c[1] {
			t.Errorf("%s\n gave %s\n want %s", c[0], got, c[1])
		}
	}
}

func TestAddressesAreEvaluated(t *testing.T) {
	expectCalls(t, [][2]string{
		{`fetch("/a?q=" + encodeURIComponent(q) + "&id=" + id)`, "GET /a?q=assay123&id=1"},
		{"const API = '/v1';\nfetch(`${API}/users/${user.id}`)", "GET /v1/users/{}"},
		{`fetch("".concat(base, "/a/").concat(id, "/b"))`, "GET /a/{}/b"},
		{`fetch(["/a", id, "b"].join("/"))`, "GET /a/{}/b"},
		{`fetch("\x2fa\u002fb\/c")`, "GET /a/b/c"},
		{`fetch("/users/:id".replace(":id", id))`, "GET /users/{}"},
		{`fetch(location.origin + "/a"); fetch(location.protocol + "//" + location.host + "/b")`, "GET /a | GET /b"},
		{`fetch("http://" + location.hostname + ":81/a"); fetch(location.protocol + "//" + host + ":81/a")`, ""},
		{`fetch("/me" + query)`, "GET /me"},
		{`fetch(old ? "/a" : "/b"); fetch((env.API || "/api") + "/c")`, "GET /a | GET /b | GET /api/c"},
		{`var env = {api: {url: "/v2"}}; const {api} = env; fetch(api.url + "/a")`, "GET /v2/a"},
		{`window.API = "/v3"; App.config.path = "/a"; function f() { fetch(API + App.config.path) }`, "GET /v3/a"},
		{`function a() { const u = "/a"; fetch(u) } function b() { const u = "/b"; fetch(u, {method: "PUT"}) }`, "GET /a | PUT /b"},
		{`let u = "/a"; fetch(u); u = "/b"; fetch(u, {method: "DELETE"})`, "GET /a | DELETE /b"},
		{`let u = "/a"; if (q) u += "?q=" + q; fetch(u)`, "GET /a?q=assay123 | GET /a"},
		{`const u = new URL("/a", location.href); u.searchParams.set("q", q); fetch(u.href)`, "GET /a?q=assay123"},
		{`fetch("/a?" + new URLSearchParams({page, s: "x y"}))`, "GET /a?page=1&s=x+y"},
		{`const path = id => "/a/" + id; fetch(path(7)); for (const u of ["/b", "/c"]) fetch(u)`, "GET /a/7 | GET /b | GET /c"},
		{`var a = b, b = a; this.x = this.x + "/a"; fetch(a); fetch(unknown); fetch("data:text/plain,a")`, ""},
	})
}

func TestEachClassHasItsOwnMembers(t *testing.T) {
	expectCalls(t, [][2]string{
		{`var A = class { host = this.server + "/a"; server = env.server; f(i) { return this.h.get(this.host + "/" + i) } },
			B = class { f(e) { return this.h.post(this.host, e) } constructor() { this.host = "/b" } }`, "GET /a/{} | POST /b {}"},
		{`function A() { this.host = "/a" } A.prototype.f = function() { var t = this; later(function() { fetch(t.host) }) }`, "GET /a"},
		{`function A() { define(this, "host", "/a") } create(A, [{key: "f", value: function() { fetch(this.host) }}])`, "GET /a"},
		{`class A { h = "/a"; f() { run(this, null, function*() { fetch(this.h) }); later(function() { fetch(this.h + "/b") }.bind(this)) } }`,
			"GET /a | GET /a/b"},
		{`class A { get root() { return "/a" } } class B extends A { #p = "/b"; f() { fetch(this.root + this.#p) } }`, "GET /a/b"},
		{`class C { constructor(b) { this.b = b } get(p) { return fetch(this.b + p) } } new C("/v1").get("/a")`, "GET /v1/a"},
	})
}

func TestClientsAndBodies(t *testing.T) {
	expectCalls(t, [][2]string{
		{`fetch('/a', {method: 'post', body: JSON.stringify({name, n: 2, "o": {t: ['x, y'], e: f(a, b)}, on: !0, userId})})`,
			`POST /a {"name":"assay123","n":2,"o":{"t":["x, y"],"e":"assay123"},"on":true,"userId":1}`},
		{`const d = {a: 'b'}; d.email = e; fetch(new Request('/a', {method: 'POST', body: JSON.stringify({...d, c: +c})}))`,
			`POST /a {"a":"b","email":"assay123@assay.invalid","c":1}`},
		{`fetch('/a', {method: 'POST', body: '{"a": ' + a + ', "b": "' + b + '"}'})`, `POST /a {"a": 1, "b": "assay123"}`},
		{`const p = new URLSearchParams(); p.append("a", a); fetch("/a", Object.assign({}, o, {method: "PUT", body: p}))`, "PUT /a a=assay123"},
		{`axios.put('/a/' + id, {b: true}); axios.get('/a', {params: {q: term}})`, `PUT /a/{} {"b":true} | GET /a?q=assay123`},
		{`const c = x.create({baseURL: "/api/"}); c.get("users"); c({url: "/b", method: "patch", data: {a}})`,
			`GET /api/users | PATCH /api/b {"a":"assay123"}`},
		{`axios.defaults.baseURL = "/v1"; axios.delete("/a")`, "DELETE /v1/a"},
		{`h.request("PUT", "/a", {body: {a: 1}}); h.get("/b", {params: new P().set("x", x)})`, `PUT /a {"a":1} | GET /b?x=assay123`},
		{`$.post("save.php", {a: "b"}, done); $.getJSON("/b", {q}); $("p").load("/c")`, "POST save.php a=b | GET /b?q=assay123 | GET /c"},
		{`$.ajax({url: "/a", type: "POST", data: {a: x}})`, "POST /a a=assay123"},
		{`x.open("POST", "/a", true); y.send("z=1"); x.send("a=" + value); x.open("GET", "/b")`, "POST /a a=assay123 | GET /b"},
		{`navigator.sendBeacon("/a", JSON.stringify({a})); new EventSource("/b")`, `POST /a {"a":"assay123"} | GET /b`},
		{`cache.get("key"); store.fetch("key"); window.open("about:blank"); db.open("/a/b", x); f({url: "/a", caption})`, ""},
	})
}

func TestWrappersAreReadWithTheirCallersArguments(t *testing.T) {
	expectCalls(t, [][2]string{
		{`function send(p, o) { return fetch(base + "/api/" + p, {...o}) }
			const post = (p, d) => send(p, {method: "POST", body: JSON.stringify(d)}); post("notes", {text})`,
			`GET /api/{} | POST /api/{} {} | POST /api/notes {"text":"assay123"}`},
		{`class S { save(e) { this.h.post("/a", e) } } class C { s = inject(S); f() { this.s.save({title}) } }`, `POST /a {"title":"assay123"}`},
		{`function ask(m, u, d) { var x = new XMLHttpRequest; x.open(m, u); x.send(d) } ask("PUT", "/a", "b=" + b)`, "PUT /a b=assay123"},
	})
}

func TestGraphQLDocuments(t *testing.T) {
	expectCalls(t, [][2]string{
		{"new Client({uri: '/api/graphql'}); gql`query U($id: ID!, $n: Int) { u(id: $id) { a } }`",
			`POST /api/graphql {"query":"query U($id: ID!, $n: Int) { u(id: $id) { a } }","variables":{"id":"1","n":1}}`},
		{`fetch("/q", {method: "POST", body: JSON.stringify({query: "mutation ($t: String) { add(t: $t) }", variables})})`,
			`POST /q {"query":"mutation ($t: String) { add(t: $t) }","variables":{"t":"assay123"}}`},
		{`log("query failed { try again")`, ""},
	})
}

func TestUploadsHoldOnlyTheMarker(t *testing.T) {
	for source, name := range map[string]string{
		`const d = new FormData(); d.append("photo", p); h.post("/a", d)`: "photo",
		`new U({url: base + "/a", maxFileSize: 1e5})`:                     "file",
		`new Dropzone("#z", {url: "/a", paramName: "f"})`:                 "f",
	} {
		calls := Read(source, marker).Calls
		if len(calls) != 1 || calls[0].Method != http.MethodPost || calls[0].URL != "/a" {
			t.Fatalf("%s gave %v", source, calls)
		}
		_, parameters, _ := mime.ParseMediaType(calls[0].Header.Get("Content-Type"))
		form, err := multipart.NewReader(strings.NewReader(calls[0].Body), parameters["boundary"]).ReadForm(1 << 10)
		if err != nil || len(form.File[name]) != 1 || form.File[name][0].Filename != marker+".txt" ||
			form.File[name][0].Size != int64(len(marker)) {
			t.Errorf("%s gave %q, %v", source, calls[0].Body, err)
		}
	}
}

func TestHeadersAreKeptButNotCredentials(t *testing.T) {
	header := Read(`fetch("/a", {method: "POST", body: "a=1", headers: {Authorization: "Bearer x", "X-Api-Key": "k",
		"X-HTTP-Method-Override": "DELETE", "X-Bad": "a\nb"}})`, marker).Calls[0].Header
	if len(header) != 2 || header.Get("X-HTTP-Method-Override") != "DELETE" || header.Get("Content-Type") != formType {
		t.Errorf("%v", header)
	}
}

func TestLabelsNameTheFunctionsThatMakeTheCall(t *testing.T) {
	for source, want := range map[string]string{
		`class A { closeAccount() { ask().subscribe({next: () => fetch("/a")}) } }`:             "closeAccount",
		`const act = p => fetch(p, {method: "POST"}); function deleteAll() { act("/a") }`:       "deleteAll act",
		`o = {save() { h.post("/a") }, pay: function() { h.post("/a") }}`:                       "save pay",
		`class A { private wipe(id: number): Observable<void> { return this.h.post("/a") } } @`: "wipe",
	} {
		if calls := Read(source, marker).Calls; len(calls) != 1 || calls[0].Label != want {
			t.Errorf("%s gave %+v", source, calls)
		}
	}
}
