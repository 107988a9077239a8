package apidesc

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
)

var samples = []string{
	"shop.yaml", "swagger.json", "shop.graphql", "introspection.json", "shop.har", "postman.json",
	"insomnia.json", "insomnia.yaml", "shop.wsdl",
}

func expectSkipped(t *testing.T, d Description, want ...string) {
	t.Helper()
	if !slices.EqualFunc(d.Skipped, want, strings.HasPrefix) {
		t.Errorf("skipped %q, want %q", d.Skipped, want)
	}
}

func TestASchemaThatRefersToItself(t *testing.T) {
	d := read(t,
		withPaths(posting("/tree", `{$ref: "#/Tree"}`)+posting("/endless", `{$ref: "#/Endless"}`)+posting("/circle", `{$ref: "#/Circle"}`))+`
Tree: {required: [name, children], properties: {name: {}, parent: {$ref: "#/Tree"}, children: {items: {$ref: "#/Tree"}}}}
Endless: {required: [next], properties: {next: {$ref: "#/Endless"}}}
Circle: {allOf: [{$ref: "#/Circle"}]}`)
	expectRequests(t, d, `POST /tree {"name":"assay123","children":[]}`, "POST /circle {}")
	expectSkipped(t, d, "POST /endless: its schema requires itself")
}

func TestOneBadOperationInTen(t *testing.T) {
	var good string
	for i := range 9 {
		good += posting(fmt.Sprint("/good", i), "{type: object}")
	}
	for bad, want := range map[string]string{
		posting("/bad", `{$ref: "#/nothing"}`):         `POST /bad: $ref "#/nothing" names nothing`,
		"  /bad: {get: {parameters: [{in: query}]}}\n": "GET /bad: a parameter lacks name",
		"  /bad: {get: {parameters: none}}\n":          "GET /bad: its parameters are not a list",
		"  /bad: {get: 7}\n":                           "GET /bad: it is not a mapping",
		"  /bad: {gte: {}}\n":                          `GTE /bad: "gte" is not a method`,
		"  /bad: {$ref: '#/paths/~1bad'}\n":            "/bad: its references go round",
	} {
		d := read(t, withPaths(bad+good))
		if expectSkipped(t, d, want); len(d.Operations) != 9 || d.Operations[0].Origin != "" {
			t.Errorf("%s gave %+v", bad, d.Operations)
		}
	}
}

