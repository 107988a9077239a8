package endpoint

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
)

func withValue(value string) Template {
	return Template{URL: "http://site.invalid/?v=" + url.QueryEscape(value)}
}

func TestWrappedValues(t *testing.T) {
	for _, c := range []struct{ outer, name, inner, rewrapped string }{
		{"cGxhaW4=", "v > base64", "plain", "YSci"},
		{`{"a": {"b": 7}}`, "v > /a/b", "7", `{"a": {"b": "a'\""}}`},
		{`<a><b>7</b></a>`, "v > /a/b", "7", `<a><b>a&#39;&#34;</b></a>`},
		{"eyJhIjoiYiJ9", "v > base64 > /a", "b", "eyJhIjoiYSdcIiJ9"},
		{"706c61696e", "v > hex", "plain", "612722"},
		{"MiszMA==", "v > base64", "2+30", "YSci"},
		{"docs%2Fa.txt", "v > percent", "docs/a.txt", "a%27%22"},
		{"%7B%22a%22%3A%22b%22%7D", "v > percent > /a", "b", "%7B%22a%22%3A%22a%27%5C%22%22%7D"},
	} {
		template, outer, in := withValue(c.outer), Input{Query, "v"}, Input{Query, c.name}
		if got := template.Wrapped(outer); !slices.Equal(got, []Input{in}) || template.Value(in) != c.inner {
			t.Errorf("%s holds %v, with %q", c.outer, got, template.Value(in))
		}
		if got := template.Set(in, `a'"`).Value(outer); got != c.rewrapped {
			t.Errorf("%s became %s", c.outer, got)
		}
	}
}

func TestValuesThatAreNotUnwrapped(t *testing.T) {
	for _, value := range []string{"", "test", "Submit", "english", "12345678", "deadbeefdeadbeef", "a%20b",
		"{broken", `{"user":"ada","password":"x"}`} {
		if got := withValue(value).Wrapped(Input{Query, "v"}); got != nil {
			t.Errorf("%q holds %v", value, got)
		}
	}
}

func TestOneNameForEachRoute(t *testing.T) {
	template, name := Template{URL: "http://site.invalid/?a=1&b=2", Derives: true}, Input{Query, ParameterName}
	if got := template.Parameters(); !slices.Equal(got, []Input{{Query, "a"}, {Query, "b"}, name}) {
		t.Errorf("inputs: %v", got)
	}
	if got := template.With(name, "<x>").URL; got != template.URL+"&%3Cx%3E=1" {
		t.Errorf("probe: %s", got)
	}
	if template.SignIn = true; slices.Contains(template.Parameters(), name) {
		t.Error("a login's names are probed")
	}
}

func TestNamesThatLookLikeData(t *testing.T) {
	for _, c := range []struct{ kind, body, input, want string }{
		{FormType, "sort[name]=asc&sort[age]=desc", "sort[name] > (key)", "sort%5Bx%5D=asc&sort[age]=desc"},
		{FormType, "qty_17=2&line_1=a&user[town]=b&rows[0]=c", "qty_17 > (key)", "qty_x=2&line_1=a&user[town]=b&rows[0]=c"},
		{"application/json", `{"a": 1}`, ParameterName, `{"x":"1","a": 1}`},
	} {
		template := Template{URL: "http://site.invalid/", Header: http.Header{"Content-Type": {c.kind}}, Body: c.body}
		derived := template.Derived(template.Parameters())
		if len(derived) > 2 || derived[0].Name != c.input || template.Set(derived[0], "x").Body != c.want {
			t.Errorf("%s has %v, and becomes %s", c.body, derived, template.Set(derived[0], "x").Body)
		}
	}
}
