package crawl

import (
	"slices"
	"strings"
	"testing"
)

func TestABaseThatNoLinkCouldUseIsIgnored(t *testing.T) {
	doc := readHTML(`<base href="/`+strings.Repeat("b", maxURLLength)+`/"><a href="/next">Next</a>`, "marker")
	if doc.base != "" || !slices.ContainsFunc(doc.links, func(l link) bool { return l.ref == "/next" }) {
		t.Errorf("a base of %d bytes, and %d links", len(doc.base), len(doc.links))
	}
}
