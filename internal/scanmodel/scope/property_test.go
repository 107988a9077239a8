package scope

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/spec"
)

// spell writes text with any letter in either case, under up to three layers of percent-encoding.
func spell(t *rapid.T, text string) string {
	var out strings.Builder
	for _, c := range text {
		if rapid.Bool().Draw(t, "upper") {
			c = unicode.ToUpper(c)
		}
		spelled := string(c)
		for range rapid.IntRange(0, 3).Draw(t, "layers") {
			spelled = fmt.Sprintf("%%%02x", spelled[0]) + spelled[1:]
		}
		out.WriteString(spelled)
	}
	return out.String()
}

var word = rapid.StringMatching(`[a-f]{1,5}`)

func TestExclusionWinsForEveryKindOfPattern(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		a, b := word.Draw(t, "first"), word.Draw(t, "second")
		slash := func() string {
			detour := rapid.SampledFrom([]string{"/", `\`, "//", "/./", "/x/../", "/x/y/../../", `/x\..\`, "/x/..;v/", ";v=1/", "./", " /"}).Draw(t,
				"slash")
			return strings.NewReplacer(`\`, "%5C", " ", "%20").Replace(spell(t, detour))
		}
		address := "/x/.." + "/" + spell(t, a) + slash() + "7" + slash() + spell(t, b) +
			rapid.SampledFrom([]string{"", "/", "/below", "%00.png", "."}).Draw(t, "end") +
			"?z=1&" + spell(t, a) + "=" + spell(t, b)
		exclusion := rapid.SampledFrom([]string{
			"/" + a, "/" + a + "/*", "/" + a + "/{id}/" + b, "/" + strings.ToUpper(a) + "/:id/" + b + "/", "*/" + b,
			origin + "/" + a, "/*?" + a + "=" + b,
		}).Draw(t, "exclusion")
		rules := spec.Scope{Include: []string{exclusion, "/*"},
			Exclude: rapid.Permutation([]string{exclusion, "/other", "*.pdf"}).Draw(t, "order")}
		if got := judge(t, rules, address); got != Excluded {
			t.Fatalf("%s under %s: %s", address, exclusion, got.Reason())
		}
	})
}

func TestNoSpellingLeavesAnInclusionOrWidensAnExclusion(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		folder, page := "/"+word.Draw(t, "folder"), word.Draw(t, "page")
		included, excluded := spec.Scope{Include: []string{folder}}, spec.Scope{Exclude: []string{folder}}
		for _, c := range []struct {
			rules   spec.Scope
			address string
			want    Verdict
		}{
			{included, folder + "/" + spell(t, page), Inside},
			{included, folder + "/" + spell(t, "../") + "x" + page, NotIncluded},
			{excluded, folder + spell(t, page), Inside},
			{included, origin + "." + page + ".invalid" + folder, OtherOrigin},
		} {
			if got := judge(t, c.rules, c.address); got != c.want {
				t.Fatalf("%s under %+v: %s", c.address, c.rules, got.Reason())
			}
		}
	})
}
