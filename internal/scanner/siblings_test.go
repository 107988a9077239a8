package scanner

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/outcome"
)

// catalogue has the same echo in /items/{id} and, through whatever page featured gives, in /items/featured.
func catalogue(links string, featured http.HandlerFunc) http.HandlerFunc {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		for link := range strings.FieldsSeq(links) {
			writePage(w, `<a href="`+link+`">Item</a>`)
		}
	})
	mux.HandleFunc("GET /items/{id}", itemPage)
	if featured != nil {
		mux.HandleFunc("GET /items/featured", featured)
	}
	return mux.ServeHTTP
}

func itemPage(w http.ResponseWriter, r *http.Request) {
	writePage(w, fmt.Sprintf("<main><h1>Item %s</h1><p>%s</p></main>", r.PathValue("id"), r.FormValue("note")))
}

func echoes(s *Scan) []outcome.Finding {
	return slices.DeleteFunc(s.Findings(), func(f outcome.Finding) bool { return f.Check != xssID })
}

func TestAFlawBesideALiteralSiblingIsOneFinding(t *testing.T) {
	const inPath, inNote = "reflected-xss GET /items/{id} path 2", "reflected-xss GET /items/{id} query note"
	const withNotes = "/items/7?note=a /items/featured?note=a"
	for name, c := range map[string]struct {
		links    string
		featured http.HandlerFunc
		want     []string
	}{
		"in the segment": {"/items/7 /items/featured", nil, []string{inPath}},
		"in a parameter": {withNotes, nil, []string{inPath, inNote}},
		"another parameter": {"/items/7?note=a /items/featured?sort=a", showingValue("<main><h1>Best</h1><p>%s</p></main>", "sort"),
			[]string{"reflected-xss GET /items/featured query sort", inPath, inNote}},
		"another page": {withNotes, showingValue("<main><ul><li>%s</li></ul></main>", "note"),
			[]string{"reflected-xss GET /items/featured query note", inPath, inNote}},
		"another place in the page": {withNotes, showingValue(`<main><h1 title="%s">Best</h1><p>All</p></main>`, "note"),
			[]string{"reflected-xss GET /items/featured query note", inPath, inNote}},
	} {
		t.Run(name, func(t *testing.T) {
			findings := echoes(scan(t, config(serve(t, catalogue(c.links, c.featured)))))
			if got := identities(findings); !slices.Equal(got, c.want) {
				t.Errorf("found %q, want %q", got, c.want)
			}
			listsBoth := func(f outcome.Finding) bool {
				return slices.Equal(f.Places, []string{"/items/featured", "/items/{id}"})
			}
			if slices.ContainsFunc(findings, listsBoth) != (c.featured == nil) {
				t.Errorf("the wrong findings list both routes: %+v", findings)
			}
		})
	}
}

func showingValue(page, name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { writePage(w, fmt.Sprintf(page, r.FormValue(name))) }
}

func TestCallsThatAnswerWithOtherMembersStayTwoFindings(t *testing.T) {
	for featured, want := range map[string]int{`{"id": 3, "name": "Fern"}`: 1, `[{"id": 3, "name": "Fern"}]`: 2, `{"top": 3}`: 2} {
		s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
			document, known := map[string]string{"/items/7": `{"id": 7, "name": "Moss"}`, "/items/featured": featured}[r.URL.Path]
			if !known {
				writePage(w, `<a href="/items/7?next=/">Item</a><a href="/items/featured?next=/">Best</a>`)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Refresh", "5; url="+r.FormValue("next"))
			fmt.Fprint(w, document)
		})))
		if got := slices.DeleteFunc(s.Findings(), func(f outcome.Finding) bool { return f.Check != "open-redirect" }); len(got) != want {
			t.Errorf("beside %s: %q", featured, identities(got))
		}
	}
}

func TestAnEarlierFindingAtTheLiteralSiblingIsNotFixedByMerging(t *testing.T) {
	target, change := changing(t, catalogue("/items/featured", nil))
	earlier := earlierOf(t, scan(t, config(target)), xssID)
	change(catalogue("/items/7 /items/featured", nil))
	wantResults(t, rescan(t, config(target), earlier).Retests(), outcome.Vulnerable, "")
}
