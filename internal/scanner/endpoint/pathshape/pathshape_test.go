package pathshape

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
)

func TestFoldingKeepsWordsAndJoinsIds(t *testing.T) {
	seeded.Properties(t)
	word := rapid.StringMatching(`[g-z]{2,14}(-[g-z]{2,8})?(\.php)?`).Filter(func(w string) bool { return !monthName.MatchString(w) })
	id := rapid.StringMatching(`[0-9]{1,19}|(%3[0-9]){1,4}|[0-9a-fA-F]{24}|[0-9]{1,4}-[a-z]{3,9}|cus_[A-Z]{4}[0-9][a-z]{6}[0-9]`)
	rapid.Check(t, func(t *rapid.T) {
		var one, other, want string
		for range rapid.IntRange(1, 6).Draw(t, "segments") {
			if rapid.Bool().Draw(t, "varies") {
				affixes := rapid.SampledFrom([]string{"/#", "/#.json"}).Draw(t, "affixes")
				one += strings.Replace(affixes, "#", id.Draw(t, "id"), 1)
				other += strings.Replace(affixes, "#", id.Draw(t, "other id"), 1) + ";v=1"
				want += strings.Replace(affixes, "#", Variable, 1)
			} else {
				fixed := "/" + word.Draw(t, "word")
				one, other, want = one+fixed, other+fixed, want+fixed
			}
		}
		for _, path := range []string{one, other, want} {
			if got := Of(path); got != want {
				t.Fatalf("%s folds to %s, want %s", path, got, want)
			}
		}
	})
}

func TestShape(t *testing.T) {
	for path, want := range map[string]string{
		"/": "/", "/api/v2/oauth2callback": "/api/v2/oauth2callback", "/file1.php": "/file1.php", "/may/decade": "/may/decade",
		"/books/12/": "/books/{id}/", "/a/12.html": "/a/{id}.html", "/item-12": "/item-{id}", "/p/12-red-shoe": "/p/{id}",
		"/cal/2024-01-31": "/cal/{id}", "/cal/2024/may": "/cal/{id}/{id}", "/c/cus_9s6XKzkNRiz8i3": "/c/{id}", "/a;v=1/b": "/a/b",
		"/files/eyJmaWxlIjoiYS5wZGYiLCJ1bnRpbCI6MX0.sfko-AUYqoTq_taU6": "/files/{id}",
	} {
		if got := Of(path); got != want {
			t.Errorf("%s folds to %s, want %s", path, got, want)
		}
	}
}
