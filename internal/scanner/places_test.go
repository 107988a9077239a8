package scanner

import (
	"html"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/outcome"
)

// garden echoes a note on two screens, and the Referer on four routes, as code in the flawed ones.
func garden(flawed ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		place, text := r.FormValue("page"), r.FormValue("note")
		if slices.Contains([]string{"/a", "/b", "/c", "/d"}, r.URL.Path) {
			place, text = r.URL.Path, r.Referer()
		} else if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		if !slices.Contains(flawed, place) {
			text = html.EscapeString(text)
		}
		writePage(w, `<a href="/?page=herbs&note=one">Herbs</a><a href="/?page=trees&note=one">Trees</a>`+
			`<a href="/a">a</a><a href="/b">b</a><a href="/c">c</a><a href="/d">d</a><h1>At `+html.EscapeString(place)+`</h1><p>`+text)
	}
}

func TestAFlawOfSeveralPlacesIsFixedOnlyWhenAllAre(t *testing.T) {
	t.Parallel()
	earlier := earlierOf(t, scan(t, config(serve(t, garden("herbs", "trees", "/a", "/b", "/c", "/d")))), xssID)
	if len(earlier) != 2 {
		t.Fatalf("%d findings", len(earlier))
	}
	for i := range earlier {
		earlier[i].Portable = true
	}
	// Each replay is on another origin.
	wantResults(t, replayed(t, config(serve(t, garden("trees", "/c"))), earlier), outcome.Vulnerable, "")
	wantResults(t, replayed(t, config(serve(t, garden())), earlier), outcome.Fixed, "")

	for i, e := range earlier {
		earlier[i].Proof.Params = []byte(strings.Replace(string(e.Proof.Params), `"others":`, `"partial":true,"others":`, 1))
	}
	wantResults(t, replayed(t, config(serve(t, garden())), earlier), outcome.Inconclusive, "more places")
}

func TestValidationFallsBackToAnotherPlace(t *testing.T) {
	t.Parallel()
	target, change := changing(t, garden("herbs", "trees", "/a", "/b", "/c", "/d"))
	s := beforeValidation(t, config(target))
	change(garden("trees", "/c"))
	var shown []string
	for _, f := range echoes(finish(t, s)) {
		shown = append(shown, strings.TrimPrefix(f.URL, target))
	}
	if slices.Sort(shown); !slices.Equal(shown, []string{"/?page=trees&note=one", "/c"}) {
		t.Fatalf("found at %q", shown)
	}
	change(garden("herbs", "/a"))
	wantResults(t, replayed(t, config(target), earlierOf(t, s, xssID)), outcome.Vulnerable, "")
}
