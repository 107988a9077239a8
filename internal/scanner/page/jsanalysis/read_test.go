package jsanalysis

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
)

func expectList(t *testing.T, list func(Result) []string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := shown(list(Read(c[0], marker))); got != c[1] {
			t.Errorf("%s\n gave %s\n want %s", c[0], got, c[1])
		}
	}
}

func TestRoutes(t *testing.T) {
	expectList(t, func(r Result) []string { return r.Routes }, [][2]string{
		{`const inner = [{path: "edit/:id", component: E}];
			[{path: "", component: H}, {path: "admin", children: inner}, {path: "**", redirectTo: ""}, {path: "a.txt", size: 1}]`,
			"/ | /admin | /admin/edit/{}"},
		{`jsx(R, {path: "/a", element: x, children: [jsx(R, {element: y, children: jsx(R, {path: "b", element: z})})]})`, "/a | /a/b"},
		{`<Routes><Route path="/a" element={<A />}><Route path=":id" element={<B/>} /></Route>
			<Route path="/c" element={<p>Don't</p>}/>
			<Link to="/d">d</Link></Routes>`, "/d | /a | /a/{} | /c"},
		{`p.when("/a/:id", {}).state("s", {url: "/b"}); $location.path("/c")`, "/b | /a/{} | /c"},
		{`this.router.navigate(["/a", id]); this.$router.push({path: "/b"}); location.hash = "#/c"; list.push("/d")`, "/a/{} | /b | /c"},
	})
}

func TestNavigations(t *testing.T) {
	expectList(t, func(r Result) []string { return r.Navigations }, [][2]string{
		{`location = "/a"; window.location.href = "b"; document.location.assign(base + "/c"); text.replace("/d", "")`, "/c | /a | b"},
		{`window.open("/a"); history.pushState({}, "", "/b"); e.setAttribute("href", "/c"); f.action = "/d"; o.action = "save"`,
			"/a | /b | /c | /d"},
		{`location.href = "/a"; return false`, "/a"},
		{`location = "javascript:void(0)"; a.href = "mailto:a@b.invalid"`, ""},
	})
}

func TestFurtherScripts(t *testing.T) {
	expectList(t, func(r Result) []string { return r.Modules }, [][2]string{
		{`import a from "./a.js"; import "react"; export * from "/b.js"; import("../c.js"); new Worker(new URL("./d.js", import.meta.url))`,
			"./a.js | /b.js | ../c.js | ./d.js"},
		{`r.u = e => e + ".js"; r.p = own; r.e(7).then(f)`, "7.js"},
	})
	expectList(t, func(r Result) []string { return r.Scripts }, [][2]string{
		{`new Worker("w.js"); navigator.serviceWorker.register("/sw.js"); s.src = "/s.js"; plugins.register("x")`, "w.js | /sw.js | /s.js"},
		{`r.p = "/"; r.u = e => "js/" + ({1: "admin"}[e] || e) + "." + {1: "aa", 2: "bb"}[e] + ".js"`, "/js/admin.aa.js | /js/2.bb.js"},
		{`a.p = "/x/"; function src(e) { return a.p + (5 === e ? "common" : e) + "." + {5: "aa", 6: "bb"}[e] + ".js" }`,
			"/x/common.aa.js | /x/6.bb.js"},
	})
}

