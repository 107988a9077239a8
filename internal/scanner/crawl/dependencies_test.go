package crawl

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/apidesc"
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
	wantTested(t, state, "GET /pets", `POST /pets {"name":"assay123456","ownerId":8}`, "GET /pets/41",
		"GET /pets/41/toys", "GET /pets/41/toys/ball",
		"PUT /pets/901", "DELETE /pets/902")
	if last := r.log[len(r.log)-1]; last != "DELETE /pets/902" || len(r.sent("DELETE")) != 1 {
		t.Errorf("sent %q", r.log)
	}
	if !slices.ContainsFunc(state.Surface(nil), func(r Route) bool { return r.Route == "/pets/{id}/toys/{id}" && len(r.Inputs) >= 2 }) {
		t.Errorf("a word in a variable's place is no input: %+v", state.Surface(nil))
	}
}

func TestAListThatMadeUpFiltersEmptyIsReadWithoutThem(t *testing.T) {
	shop := petShop(nil)
	for _, status := range []int{http.StatusOK, http.StatusBadRequest} {
		r := newRig(t, spec.WritesNone, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery != "" {
				writeJSON(w, status, `{"items": []}`)
			} else {
				shop(w, r)
			}
		})
		r.Type = spec.API
		d, err := apidesc.Read([]byte(`{"openapi": "3.0.0", "paths": {"/pets": {"get": {"parameters": [{"name": "colour", "in": "query"}]}},
			"/pets/{pet_id}/likeness/{other_pet_id}": {"get": {}}}}`), marker)
		if err != nil {
			t.Fatal(err)
		}
		wantTested(t, r.crawl(t, r.Described(d, origin, "")...), "GET /pets", "GET /pets?colour="+marker, "GET /pets/41/likeness/41")
	}
}

func TestNothingIsDeletedUnlessARecordIsSurelyNew(t *testing.T) {
	for reply, status := range map[string]int{`{"id": 41}`: http.StatusBadRequest, `[{"id": 41}, {"id": 900}]`: http.StatusOK,
		`{"id": 7}`: http.StatusOK} {
		shop := petShop(nil)
		r := newRig(t, spec.WritesAll, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				writeJSON(w, status, reply)
			} else {
				shop(w, r)
			}
		})
		visits := describedPets(t, r)
		visits[slices.IndexFunc(visits, Visit.creates)].Body = `{"id": 7, "ownerId": 1}`
		routes := r.crawl(t, visits...).Surface(nil)
		if len(r.sent("DELETE")) > 0 || !slices.ContainsFunc(routes, func(r Route) bool { return r.NotTested == noOwnRecord }) {
			t.Errorf("after %s sent %q", reply, r.log)
		}
	}
}

func TestAnAccountThatTheScanCannotCreateIsNotDeleted(t *testing.T) {
	r := newRig(t, spec.WritesAll, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, `{}`) })
	r.Type = spec.API
	r.crawl(t, r.Described(apidesc.Description{Operations: []apidesc.Operation{
		{Method: http.MethodDelete, Path: "/users/{id}", Variables: map[string]string{"id": "1"}},
		{Method: http.MethodDelete, Path: "/notes/{id}", Variables: map[string]string{"id": "1"}},
	}}, origin, "")...)
	if deleted := r.sent("DELETE"); !slices.Equal(deleted, []string{"DELETE /notes/1"}) {
		t.Errorf("sent %q", deleted)
	}
}

func TestARecordThatIsKnownByItsNameIsDeletedByIt(t *testing.T) {
	r := newRig(t, spec.WritesAll, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, `{}`) })
	r.Type = spec.API
	asJSON := http.Header{"Content-Type": {"application/json"}}
	state := r.crawl(t, r.Described(apidesc.Description{Operations: []apidesc.Operation{
		{Method: http.MethodDelete, Path: "/users/{username}", Variables: map[string]string{"username": "admin"}},
		{Method: http.MethodPost, Path: "/users", Header: asJSON, Body: `{"username": "ann", "password": "x"}`},
		{Method: http.MethodPost, Path: "/huge", Header: asJSON, Body: strings.Repeat(" ", 2*maxBodyLength)},
	}}, origin, "")...)
	if deleted := r.sent("DELETE"); !slices.Equal(deleted, []string{"DELETE /users/" + marker}) {
		t.Errorf("sent %q", deleted)
	}
	if !slices.ContainsFunc(state.Surface(nil), func(r Route) bool {
		return r.Route == "/huge" && strings.Contains(r.NotTested, "too long")
	}) {
		t.Error("an operation that is too long is not listed")
	}
}

func TestFeedingDoesNotDependOnOrder(t *testing.T) {
	slow.Test(t)
	surfaceOf := func(t rapid.TB, reorder func([]int) []int) []Route {
		r := newRig(t, spec.WritesAll, petShop(nil))
		described := describedPets(t, r)
		return r.finish(t, NewState(LimitsFor(spec.Quick), append(r.Seeds(origin, nil), described...)), reorder).Surface(nil)
	}
	want := surfaceOf(t, slices.Clone)
	seeded.Properties(t)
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
