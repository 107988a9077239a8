// Package pdf draws a report on A4 pages.
//
// Blocks become bands, a flow deals the bands onto pages, and only then are the pages painted,
// so that the contents and the footers know every page number. Lengths are in points, from the top left.
package pdf

import (
	"fmt"
	"io"
	"slices"

	"assay/internal/domain/report/document"
)

// Render writes doc as a PDF. It is safe for concurrent use.
func Render(w io.Writer, doc document.Document) error {
	logo, err := mountLogo(doc.Brand.Logo)
	if err != nil {
		return fmt.Errorf("read the logo: %w", err)
	}
	if err := paint(w, doc, layOut(doc, logo)); err != nil {
		return fmt.Errorf("write the PDF: %w", err)
	}
	return nil
}

func layOut(doc document.Document, logo *logo) []drawing {
	look := newTheme(doc.Brand.Color)
	onCover := min(len(doc.Cover), mostCoverFacts)
	cover := look.cover(doc, doc.Cover[:onCover], logo)
	body := look.body(doc.Sections)

	// The length of the contents does not depend on the numbers in them.
	front := func(numbers map[string]int) []drawing {
		var f flow
		f.add(look.facts(doc.Cover[onCover:]))
		f.add(look.contents(doc, numbers))
		return f.finish()
	}
	firstOfBody := 2 + len(front(nil))
	pages := slices.Concat([]drawing{cover}, front(pageNumbers(body, firstOfBody)), body)
	look.frame(doc, pages)
	return pages
}

// pageNumbers gives the page of each section, by its ID.
func pageNumbers(pages []drawing, first int) map[string]int {
	numbers := map[string]int{}
	for i, page := range pages {
		for _, a := range page.anchors {
			numbers[a.id] = first + i
		}
	}
	return numbers
}
