package apidesc

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

const marker = "assay123"

func read(t *testing.T, content string) Description {
	t.Helper()
	d, err := Read([]byte(content), marker)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func sampleFile(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func target(op Operation) string {
	path := op.Path
	for name, value := range op.Variables {
		path = strings.ReplaceAll(path, "{"+name+"}", url.PathEscape(value))
	}
	return strings.TrimSuffix(path+"?"+op.Query, "?")
}

func expectRequests(t *testing.T, d Description, want ...string) {
	t.Helper()
	var got []string
	for _, op := range d.Operations {
		got = append(got, strings.TrimSpace(op.Method+" "+op.Origin+target(op)+" "+strings.ReplaceAll(op.Body, "\r\n", "|")))
	}
	if got, want := strings.Join(got, "\n"), strings.Join(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s\nskipped %q", got, want, d.Skipped)
	}
}

// expectValid has an independent validator judge each request built from an OpenAPI 3 description.
func expectValid(t *testing.T, content string) {
	t.Helper()
	spec, err := openapi3.NewLoader().LoadFromData([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	for _, op := range read(t, content).Operations {
		route := &routers.Route{Spec: spec, Method: op.Method}
		for path, item := range spec.Paths.Map() {
			if strings.HasSuffix(op.Path, path) && len(path) > len(route.Path) {
				route.Path, route.PathItem = path, item
			}
		}
		if route.PathItem == nil {
			route.PathItem = spec.Paths.Value("/")
		}
		route.Operation = route.PathItem.GetOperation(op.Method)
		request := httptest.NewRequest(op.Method, target(op), strings.NewReader(op.Body))
		request.Header = op.Header
		err := openapi3filter.ValidateRequest(t.Context(), &openapi3filter.RequestValidationInput{
			Request: request, PathParams: op.Variables, Route: route,
			Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc},
		})
		if err != nil {
			t.Errorf("%s %s %s: %v", op.Method, target(op), op.Body, err)
		}
	}
}

func TestPublishedDescriptionsImport(t *testing.T) {
	const projectRoot = "../../.."
	folder := filepath.Join(projectRoot, "../shared/data/openapi")
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		t.Skip("the published descriptions are absent")
	}
	for name, want := range map[string]int{
		"v2.0-petstore-expanded.json": 4, "v2.0-uber.yaml": 5, "v3.0-petstore-expanded.yaml": 4, "v3.0-uspto.json": 3,
		"v3.0-link-example.yaml": 6, "v3.0-swagger-petstore.yaml": 19, "v3.1-tictactoe.yaml": 3,
		"v3.1-non-oauth-scopes.json": 1, "v3.1-webhook-example.json": 0,
	} {
		t.Run(name, func(t *testing.T) {
			content, err := os.ReadFile(filepath.Join(folder, name))
			if err != nil {
				t.Fatal(err)
			}
			d := read(t, string(content))
			if len(d.Operations) != want || len(d.Skipped) > 0 || d.Format != "OpenAPI "+name[1:4] || !Resembles(content) {
				t.Errorf("%s with %d operations, want %d; skipped %q", d.Format, len(d.Operations), want, d.Skipped)
			}
			if strings.HasPrefix(name, "v3") {
				expectValid(t, string(content))
			}
		})
	}
}

func TestRequestsSatisfyTheirSchemas(t *testing.T) {
	content := sampleFile(t, "shop.yaml")
	expectValid(t, content)
	expectRequests(t, read(t, content),
		"GET https://eu.shop.invalid/v1/items/3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b?tags=new&sizes=1%7C2&filter%5Bcolour%5D=assay123&limit=20",
		`PUT https://eu.shop.invalid/v1/items/3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b `+
			`{"name":"assay123","sku":"AAA-1111","price":10.5,"currency":"EUR",`+
			`"contact":"assay123@assay.invalid","site":"https://assay123.invalid/","password":"assay1231111","payment":{"kind":"card",`+
			`"last":"assa"}}`,
		"POST https://eu.shop.invalid/v1/search q=assay123&exact=false",
		`POST https://eu.shop.invalid/v1/photos --AssayFormBoundary|Content-Disposition: form-data; name="photo"; filename="assay123.txt"|`+
			`Content-Type: text/plain||assay123|--AssayFormBoundary--|`,
	)
}

func TestSwagger(t *testing.T) {
	expectRequests(t, read(t, sampleFile(t, "swagger.json")),
		"GET http://shop.invalid:8080/api/items?ids=1%2C2",
		"POST http://shop.invalid:8080/api/items note=assay123",
		`PUT http://shop.invalid:8080/api/items/7 <order id="1"><lines><line>assay123</line></lines></order>`,
	)
}

func withPaths(paths string) string { return "openapi: 3.1.0\npaths:\n" + paths }

func posting(path, schema string) string {
	return fmt.Sprintf("  %s: {post: {requestBody: {content: {application/json: {schema: %s}}}}}\n", path, schema)
}

func TestSchemaKeywords(t *testing.T) {
	for schema, want := range map[string]string{
		`{type: [null, integer], exclusiveMinimum: 4, multipleOf: 3}`:        "6",
		`{type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}`:           "0.5",
		`{type: Integer, maximum: -3}`:                                       "-3",
		`{prefixItems: [{const: a}, {type: boolean}]}`:                       `["a",false]`,
		`{anyOf: [{type: "null"}, {type: string, format: date}]}`:            `"2020-01-15"`,
		`{type: string, pattern: '^[a-f\d]+$', minLength: 10}`:               `"aaaaaaaaaa"`,
		`{type: string, pattern: '^(?=a)'}`:                                  `"assay123"`,
		`{additionalProperties: {type: integer}}`:                            `{"assay123":1}`,
		`{properties: {zip: {type: string, example: 12345}}, required: [a]}`: `{"zip":"12345","a":"assay123"}`,
		`{example: {to: ann@example.com, title: Hi, unit: kg, token: abcdef}}`: `{"to":"assay123@assay.invalid","title":"assay123",` +
			`"unit":"kg","token":"assay123"}`,
	} {
		expectRequests(t, read(t, withPaths(posting("/a", schema))), "POST /a "+want)
	}
}

func TestServers(t *testing.T) {
	for server, want := range map[string]string{
		"/v2/": "/v2/a", "./v2": "/v2/a", "https://user:word@other.invalid/v2": "https://other.invalid/v2/a",
		"other.invalid/v2": "https://other.invalid/v2/a", "{base}/v2": "/v2/a", "{scheme}://{host}/v2": "/v2/a",
		"https://{host}/v2": "/v2/a", "file:///": "/a",
	} {
		expectRequests(t, read(t, withPaths("  //a: {get: {}}\n")+fmt.Sprintf("servers: [{url: %q}]", server)), "GET "+want)
	}
}

func TestPathsAreEscapedAndStyled(t *testing.T) {
	expectRequests(t, read(t,
		withPaths("  /é b/{x}{y}/{z}?v=2: {get: {parameters: [{name: x, in: path, example: a/b}, {name: y, in: path, style: matrix}]}}\n")),
		"GET /%C3%A9%20b/a%2Fb;y=assay123/1?v=2")
}
