package crawl

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/apidesc"
)

func TestDescriptionsAreFoundAsTheTypeSays(t *testing.T) {
	const asJSON = "application/json\x00"
	viewer := `<div id="swagger-ui"></div><script src="./swagger-initializer.js"></script>`
	for name, c := range map[string]struct {
		scan  spec.Type
		site  map[string]string
		found string
	}{
		"usual address":      {spec.API, map[string]string{"/v3/api-docs": asJSON + petsDescription}, "/v3/api-docs"},
		"full looks too":     {spec.Full, map[string]string{"/openapi.json": asJSON + petsDescription}, "/openapi.json"},
		"web does not":       {spec.Web, map[string]string{"/openapi.json": asJSON + petsDescription}, ""},
		"web comes across":   {spec.Web, map[string]string{"/": "<a href=/spec>.</a>", "/spec": asJSON + petsDescription}, "/spec"},
		"api reads no links": {spec.API, map[string]string{"/": "<a href=/spec>.</a>", "/spec": asJSON + petsDescription}, ""},
		"viewer": {spec.API, map[string]string{
			"/docs": "redirect\x00/docs/", "/docs/": viewer, "/spec": asJSON + petsDescription,
			"/docs/swagger-initializer.js": "text/javascript\x00" + `window.ui = SwaggerUIBundle({url: "/spec"})`,
		}, "/spec"},
		"embedded": {spec.API, map[string]string{
			"/api-docs":               viewer,
			"/swagger-initializer.js": "text/javascript\x00" + `var options = {"swaggerDoc": ` + petsDescription + `, "other": 1}`,
		}, "/swagger-initializer.js"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, spec.WritesNone, petShop(c.site))
			r.Type = c.scan
			var want []Description
			if c.found != "" {
				want = []Description{{"OpenAPI 3.0", origin + c.found, 7}}
			}
			if got := r.crawl(t).Notes.Descriptions; !slices.Equal(got, want) || (len(r.sent("GET /pets/41/toys/ball")) > 0) != (want != nil) {
				t.Errorf("found %+v with %q", got, r.log)
			}
		})
	}
}

func TestTheTargetIsTheBaseOfADescription(t *testing.T) {
	r := newRig(t, spec.WritesCareful, nil)
	for _, c := range []struct{ path, target, from, want string }{
		{"/pets", "/api/v1", "", "/api/v1/pets"}, {"/api/v1/pets", "/api/v1", "", "/api/v1/pets"}, {"/pets", "/docs", "", "/pets"},
		{"/pets", "/api/v1.0/", "", "/api/v1.0/pets"}, {"/pets", "/rest/2.1", "", "/rest/2.1/pets"}, {"/pets", "/blog/a.b", "", "/pets"},
		{"/pets", "/v1.2-beta", "", "/v1.2-beta/pets"}, {"/v1.0/pets", "/v1.0", "", "/v1.0/pets"},
		{"", "", "", "/graphql"}, {"", "/gql", "", "/gql"}, {"", "/", origin + "/query", "/query"},
		{"", "/", origin + "/schema.graphql", "/graphql"},
	} {
		d := apidesc.Description{Operations: []apidesc.Operation{{Method: http.MethodGet, Origin: "https://elsewhere.invalid", Path: c.path}}}
		if visits := r.Described(d, origin+c.target, c.from); len(visits) != 1 || visits[0].URL != origin+c.want {
			t.Errorf("%+v gave %+v", c, visits)
		}
	}
}

func TestADotDoesNotMakeAnAPIsBaseAFile(t *testing.T) {
	for target, base := range map[string]string{
		"/api/v1.0": "/api/v1.0", "/Shop.Api": "/Shop.Api", "/odata/Shop.svc": "/odata/Shop.svc", "/api.php/": "/api.php", "/index.html": "",
	} {
		r := newRig(t, spec.WritesNone, pages(map[string]string{
			base + "/openapi.json": "application/json\x00" + `{"openapi": "3.0.0", "paths": {"/pets": {"get": {}}}}`,
		}))
		r.Type = spec.API
		r.finish(t, NewState(LimitsFor(spec.Quick), r.Seeds(origin+target, nil)), slices.Clone)
		given := r.Described(apidesc.Description{Operations: []apidesc.Operation{{Method: http.MethodGet, Path: "/pets"}}}, origin+target, "")
		if len(r.sent("GET "+base+"/pets")) == 0 || given[0].URL != origin+base+"/pets" {
			t.Errorf("%s gave %s, and sent %q", target, given[0].URL, r.log)
		}
	}
}

const booksSchema = `{"data": {"__schema": {"queryType": {"name": "Query"}, "types": [
	{"kind": "OBJECT", "name": "Book", "fields": [{"name": "id", "args": [], "type": {"kind": "SCALAR", "name": "ID"}}]},
	{"kind": "OBJECT", "name": "Query", "fields": [
		{"name": "books", "args": [], "type": {"kind": "LIST", "ofType": {"kind": "OBJECT", "name": "Book"}}},
		{"name": "newest", "args": [], "type": {"kind": "OBJECT", "name": "Book"}},
		{"name": "book", "args": [{"name": "id", "type": {"kind": "SCALAR", "name": "ID"}}], "type": {"kind": "OBJECT", "name": "Book"}}]}]}}}`

