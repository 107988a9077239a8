package xss

import (
	"html"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzOnlyAPageWithTheMarkerRunsIt(f *testing.F) {
	const marker = "assay123"
	seeds := []string{`<script>var a="";assay123()</script>`, `<svg onload=assay123()><a href="javascript:assay123()">`,
		`<p title='assay123'><textarea>assay123</textarea><!--assay123`}
	seeded.Fuzz(f, seeds, func(t testing.TB, page string) {
		techniquesFor(page, marker)
		if place := placeOfCall("<p>"+html.EscapeString(page), marker); place != "" {
			t.Errorf("escaped text runs in %s", place)
		}
		if place := placeOfCall(page, marker); place != "" && !strings.Contains(page, "<") {
			t.Errorf("it runs in %s", place)
		}
	})
}