func TestWhatElseAScriptHolds(t *testing.T) {
	r := Read(`// The old form is at /old/form.php, see "/docs".
		var pages = ["/a", "b.html", "text/html", "1/2"], dir = "/c", page = dir + "/d"; fetch("/e/" + id)
		new WebSocket("wss://" + location.host + "/live"); p.innerHTML = '<a href="/item/' + id + '">x</a>'
		new URLSearchParams(location.search).get("next"); this.route.snapshot.queryParams.q; /"\/not"/.test(x)
		//# sourceMappingURL=app.js.map`, marker)
	for _, c := range [][2]string{
		{shown(r.Paths), "/a | b.html | /c | /c/d | /d | /old/form.php | /docs"},
		{shown(r.Sockets), "/live"},
		{shown(r.Markup[:1]), `<a href="/item/1">x</a>`},
		{shown(r.Parameters), "next | q"},
		{r.SourceMap, "app.js.map"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestInteractive(t *testing.T) {
	for source, want := range map[string]bool{
		`fetch("/a"); location = "/b"; total = 1 + 2`: false,
		`fetch(compute())`:                            true,
		`location = next`:                             true,
		`p.innerHTML = x`:                             true,
		`addEventListener("message", receive)`:        true,
	} {
		if got := Read(source, marker).Interactive; got != want {
			t.Errorf("%s gave %t", source, got)
		}
	}
}

const typeScript = `import { Injectable } from '@angular/core'
import { helper } from './helper'
@Injectable({ providedIn: 'root' })
export class Notes {
  private readonly host: string = environment.server + '/api/notes'
  constructor (private readonly http: HttpClient) { }
  find (id?: number): Observable<Note[]> {
    return this.http.get<{ data: Note[] }>(` + "`${this.host}/${id}`" + `).pipe(map((r: any) => r.data))
  }
  save (title: string) {
    const body: Note = { title, done: false } as Note
    return this.http.post<Note>(this.host, body)
  }
}`

func TestWhatTheStrictParserRefusesIsStillRead(t *testing.T) {
	expectCalls(t, [][2]string{
		{typeScript, `GET /api/notes/{} | POST /api/notes {"title":"assay123","done":false}`},
		{"const A = () => <p onClick={() => axios.put('/a', {b})}>It's\n</p>;\nfetch('/c')", `PUT /a {"b":"assay123"} | GET /c`},
		{`var id = <?= $id ?>; }} fetch("/a/" + id); $.post("/b", {c: 1`, "GET /a/{} | POST /b c=1"},
	})
}

func TestSourceMapsGiveTheApplicationsOwnSources(t *testing.T) {
	content, _ := json.Marshal(sourceMap{
		Version: 3, IgnoreList: []int{2},
		Sources:        []string{"src/notes.ts", "../node_modules/x/i.js", "lib.js", "src/A.vue", "absent.js"},
		SourcesContent: []string{typeScript, `fetch("/no")`, `fetch("/no")`, `<template>'</template><script>fetch("/vue")</script>`},
	})
	r, err := ReadSourceMap(append([]byte(")]}'\n"), content...), marker)
	if got := callsOf(r); err != nil || len(r.Calls) != 3 || !strings.HasSuffix(got, "GET /vue") || len(r.Modules) > 0 {
		t.Errorf("%s, %q, %v", got, r.Modules, err)
	}
	if _, err := ReadSourceMap([]byte("<html>"), marker); err == nil {
		t.Error("a page was taken for a source map")
	}
}

func TestCostlyCodeDoesNotHideTheCallBesideIt(t *testing.T) {
	slow.Test(t)
	doubling := `var a0 = "/aaaa", o0 = {}, f0 = x => x;`
	for i := range 200 {
		doubling += fmt.Sprintf("var a%d = a%[2]d + a%[2]d, o%[1]d = {l: o%[2]d, r: o%[2]d, ...o%[2]d}, f%[1]d = x => f%[2]d(x) + f%[2]d(x);",
			i+1, i)
	}
	for name, costly := range map[string]string{
		"doubling":     doubling + strings.Repeat(`h.post("/b/" + f200(a200), o200);`, 2000),
		"brackets":     strings.Repeat("([{", 100_000),
		"patterns":     "var " + strings.Repeat("[", 3_000_000),
		"members":      "a" + strings.Repeat(".b", 100_000),
		"sums":         strings.Repeat(`"a" + `, 100_000),
		"elements":     strings.Repeat("<Route>", 100_000),
		"templates":    strings.Repeat("`${", 100_000),
		"faults":       strings.Repeat("@ ", 200_000),
		"faulty lines": strings.Repeat("@\n", 200_000),
		"conditionals": strings.Repeat("a?(b):c=>", 100) + "<p/>",
		"recursion":    `function f(u) { f(u + "a"); fetch(u); return f(f(u)) } f(x)`,
		"reassignment": strings.Repeat(`if (x) u += "a";`, 20_000) + "fetch(u)",
	} {
		calls := Read(`fetch("/a");`+costly, marker).Calls
		if !slices.ContainsFunc(calls, func(c Call) bool { return c.URL == "/a" }) {
			t.Errorf("%s: the call was lost", name)
		}
	}
}

func FuzzRead(f *testing.F) {
	seeds := []string{
		typeScript,
		`class A{h="/a";f(e){x.post(this.h+"/"+e,{...e,b:[1]},{params:{q}})}}new A().f("\u{1F600}")`,
		"<Route path='a' element={`${b}`}></Route>;r.u=e=>({1:'a'}[e]||e)+'.js';x.open('PUT',u);x.send(new FormData)",
	}
	seeded.Fuzz(f, seeds, func(t testing.TB, source string) {
		for _, c := range Read(source, marker).Calls {
			if !slices.Contains(methods, c.Method) || c.URL == "" || strings.Contains(c.Body, Placeholder) ||
				(c.Body == "") != (c.Header.Get("Content-Type") == "") {
				t.Errorf("%q gave %+v", source, c)
			}
		}
	})
}

func FuzzReadSourceMap(f *testing.F) {
	seeds := []string{`)]}'` + "\n" + `{"version":3,"sources":["a.vue","b.ts"],"sourcesContent":["<script>fetch('/a')</script>","import ` +
		`'./c'"],"ignoreList":[2],"sections":[{"map":{}}]}`}
	seeded.Fuzz(f, seeds, func(t testing.TB, content string) {
		if r, err := ReadSourceMap([]byte(content), marker); len(r.Modules) > 0 || r.SourceMap != "" || (err != nil && len(r.Calls) > 0) {
			t.Errorf("%+v: %v", r, err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, classes := range []int{1000, 10_000} {
		var source strings.Builder
		for i := range classes {
			fmt.Fprintf(&source, `class C%d{host=env.api+"/r%[1]d";find(e){return this.h.get(this.host+"/"+e).pipe(m(t=>t.data))}}`, i)
		}
		b.Run(fmt.Sprint(classes), func(b *testing.B) {
			b.SetBytes(int64(source.Len()))
			for b.Loop() {
				Read(source.String(), marker)
			}
		})
	}
}
