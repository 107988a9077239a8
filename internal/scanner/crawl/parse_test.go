package crawl

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

func requestsOf(links []link) []string {
	base := &url.URL{Scheme: "http", Host: "shop.invalid", Path: "/page"}
	var requests []string
	for _, l := range links {
		if v, ok := l.visit(base, marker); ok && l.call {
			requests = append(requests, strings.TrimSpace(v.Method+" "+strings.TrimPrefix(v.URL, origin)+" "+v.Body))
		}
	}
	return requests
}

func TestForms(t *testing.T) {
	for page, want := range map[string][]string{
		`<form action="/s?old=1"><input name=q><input name=user_id><input type=hidden name=h><input name=off disabled></form>`: {
			"GET /s?q=assay123456&user_id=1&h=",
		},
		`<form><input name=a pattern="\d{3}"><input name=b maxlength=2 value=own><textarea name=c minlength=12></textarea>`: {
			"GET /page?a=111&b=own&c=assay123456x",
		},
		`<form method=POST id=f><select name=s><option value="">pick<option>one<option>two</select><textarea name=t></textarea>
			<input type=radio name=r value=a><input type=radio name=r value=b checked><input type=checkbox name=c><input type=reset name=z>
			<input type=submit name=go value=Go><button formaction=/other name=b value=1>Other</button></form><input form=f type=email name=e>`: {
			"POST /page s=one&t=assay123456&r=b&go=Go&e=assay123456%40assay.invalid",
			"POST /other s=one&t=assay123456&r=b&b=1&e=assay123456%40assay.invalid",
		},
	} {
		if got := requestsOf(readHTML(page, marker).links); !slices.Equal(got, want) {
			t.Errorf("%s gave %q", page, got)
		}
	}
}

func TestAMultipartFormUploadsOnlyTheMarker(t *testing.T) {
	links := readHTML(`<form method=post enctype="multipart/form-data"><input name=note><input type=file name=f></form>`, marker).links
	v, _ := links[0].visit(&url.URL{Scheme: "http", Host: "shop.invalid"}, marker)
	if len(v.Inputs) != 2 || v.Value(v.Inputs[0]) != marker || !strings.Contains(v.Body, `filename="assay123456.txt"`) {
		t.Errorf("%+v", v)
	}
}

func TestScriptCalls(t *testing.T) {
	for source, want := range map[string]string{
		`fetch("/a?q=" + encodeURIComponent(q) + "&id=" + id)`: "GET /a?q=assay123456&id=1",
		"const API = '/v1';\nfetch(`${API}/users/${user.id}`)": "GET /v1/users/1",
		`fetch('/a', {method: 'post', body: JSON.stringify({name, n: 2, "o": {t: ['x, y'], e: f(a, b)}})})`: `POST /a {"name":"assay123456",` +
			`"n":2,"o":{"t":["x, y"],"e":"assay123456"}}`,
		"const data = {\n a: 'b'\n}\nfetch('/a', {method: 'POST', body: JSON.stringify(data)})": `POST /a {"a":"b"}`,
		`fetch('/a', {method: 'POST', body: '{"a": 1}'})`:                                       `POST /a {"a": 1}`,
		`axios.put('/a/' + id, {b: true})`:                                                      `PUT /a/1 {"b":true}`,
		`axios.get('/a', {params: {q: term}})`:                                                  "GET /a?q=assay123456",
		`$.post("save.php", {a: "b"}, done)`:                                                    "POST /save.php a=b",
		`$.ajax({url: "/a", type: "POST", data: {a: x}})`:                                       "POST /a a=assay123456",
		`x.open("POST", "/a", true); x.send("a=" + value)`:                                      "POST /a a=assay123456",
		`cache.get("key"); window.open("about:blank"); fetch(unknown)`:                          "",
	} {
		if got := strings.Join(requestsOf(readHTML("<script>"+source+"</script>", marker).links), "\n"); got != want {
			t.Errorf("%s gave %q, want %q", source, got, want)
		}
	}
}