func TestNothingIsFetchedOrOpened(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer other.Close()
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(`{"const": "opened"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, ref := range []string{other.URL + "/schema.json#/A", file, "file://" + file} {
		external := fmt.Sprintf("{$ref: %q}", ref)
		d := read(t,
			withPaths(posting("/a", external)+posting("/b", "{properties: {c: "+external+", d: {}}}"))+"servers: [{url: '"+other.URL+"'}]")
		expectRequests(t, d, "POST "+other.URL+`/b {"d":"assay123"}`)
		expectSkipped(t, d, "POST /a: $ref ", `POST /b: imported without "c"`)
	}
}

func TestExpansionIsBounded(t *testing.T) {
	slow.Test(t)
	var levels strings.Builder
	levels.WriteString("a0: &a0 [x]\nm0: &m0 {a: 1}\nr0: {}\no0: {}\n")
	for i := 1; i <= 30; i++ {
		fmt.Fprintf(&levels, "a%d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d]\nm%[1]d: &m%[1]d {<<: [*m%[2]d, *m%[2]d]}\n", i, i-1)
		fmt.Fprintf(&levels, "r%d: {required: [a, b], properties: {a: {$ref: '#/r%[2]d'}, b: {$ref: '#/r%[2]d'}}}\n", i, i-1)
		fmt.Fprintf(&levels, "o%d: {properties: {a: {$ref: '#/o%[2]d'}, b: {$ref: '#/o%[2]d'}}}\n", i, i-1)
	}
	d := read(t, levels.String()+withPaths(posting("/aliases", "{example: *a30}")+posting("/required", "{$ref: '#/r30'}")+
		posting("/long", "{type: string, minLength: 99999999999}")+posting("/many", "{type: array, minItems: 99999999999}")+
		posting("/optional", "{$ref: '#/o30'}")+posting("/merged", "{example: *m30}")+posting("/own", "&own {properties: {a: *own}}")))
	const tooLarge = ": its request would be too large"
	expectSkipped(t, d, "POST /aliases"+tooLarge, "POST /required"+tooLarge, "POST /long"+tooLarge, "POST /many"+tooLarge)
	if len(d.Operations) != 3 || len(d.Operations[0].Body) > 1000 || d.Operations[1].Body != `{"a":1}` {
		t.Errorf("%+v", d.Operations)
	}
	d = read(t, `{"variable": [{"key": "a", "value": "`+strings.Repeat("{{a}}", 1000)+`"}], "item": [{"name": "x", "request": "/{{a}}"}]}`)
	expectSkipped(t, d, "x: ")
}

func TestOperationsBeyondTheLimitAreCounted(t *testing.T) {
	var paths strings.Builder
	for i := range maxOperations + 2 {
		fmt.Fprintf(&paths, "  /a%d: {get: {}}\n", i)
	}
	d := read(t, withPaths(paths.String()))
	if expectSkipped(t, d, "2 operations are beyond"); len(d.Operations) != maxOperations {
		t.Errorf("%d operations", len(d.Operations))
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		}
	}
	otherCase := strings.NewReplacer("openapi:", "OpenAPI:", "paths:", "Paths:", "get:", "GET:", "put:",
		"Put:", "type: integer", "Type: Integer",
		"in: query", "In: Query", "requestBody", "requestbody", "required: true", "required: TRUE", "application/json", "Application/JSON",
		`"swagger"`, `"Swagger"`, `"post"`, `"POST"`, `"formData"`, `"formdata"`, `"method": "POST"`, `"Method": "post"`, `"OBJECT"`, `"object"`)
	for _, name := range samples {
		clean := sampleFile(t, name)
		for variant, save := range map[string]func(string) string{
			"a byte-order mark": func(s string) string { return "\uFEFF" + s },
			"CRLF":              strings.NewReplacer("\n", "\r\n").Replace,
			"CR":                strings.NewReplacer("\n", "\r").Replace,
			"UTF-16LE":          utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian), "other case": otherCase.Replace,
		} {
			if got := read(t, save(clean)); !reflect.DeepEqual(got, read(t, clean)) || !Resembles([]byte(save(clean))) {
				t.Errorf("%s with %s gave %+v", name, variant, got)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		" \n":                             "is empty",
		"<!doctype html>":                 "is HTML",
		"openapi: 3.0.0\nx: caf\xe9":      "UTF-8",
		"{\n\"openapi\": \"3.0.0\",\n}":   "not valid JSON at line 3",
		"openapi: 3.0.0\npaths:\n\t/a:":   "not valid YAML (line 3",
		"openapi: \"4.0\\e[31m\"":         `has version "4.0 [31m"`,
		"a:\n\tb: 1":                      "not tabs",
		"```yaml\nopenapi: 3.0.0\n```":    "Markdown fence",
		"// Shop\n{}":                     "a comment",
		"paths: {}":                       "openapi: 3.0.3",
		"type Query {\n a: }":             "GraphQL schema at line 2",
		"type User { a: ID }":             "no Query or Mutation type",
		`{"errors": [{"message": "x"}]}`:  "introspection may be turned off",
		`{"requests": []}`:                "version 2.1",
		"<definitions xmlns='wsdl'>\n<a>": "not valid XML at line 2",
		"<description xmlns='http://www.w3.org/ns/wsdl'/>": "not WSDL 1.1",
		"name: notes": "no known format",
		strings.Repeat("[", 999) + strings.Repeat("]", 999): "nested",
		"type Query { a: " + strings.Repeat("[", 999):       "nested",
	} {
		if _, err := Read([]byte(content), marker); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %s", content, err, want)
		}
	}
}

func TestOtherContentDoesNotResembleADescription(t *testing.T) {
	for _, content := range []string{"", `<p>"openapi": "3.0.0"</p>`, `{"tags": ["swagger"]}`, `x = {"swagger": "2.0"}`,
		"Which type of query?"} {
		if Resembles([]byte(content)) {
			t.Errorf("%q does", content)
		}
	}
}

func FuzzRead(f *testing.F) {
	seeds := make([]string, len(samples))
	for i, name := range samples {
		seeds[i] = sampleFile(f, name)
	}
	seeded.Fuzz(f, seeds, func(t testing.TB, content string) {
		d, err := Read([]byte(content), marker)
		if err != nil && strings.ContainsAny(err.Error(), "\n\r\x1b") {
			t.Errorf("%q", err)
		}
		for _, op := range d.Operations {
			u, err := url.Parse("http://shop.invalid" + target(op))
			if err != nil || u.Host != "shop.invalid" || !slices.Contains(methods, op.Method) ||
				(op.Body == "") != (op.Header.Get("Content-Type") == "") {
				t.Errorf("%+v: %v", op, err)
			}
		}
	})
}
