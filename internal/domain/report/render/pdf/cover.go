package pdf

import (
	"slices"

	"assay/internal/domain/report/document"
)

const (
	fieldHeight = 500.0
	// mostCoverFacts fit below the field. Any more stand before the contents.
	mostCoverFacts = 12
)

func (t theme) cover(doc document.Document, facts []document.Fact, logo *logo) drawing {
	var page drawing
	page.fill(rect{0, 0, pageWidth, fieldHeight}, t.field)
	// The edge bounds a pale field, and is lost in a dark one.
	page.fill(rect{0, fieldHeight - 1, pageWidth, 4}, t.accent)
	drawMasthead(&page, doc.Brand.Company, logo, t.field.Contrast())
	drawTitle(&page, doc, t.field.Contrast())
	t.drawCoverFacts(&page, facts)

	const foot = pageHeight - 56
	page.writeAbridged(doc.Brand.Footer, marginStyle, column{x: left, width: bodyWidth*2/3 - 16}, foot, 2)
	page.writeAbridged(doc.Brand.Contact, marginStyle, column{x: right - bodyWidth/3, width: bodyWidth / 3, flushRight: true}, foot, 2)
	return page
}

func drawMasthead(page *drawing, company string, logo *logo, ink document.Color) {
	const middle, padding = 88.0, 10.0
	c := fullWidth
	if logo != nil {
		scale := min(150/logo.width, 48/logo.height)
		w, h := logo.width*scale, logo.height*scale
		plate := rect{left, middle - h/2 - padding, w + 2*padding, h + 2*padding}
		page.round(plate, logo.ground, 5)
		page.pictures = append(page.pictures, picture{rect{left + padding, middle - h/2, w, h}, logo.png})
		c = column{x: left + plate.w + 16, width: bodyWidth - plate.w - 16}
	}
	s := style{bold, 15, 19, ink}.shrunk(company, c.width, 2, 10)
	name := s.abridge(company, c.width, 3)
	page.writeLines(c.x, middle-float64(len(name))*s.leading/2, s, name)
}

// drawTitle builds upward from the foot of the field.
func drawTitle(page *drawing, doc document.Document, ink document.Color) {
	titleStyle := style{bold, 34, 40, ink}.shrunk(doc.Title, bodyWidth, 3, 19)
	subjectStyle := style{regular, 15, 21, ink}.shrunk(doc.Subject, bodyWidth, 2, 10)
	title := titleStyle.abridge(doc.Title, bodyWidth, 6)
	subject := subjectStyle.abridge(doc.Subject, bodyWidth, 4)

	y := fieldHeight - 52 - float64(len(subject))*subjectStyle.leading
	page.writeLines(left, y, subjectStyle, subject)
	y -= 10 + float64(len(title))*titleStyle.leading
	page.writeLines(left, y, titleStyle, title)
	page.fill(rect{left, y - 20, 48, 3}, ink)
}

func (t theme) drawCoverFacts(page *drawing, facts []document.Fact) {
	across := 3
	if len(facts) == 2 || len(facts) == 4 {
		across = 2
	}
	columns := evenColumns(fullWidth, across, 18)
	y := fieldHeight + 40
	for row := range slices.Chunk(facts, across) {
		for i, fact := range row {
			page.fill(rect{columns[i].x, y, columns[i].width, hairline}, document.Rule)
			valueTop := page.writeAbridged(fact.Label, labelStyle, columns[i], y+7, 1) + 2
			for j, line := range t.coverValue(fact.Value, columns[i]) {
				page.merge(line.drawing, valueTop+float64(j)*line.height)
			}
		}
		y += 59
	}
}

func (t theme) coverValue(value document.Span, c column) []band {
	const mostLines = 2
	width := c.width
	if value.Tone != "" {
		width -= 2 * badgePadding
	}
	base := style{bold, 11, 15, document.Ink}.shrunk(value.Text, width, mostLines, 8)
	var bands []band
	for _, line := range t.spanStyle(value, base).abridge(value.Text, width, mostLines) {
		value.Text = line
		bands = append(bands, t.span(value, base, c)...)
	}
	return bands
}
