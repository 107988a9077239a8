package endpoint

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/scanner/endpoint/pathshape"
)

func post(contentType, body string) Template {
	return Template{Method: http.MethodPost, URL: "http://shop.invalid/a/7?x=1&y=%7e",
		Header: http.Header{"Content-Type": {contentType}}, Body: body}
}

var (
	formPost      = post("application/x-www-form-urlencoded", "b=2&a=one+two&b=3")
	jsonPost      = post("application/json", `{"user": {"a/b": "x", "age": 7}, "tags": ["t", null]}`)
	multipartPost = post("multipart/form-data; boundary=B", "--B\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\nhi\r\n"+
		"--B\r\nContent-Disposition: form-data; name=\"f\"; filename=\"f.txt\"\r\n\r\ndata\r\n--B--\r\n")
	xmlPost = post("application/soap+xml", `<?xml version="1.0" encoding="ISO-8859-1"?>
		<s:o xmlns:s="urn:s" id = '7'><!-- c --><l>a &amp; b</l><l n="x"/><t><![CDATA[<b>]]></t></s:o>`)
	graphQLPost = post("application/json",
		`{"operationName": "A", "query": "query A($id: Int) { a }", "variables": {"id": 7, "by": {"name": "x"}}, "extensions": {"v": 1}}`)
	graphQLGet = Template{Method: http.MethodGet, URL: "http://shop.invalid/a/7?x=1&y=%7e&query=%7Ba%7D&variables=%7B%22id%22:7%7D"}
)

func TestParameters(t *testing.T) {
	query := []Input{{Query, "x"}, {Query, "y"}}
	for _, c := range []struct {
		template Template
		want     []Input
	}{
		{formPost, []Input{{Form, "b"}, {Form, "a"}, {Form, "b (2)"}}},
		{jsonPost, []Input{{JSON, "/user/a~1b"}, {JSON, "/user/age"}, {JSON, "/tags/0"}, {JSON, "/tags/1"}}},
		{multipartPost, []Input{{Multipart, "note"}, {Multipart, "f (filename)"}}},
		{post("application/json", `{"a": `), nil},
		{xmlPost, []Input{{XML, "/s:o/@id"}, {XML, "/s:o/l"}, {XML, "/s:o/l[2]/@n"}, {XML, "/s:o/l[2]"}, {XML, "/s:o/t"}}},
		{post("text/xml", "<a><b>1</b></c>"), nil},
		{post("text/xml", "<a><b>1</b>"), nil},
		{graphQLPost, []Input{{GraphQL, "id"}, {GraphQL, "by/name"}}},
		{graphQLGet, []Input{{GraphQL, "id"}}},
		{post("application/json", `[{"query": "{ a }", "variables": null}, {"query": "{ b }", "variables": {"n": 1}}]`),
			[]Input{{GraphQL, "1/n"}}},
		{post("application/json", `{"extensions": {"persistedQuery": {"version": 1}}, "variables": {"n": 1}}`), []Input{{GraphQL, "n"}}},
		{post("application/json", `{"query": "query tea", "variables": {"n": 1}}`), []Input{{JSON, "/query"}, {JSON, "/variables/n"}}},
	} {
		if got := c.template.Parameters(); !slices.Equal(got, slices.Concat(query, c.want)) {
			t.Errorf("%s: %v", c.template.Body, got)
		}
	}
}

func TestSettingOneInputChangesNoOther(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		template := rapid.SampledFrom([]Template{formPost, jsonPost, multipartPost, xmlPost, graphQLPost, graphQLGet}).Draw(t, "template")
		inputs := append(template.Parameters(), Input{Path, "1"}, Input{Path, "2"})
		in, value := rapid.SampledFrom(inputs).Draw(t, "input"), rapid.String().Draw(t, "value")
		if in.In == XML {
			value = rapid.StringMatching(`[\t\r\n -~é]*`).Draw(t, "text that XML can hold")
		}
		if strings.Contains(in.Name, fileNameEnding) {
			value = rapid.StringMatching(`\w[\w '"<>;=é]*`).Draw(t, "a name that is no path")
		}
		changed := template.Set(in, value)
		for _, other := range inputs {
			want := template.Value(other)
			if other == in {
				want = value
			}
			if got := changed.Value(other); got != want {
				t.Fatalf("%v is %q, want %q", other, got, want)
			}
		}
	})
}

func TestWith(t *testing.T) {
	withCookies := formPost.Set(Input{Cookie, "a"}, "1").Set(Input{Cookie, "b"}, "2")
	for got, want := range map[string]string{
		formPost.With(Input{Query, "x"}, "a&b").URL:                            "http://shop.invalid/a/7?x=a%26b&y=%7e",
		formPost.With(Input{Path, "2"}, "../x").URL:                            "http://shop.invalid/a/..%2Fx?x=1&y=%7e",
		string(jsonPost.With(Input{JSON, "/user/age"}, "8").Body):              `{"user": {"a/b": "x", "age": 8}, "tags": ["t", null]}`,
		string(jsonPost.With(Input{JSON, "/user/age"}, "7<").Body):             `{"user": {"a/b": "x", "age": "7<"}, "tags": ["t", null]}`,
		formPost.With(Input{Header, "Referer"}, "a\r\nb").Header["Referer"][0]: "a%0D%0Ab",
		withCookies.With(Input{Cookie, "a"}, `';x="`).Header.Get("Cookie"):     "a='%3Bx=%22; b=2",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	probe := formPost.With(Input{Header, "Referer"}, "x")
	if !probe.Probe || probe.Original.Header.Get("Referer") != "" || formPost.Header.Get("Referer") != "" {
		t.Errorf("the probe is not marked, or changed its template: %+v", probe)
	}
}

func TestXMLAndGraphQLKeepTheirOtherBytes(t *testing.T) {
	for _, c := range []struct {
		template        Template
		in              Input
		value, from, to string
	}{
		{xmlPost, Input{XML, "/s:o/@id"}, "'<", "'7'", "'&#39;&lt;'"},
		{xmlPost, Input{XML, "/s:o/l[2]"}, "v", `<l n="x"/>`, `<l n="x">v</l>`},
		{xmlPost, Input{XML, "/s:o/t"}, "]]>", "<![CDATA[<b>]]>", "]]&gt;"},
		{graphQLPost, Input{GraphQL, "id"}, "8", `"id": 7`, `"id": 8`},
		{graphQLPost, Input{GraphQL, "by/name"}, `"`, `"x"`, `"\""`},
	} {
		if got, want := c.template.Set(c.in, c.value).Body, strings.Replace(c.template.Body, c.from, c.to, 1); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryIdFoldsToOneRoute(t *testing.T) {
	ids := rapid.OneOf(
		rapid.StringMatching(`[0-9]{1,19}`), rapid.StringMatching(`[0-9a-f]{24}`), rapid.StringMatching(`20[0-9]{2}-[01][0-9]-[0-3][0-9]`),
		rapid.StringMatching(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
	)
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		route := pathshape.Of(fmt.Sprintf("/users/%s/files/%s", ids.Draw(t, "user"), ids.Draw(t, "file")))
		if route != "/users/{id}/files/{id}" || pathshape.Of(route) != route ||
			!slices.Equal(PathInputs(route), []Input{{Path, "2"}, {Path, "4"}}) {
			t.Fatal(route)
		}
	})
}
