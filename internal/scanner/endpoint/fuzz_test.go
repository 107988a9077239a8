package endpoint

import (
	"strings"
	"testing"
	"unicode/utf8"

	"assay/internal/devtools/seeded"
	"assay/internal/scanner/endpoint/pathshape"
)

// fuzzInputs checks that a probe changes its own input, and no other, also after its template was stored.
func fuzzInputs(f *testing.F, build func(text string) Template, seeds ...string) {
	const probe = `a'"<&> =;/%é`
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		template := build(text)
		inputs := template.Parameters()
		inputs = inputs[:min(len(inputs), 8)]
		for _, in := range inputs {
			// A target's own field may have a name that is reserved here.
			if in.IsName() || strings.Contains(in.Name, layerSign) {
				continue
			}
			if utf8.ValidString(text) && !utf8.ValidString(in.Name) {
				t.Errorf("JSON cannot store the name %q", in.Name)
			}
			changed := template.Set(in, probe)
			for _, other := range inputs {
				want := template.Value(other)
				if other == in {
					want = probe
				}
				if other == in && in.In == Multipart && strings.Contains(in.Name, fileNameEnding) {
					want = strings.ReplaceAll(probe, "/", "_")
				}
				if got := changed.Value(other); got != want && !strings.Contains(other.Name, layerSign) {
					t.Fatalf("after setting %v, %v is %q, want %q", in, other, got, want)
				}
			}
		}
	})
}

func like(template Template) func(string) Template {
	return func(body string) Template {
		return Template{URL: "http://shop.invalid/", Header: template.Header, Body: body}
	}
}

func FuzzFormInputs(f *testing.F) {
	fuzzInputs(f, like(formPost), formPost.Body, "caf%E9=%zz&&=1&a[b]")
}

func FuzzJSONInputs(f *testing.F) {
	fuzzInputs(f, like(jsonPost), jsonPost.Body, `[{"":1e3,"~":"\u00e9"}]`)
}

func FuzzXMLInputs(f *testing.F) {
	fuzzInputs(f, like(xmlPost), xmlPost.Body, `<a b="1" c='2'><d/>e</a>`)
}

func FuzzMultipartInputs(f *testing.F) { fuzzInputs(f, like(multipartPost), multipartPost.Body) }

func FuzzGraphQLInputs(f *testing.F) {
	fuzzInputs(f, like(graphQLPost), graphQLPost.Body, "["+graphQLPost.Body+"]")
}

func FuzzQueryInputs(f *testing.F) {
	fuzzInputs(f, func(query string) Template { return Template{URL: "http://shop.invalid/?" + query} },
		splitURL(graphQLGet.URL).query, "a=1&a=2&b")
}

func FuzzWrappedInputs(f *testing.F) {
	const probe = "a probe's text"
	seeded.Fuzz(f, []string{`{"a":"eyJiIjoiY2RlZiJ9","c":[1]}`, "eyJ0aGVtZSI6ImRhcmsifQ==", "%7B%22a%22%3A%22b%22%7D"},
		func(t testing.TB, value string) {
			outer := Input{Query, "x"}
			template := formPost.Set(outer, value)
			for _, in := range template.Wrapped(outer) {
				if changed := template.Set(in, probe); changed.Value(in) != probe || changed.Value(Input{Query, "y"}) != "~" {
					t.Errorf("%v is %q in %s", in, changed.Value(in), changed.URL)
				}
			}
		})
}

func FuzzFoldingIsIdempotent(f *testing.F) {
	seeded.Fuzz(f, []string{"/books/12/item-7.html;v=1", "/2024/may/caf%C3%A9_3", "/c/cus_9s6XKzkNRiz8i3/12-red-shoe"},
		func(t testing.TB, path string) {
			route := pathshape.Of(path)
			if pathshape.Of(route) != route || strings.Count(route, "/") != strings.Count(path, "/") {
				t.Errorf("%q folds again to %q", route, pathshape.Of(route))
			}
		})
}
