package apidesc

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

const uploadedMarker = `--AssayFormBoundary|Content-Disposition: form-data; name="f"; filename="assay123.txt"|Content-Type: ` +
	`text/plain||assay123|--AssayFormBoundary--|`

func TestGraphQLOperationsAreValid(t *testing.T) {
	source := sampleFile(t, "shop.graphql")
	d := read(t, source)
	expectRequests(t, d,
		`POST  {"query":"query notes($first: Int, $order: Order, $filter: Filter) { notes(first: $first, order: $order, `+
			`filter: $filter) { edges { node { id text } } } }",`+
			`"variables":{"first":1,"order":"NEWEST","filter":{"text":"assay123","since":"2020-01-15T12:00:00Z"}}}`,
		`POST  {"query":"query search($terms: [String!]!) { search(terms: $terms) { ... `+
			`on User { id name } } }","variables":{"terms":["assay123"]}}`,
		`POST  {"query":"query version { version }","variables":{}}`,
		`POST  {"query":"mutation addNote($to: ID!, $note: NoteInput!) { addNote(to: $to, note: $note) { id text } }",`+
			`"variables":{"to":"1","note":{"text":"assay123","email":"assay123@assay.invalid","stars":5}}}`,
	)
	if len(d.Skipped) != 0 || len(d.NeverTested) != 1 || !strings.HasPrefix(d.NeverTested[0], "subscription added") {
		t.Errorf("skipped %q", d.Skipped)
	}
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: source})
	for _, op := range d.Operations {
		var request struct {
			Query     string
			Variables map[string]any // The validator takes no other type.
		}
		if err := json.Unmarshal([]byte(op.Body), &request); err != nil {
			t.Fatal(err)
		}
		document, faults := gqlparser.LoadQueryWithRules(schema, request.Query, nil)
		if faults != nil {
			t.Fatal(faults)
		}
		if _, err := validator.VariableValues(schema, document.Operations[0], request.Variables); err != nil {
			t.Errorf("%s: %v", op.Body, err)
		}
	}
	if _, faults := gqlparser.LoadQueryWithRules(schema, IntrospectionQuery, nil); faults != nil {
		t.Error(faults)
	}
}

func TestIntrospection(t *testing.T) {
	expectRequests(t, read(t, sampleFile(t, "introspection.json")),
		`POST  {"query":"query user($ids: [ID]!, $by: By, $limit: Int) { user(ids: $ids, by: $by, limit: $limit) { id } }",`+
			`"variables":{"ids":["1"],"by":{"role":"READER"},"limit":10}}`)
}

func TestHAR(t *testing.T) {
	d := read(t, sampleFile(t, "shop.har"))
	expectRequests(t, d,
		"GET https://shop.invalid/u/assay123/notes?q=tea",
		`POST https://shop.invalid/api/notes {"text":"assay123","stars":4,"user":{"password":"assay123"}}`,
		"POST https://shop.invalid/login user=assay123%40assay.invalid&pass=assay123",
		`POST https://shop.invalid/soap <a><w:Password type="t">assay123</w:Password><b>1</b></a>`,
		`POST https://shop.invalid/graphql {"query":"mutation { login(password: \"assay123\") }"}`,
		"POST https://shop.invalid/upload "+uploadedMarker,
	)
	if header := d.Operations[0].Header; len(header) != 1 || header.Get("X-Tenant") != "north" {
		t.Errorf("%v", header)
	}
}

func TestPostman(t *testing.T) {
	d := read(t, sampleFile(t, "postman.json"))
	expectRequests(t, d,
		"GET https://shop.invalid/v1/notes/7?sort=new",
		`POST /users/1/notes?t=assay123 {"stars":1,"by":"assay123@assay.invalid"}`,
		"PUT http://shop.invalid:81/form unit=kg",
		"POST https://shop.invalid/v1/upload "+uploadedMarker,
		"POST https://shop.invalid/v1/file assay123",
		`POST https://shop.invalid/v1/graphql {"query":"query ($n: Int) { a(n: $n) }","variables":{"n":2}}`,
		"GET https://shop.invalid/short",
	)
	if first := d.Operations[0]; first.Path != "/v1/notes/{id}" || first.Label != "Find" || len(first.Header) > 0 || len(d.Skipped) != 1 {
		t.Errorf("%+v, skipped %q", first, d.Skipped)
	}
}

func TestNoCredentialIsImported(t *testing.T) {
	for name, secret := range map[string]string{"shop.har": "hidden", "postman.json": "hidden", "shop.yaml": "not-for-scans"} {
		if all := fmt.Sprint(read(t, sampleFile(t, name))); strings.Contains(all, secret) {
			t.Errorf("%s gave %s", name, all)
		}
	}
}
