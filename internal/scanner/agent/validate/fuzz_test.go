package validate

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/spec"
)

func FuzzAModelsRequestIsPlainHTTP(f *testing.F) {
	seeds := []string{`{"method":"post","url":"/a/{{id}}?b=1#c","form":{"n":1,"t":"{{token}}"},"form_page":"/a"}`,
		`{"method":"PUT","url":"HTTP://shop.invalid:80","json":{"a":["{{id}}"]}}`}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		var request Request
		if json.Unmarshal([]byte(text), &request) != nil {
			return
		}
		template, err := request.Template("http://shop.invalid/", nil)
		if err != nil {
			return
		}
		if u, err := url.Parse(template.URL); err != nil || u.User != nil || u.Fragment != "" ||
			!strings.HasPrefix(u.Scheme, "http") || !slices.Contains(spec.RuleMethods, template.Method) {
			t.Errorf("%+v: %v", template, err)
		}
	})
}
