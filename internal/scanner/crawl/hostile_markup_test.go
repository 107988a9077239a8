package crawl

import (
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func TestLongRunsInMarkupAreReadInLinearSpace(t *testing.T) {
	for name, page := range map[string]string{
		"candidates of a picture": `<img srcset="` + strings.Repeat("a 1x,", 10_000) + `">`,
		"text of a button":        "<form><button>" + strings.Repeat("abcdef<b>", 10_000),
	} {
		var doc document
		spent := seeded.Allocated(func() { doc = readHTML(`<a href="/first">.</a>`+page, marker) })
		if spent > 40<<20 || doc.links[0].ref != "/first" {
			t.Errorf("%s: %d MB for %d links", name, spent>>20, len(doc.links))
		}
	}
}

// If it went on, each of the imports would cost a pass over the rest of the file.
func TestAnUnquotedAddressInAStyleSheetEndsAtTheNextBracket(t *testing.T) {
	var doc document
	doc.addStyle(strings.Repeat(`url(@import"a"`, 100) + "url(b)")
	if len(doc.links) != 101 || doc.links[0].ref != "b" {
		t.Errorf("%d links, the first to %.40q", len(doc.links), doc.links[0].ref)
	}
}
