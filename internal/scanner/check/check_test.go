package check_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
)

func TestMergeIgnoresOrderAndRepeats(t *testing.T) {
	slow.Test(t)
	var candidates []check.Candidate
	for i := range 120 {
		claim := check.Claim{Template: check.Page(fmt.Sprintf("http://shop.invalid/p%dx", i)), Marker: "assay"}
		candidates = append(candidates, check.NewSiteWide("csp", check.Kind{Name: "csp", Version: 1}, claim))
	}
	mergeAll := func(list []check.Candidate) check.Candidate {
		merged := list[0]
		for _, next := range list[1:] {
			merged = check.Merge(merged, next)
		}
		return merged
	}
	want := mergeAll(candidates)
	if want.Identity.Route != check.Everywhere || len(want.Places) != 100 {
		t.Fatalf("merged into %+v", want)
	}
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		shuffled := rapid.Permutation(candidates).Draw(t, "order")
		at := rapid.IntRange(1, len(shuffled)-1).Draw(t, "split")
		var restored check.Candidate
		saved, _ := json.Marshal(mergeAll(shuffled[:at+1]))
		if err := json.Unmarshal(saved, &restored); err != nil {
			t.Fatal(err)
		}
		if got := check.Merge(mergeAll(shuffled[at:]), restored); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestHostOfReadsAsABrowserDoes(t *testing.T) {
	for reference, want := range map[string]string{
		"https://A.invalid:8443/x":    "a.invalid",
		"//a.invalid":                 "a.invalid",
		`/\a.invalid`:                 "a.invalid",
		"\x01/\t/a.invalid":           "a.invalid",
		"////a.invalid":               "a.invalid",
		"http:a.invalid":              "a.invalid",
		"https://b.invalid@a.invalid": "a.invalid",
		`https://a.invalid\@b.test`:   "a.invalid",
		"https://a.invalid#@b.test":   "a.invalid",
		"https://b.test:80.a.invalid": "",
		"https:a.invalid":             "",
		"/a.invalid":                  "",
		"a.invalid":                   "",
		"/x?to=//a.invalid":           "",
		"mailto://a.invalid":          "",
	} {
		if got := check.HostOf("https://shop.invalid/", reference); got != want {
			t.Errorf("HostOf(%q) = %q, want %q", reference, got, want)
		}
	}
}

func TestScreeningSeesThroughNoiseAndEchoes(t *testing.T) {
	type reactions struct{ reflected, value, quote bool }
	for name, c := range map[string]struct {
		answer func(value string) string
		want   reactions
	}{
		"ignored":   {func(string) string { return "Hello" }, reactions{}},
		"echoed":    {func(v string) string { return "Hello " + v }, reactions{reflected: true}},
		"looked up": {func(v string) string { return fmt.Sprint(v == "anne") }, reactions{value: true, quote: true}},
		"parsed":    {func(v string) string { return fmt.Sprint(v[min(4, len(v)-1)] == '\'') }, reactions{quote: true}},
	} {
		target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			checktest.HTML(w, fmt.Sprintf("<p>%s</p><p>At %d</p>", c.answer(r.FormValue("name")), time.Now().UnixNano()))
		})
		template := target.Get("/?name=anne")
		s, err := check.Screen(t.Context(), target.Env, template, template.Parameters()[0])
		if err != nil {
			t.Fatal(err)
		}
		if got := (reactions{s.Reflected, s.ValueMatters, s.QuoteMatters}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
