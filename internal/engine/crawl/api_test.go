package crawl

import (
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/engine/apidesc"
	"assay/internal/engine/spec"
)

const petsDescription = `{"openapi": "3.0.0", "servers": [{"url": "https://elsewhere.invalid"}], "paths": {
	"/pets": {"get": {}, "post": {"requestBody": {"content": {"application/json": {"example": {"name": "rex", "ownerId": 1}}}}}},
	"/pets/{petId}": {"parameters": [{"name": "petId", "in": "path", "example": "rex"}], "get": {}, "put": {}, "delete": {}},
	"/pets/{petId}/toys": {"get": {}}, "/pets/{petId}/toys/{toyId}": {"get": {}}}}`

// petShop has pet 41, and numbers the pets that are added from 900.
func petShop(described map[string]string) http.HandlerFunc {
	next := 899
	return func(w http.ResponseWriter, r *http.Request) {
		switch asked := r.Method + " " + r.URL.Path; {
		case asked == "GET /pets":
			writeJSON(w, http.StatusOK, `{"items": [{"id": 57, "owner": {"id": 9}}, {"id": 41, "owner": {"id": 8}}]}`)
		case asked == "POST /pets":
			next++
			w.Header().Set("Location", fmt.Sprint("/pets/", next))
			writeJSON(w, http.StatusCreated, `{}`)
		case asked == "GET /pets/41/toys":
			writeJSON(w, http.StatusOK, `[{"id": "ball"}]`)
		case strings.HasPrefix(r.URL.Path, "/pets/41"), strings.HasPrefix(r.URL.Path, "/pets/90"):
			writeJSON(w, http.StatusOK, `{}`)
		default:
			pages(described)(w, r)
		}
	}
}

func describedPets(t rapid.TB, r *rig) []Visit {
	t.Helper()
	d, err := apidesc.Read([]byte(petsDescription), marker)
	if err != nil {
		t.Fatal(err)
	}
	r.Type = spec.API
	return r.Described(d, origin, "")
}

func TestIDsAreFedAndOnlyOwnRecordsChanged(t *testing.T) {
	r := newRig(t, spec.WritesAll, petShop(nil))
	state := r.crawl(t, describedPets(t, r)...)
	wantTested(t, state, "GET /pets", `POST /pets {"name":"assay123","ownerId":8}`, "GET /pets/41", "GET /pets/41/toys", "GET /pets/41/toys/ball",
		"PUT /pets/900", "DELETE /pets/901")
	if last := r.log[len(r.log)-1]; last != "DELETE /pets/901" || len(r.sent("DELETE")) != 1 {
		t.Errorf("sent %q", r.log)
	}
	if !slices.ContainsFunc(state.Surface(nil), func(r Route) bool { return r.Route == "/pets/{id}/toys/{id}" && len(r.Inputs) >= 2 }) {
		t.Errorf("a word in a variable's place is no input: %+v", state.Surface(nil))
	}
}

func TestNothingIsDeletedWhenCreatingFails(t *testing.T) {
	shop := petShop(nil)
	r := newRig(t, spec.WritesAll, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			writeJSON(w, http.StatusBadRequest, `{"id": 41}`)
		} else {
			shop(w, r)
		}
	})
	routes := r.crawl(t, describedPets(t, r)...).Surface(nil)
	if len(r.sent("DELETE")) > 0 || !slices.ContainsFunc(routes, func(r Route) bool { return r.NotTested == noOwnRecord }) {
		t.Errorf("sent %q", r.log)
	}
}

func TestFeedingDoesNotDependOnOrder(t *testing.T) {
	surfaceOf := func(t rapid.TB, reorder func([]int) []int) []Route {
		r := newRig(t, spec.WritesAll, petShop(nil))
		described := describedPets(t, r)
		return r.finish(t, NewState(LimitsFor(spec.Quick), append(r.Seeds(origin, nil), described...)), reorder).Surface(nil)
	}
	want := surfaceOf(t, slices.Clone)
	rapid.Check(t, func(t *rapid.T) {
		if got := surfaceOf(t, func(ids []int) []int { return rapid.Permutation(ids).Draw(t, "visits") }); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestAScriptsCallsAreFed(t *testing.T) {
	page := "<script>fetch('/pets'); function show(pet) { fetch(`/pets/${pet.id}/toys`) }</script>"
	wantTested(t, quickCrawl(t, petShop(map[string]string{"/": page})), "GET /", "GET /pets", "GET /pets/41/toys")
}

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
			"/api-docs": viewer, "/swagger-initializer.js": "text/javascript\x00" + `var options = {"swaggerDoc": ` + petsDescription + `, "other": 1}`,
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
		{"", "", "", "/graphql"}, {"", "/gql", "", "/gql"}, {"", "/", origin + "/query", "/query"}, {"", "/", origin + "/schema.graphql", "/graphql"},
	} {
		d := apidesc.Description{Operations: []apidesc.Operation{{Method: http.MethodGet, Origin: "https://elsewhere.invalid", Path: c.path}}}
		if visits := r.Described(d, origin+c.target, c.from); len(visits) != 1 || visits[0].URL != origin+c.want {
			t.Errorf("%+v gave %+v", c, visits)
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
	default:
		writeJSON(w, http.StatusOK, `{"data": {"books": [{"id": "b-77"}]}}`)
	}
}

func TestEachGraphQLOperationIsARoute(t *testing.T) {
	r := newRig(t, spec.WritesCareful, library)
	r.Type = spec.API
	var operations []string
	for _, route := range r.crawl(t).Surface(nil) {
		if route.Operation != "" {
			operations = append(operations, fmt.Sprint(route.Operation, " ", strings.Contains(route.Body, "b-77")))
		}
	}
	if slices.Sort(operations); !slices.Equal(operations, []string{"query book true", "query books false", "query newest false"}) {
		t.Errorf("operations %q after %.100q", operations, r.log)
	}
}

func TestReadingADescriptionNamesTheCause(t *testing.T) {
	if d, err := newRig(t, spec.WritesNone, library).ReadDescription(t.Context(), origin+"/graphql"); err != nil || len(d.Operations) != 3 {
		t.Errorf("got %+v, %v", d, err)
	}
	for address, cause := range map[string]string{
		origin + "/gone.json": "status 404", origin + "/page": "web page", origin + "/closed": "refuses introspection",
		origin + "/broken.json": "JSON", "http://other.invalid/openapi.json": "scope",
	} {
		if _, err := newRig(t, spec.WritesCareful, library).ReadDescription(t.Context(), address); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave %v", address, err)
		}
	}
}