func library(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch asked := string(body) + r.URL.RawQuery; {
	case r.URL.Path == "/closed" && r.Method == http.MethodPost:
		writeJSON(w, http.StatusOK, `{"errors": [{"message": "introspection is disabled"}]}`)
	case r.URL.Path != "/graphql":
		pages(map[string]string{"/page": "page", "/broken.json": "application/json\x00{\"openapi\": "})(w, r)
	case strings.Contains(asked, "__schema"):
		writeJSON(w, http.StatusOK, booksSchema)
	case asked == "":
		writeJSON(w, http.StatusBadRequest, `{"errors": [{"message": "no query"}]}`)
	default:
		writeJSON(w, http.StatusOK, `{"data": {"books": [{"id": "b-77"}]}}`)
	}
}

func TestEachGraphQLOperationIsARoute(t *testing.T) {
	for _, scanType := range []spec.Type{spec.API, spec.Web} {
		r := newRig(t, spec.WritesCareful, library)
		r.Type = scanType
		var operations []string
		for _, route := range r.crawl(t).Surface(nil) {
			if route.Operation != "" {
				operations = append(operations, fmt.Sprint(route.Operation, " ", strings.Contains(route.Body, "b-77")))
			}
		}
		if slices.Sort(operations); !slices.Equal(operations, []string{"query book true", "query books false", "query newest false"}) {
			t.Errorf("%s: operations %q after %.100q", scanType, operations, r.log)
		}
	}
}

func (r *rig) readDescription(t *testing.T, address string) (apidesc.Description, error) {
	source, err := r.FetchDescription(t.Context(), address)
	if err != nil {
		return apidesc.Description{}, err
	}
	return r.ImportDescription(t.Context(), source)
}

func TestReadingADescriptionNamesTheCause(t *testing.T) {
	if d, err := newRig(t, spec.WritesNone, library).readDescription(t, origin+"/graphql"); err != nil || len(d.Operations) != 3 {
		t.Errorf("got %+v, %v", d, err)
	}
	for address, cause := range map[string]string{
		origin + "/gone.json": "status 404", origin + "/page": "web page", origin + "/closed": "refuses introspection",
		origin + "/broken.json": "JSON", "http://other.invalid/openapi.json": "scope",
	} {
		if _, err := newRig(t, spec.WritesCareful, library).readDescription(t, address); err == nil ||
			!strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave %v", address, err)
		}
	}
}

func TestReferencesAreFetchedThroughTheGate(t *testing.T) {
	const asYAML = "application/yaml\x00"
	site := pages(map[string]string{
		"/": "<a href=/spec/main.yaml>.</a>", "/latest": "redirect\x00/spec/main.yaml",
		"/spec/main.yaml": asYAML + `openapi: 3.0.0
paths: {/pets: {$ref: moved.yaml}, /toys: {$ref: /parts/pets.yaml}, /gone: {$ref: gone.yaml}, /away: {$ref: away.yaml},
  /other: {$ref: "http://other.invalid/a.yaml?key=hidden"}, /page: {$ref: /}}`,
		"/spec/moved.yaml": "redirect\x00/parts/pets.yaml", "/spec/away.yaml": "redirect\x00http://other.invalid/a.yaml",
		"/parts/pets.yaml": asYAML + "get: {parameters: [{$ref: kind.yaml}], responses: {200: {$ref: reply.yaml}}}",
		"/parts/kind.yaml": asYAML + "{name: kind, in: query, example: cat}",
	})
	r := newRig(t, spec.WritesNone, site)
	d, err := r.readDescription(t, origin+"/latest")
	if err != nil || len(d.Operations) != 2 || len(r.sent("GET /parts/kind.yaml")) != 1 || len(r.sent("GET /parts/reply.yaml")) > 0 {
		t.Errorf("got %+v, %v after %q", d, err, r.log)
	}
	if !slices.EqualFunc(d.Skipped, []string{"status 404", "scope", "scope", "HTML"}, strings.Contains) ||
		strings.Contains(fmt.Sprint(d.Skipped), "hidden") || len(r.sent("GET http")) > 0 {
		t.Errorf("skipped %q after %q", d.Skipped, r.log)
	}
	r = newRig(t, spec.WritesNone, site)
	if r.crawl(t); len(r.sent("GET /pets?kind=cat")) == 0 {
		t.Errorf("a description that the crawl found gave %q", r.log)
	}
}

func TestEndlessReferencesAreCutOff(t *testing.T) {
	var paths strings.Builder
	for i := range maxReferenced + 5 {
		fmt.Fprintf(&paths, "  /a%d: {$ref: '%s/%[1]d.yaml'}\n", i, origin)
	}
	r := newRig(t, spec.WritesNone, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "get: {}") })
	d, err := r.ImportDescription(t.Context(), apidesc.Source{Content: []byte("openapi: 3.0.0\npaths:\n" + paths.String())})
	if err != nil || len(r.log) != maxReferenced || len(d.Operations) != maxReferenced || len(d.Skipped) != 5 {
		t.Errorf("%d requests gave %d operations, %q, %v", len(r.log), len(d.Operations), d.Skipped, err)
	}
}
