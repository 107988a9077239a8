package pdf

import (
	"cmp"
	"fmt"

	"assay/internal/domain/report/document"
)

// frame gives every page after the cover its running head and foot.
func (t theme) frame(doc document.Document, pages []drawing) {
	const (
		head, foot   = 34.0, pageHeight - 46
		gutter       = 16.0
		numberColumn = 72.0
	)
	var shared drawing
	shared.fill(rect{0, 0, pageWidth, 5}, t.fill())
	halves := evenColumns(fullWidth, 2, gutter)
	halves[1].flushRight = true
	shared.writeAbridged(doc.Title, marginStyle.inBold(), halves[0], head, 1)
	shared.writeAbridged(doc.Subject, marginStyle, halves[1], head, 1)

	shared.fill(rect{left, foot - 7, bodyWidth, hairline}, document.Rule)
	contactWidth := min(marginStyle.width(oneLine(doc.Brand.Contact)), bodyWidth/3)
	contact := column{x: right - numberColumn - contactWidth, width: contactWidth, flushRight: true}
	shared.writeAbridged(doc.Brand.Contact, marginStyle, contact, foot, 2)
	shared.writeAbridged(cmp.Or(doc.Brand.Footer, doc.Brand.Company), marginStyle, column{x: left, width: contact.x - gutter - left}, foot, 2)

	for i := 1; i < len(pages); i++ {
		pages[i].merge(shared, 0)
		number := fmt.Sprintf("Page %d of %d", i+1, len(pages))
		pages[i].write(right-marginStyle.width(number), foot, marginStyle.in(document.Ink), number)
	}
}

// writeAbridged gives the y below the last line.
func (d *drawing) writeAbridged(text string, s style, c column, y float64, mostLines int) float64 {
	for _, line := range s.abridge(text, c.width, mostLines) {
		d.write(c.start(s.width(line)), y, s, line)
		y += s.leading
	}
	return y
}
