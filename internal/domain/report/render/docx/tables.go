package docx

import (
	"slices"

	"assay/internal/domain/report/document"
)

const (
	keepRow   = `<w:cantSplit/>`
	keepNext  = `<w:keepNext/>`
	flushEnd  = `<w:jc w:val="right"/>`
	underline = `<w:tcBorders><w:bottom w:val="single" w:sz="4" w:color="D9DEE6"/></w:tcBorders>`
	// tallRow is the length of a text from which its row may be split, since it may not fit a page.
	tallRow = 500
)

// table has fixed widths, so that a long address wraps instead of widening its column.
func (b *body) table(widths []int, properties string, rows func()) {
	b.printf(`<w:tbl><w:tblPr><w:tblStyle w:val="Report"/><w:tblW w:w="%d" w:type="dxa"/><w:tblLayout w:type="fixed"/>%s</w:tblPr><w:tblGrid>`, textWidth, properties)
	for _, width := range widths {
		b.printf(`<w:gridCol w:w="%d"/>`, width)
	}
	b.printf(`</w:tblGrid>`)
	rows()
	b.printf(`</w:tbl>`)
	b.paragraph("Gap", "")
}

func (b *body) row(properties string, cells func()) {
	b.printf(`<w:tr><w:trPr>%s</w:trPr>`, properties)
	cells()
	b.printf(`</w:tr>`)
}

func (b *body) cell(width int, properties string, paragraphs func()) {
	b.printf(`<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/>%s</w:tcPr>`, width, properties)
	paragraphs()
	b.printf(`</w:tc>`)
}

func (b *body) textCell(width int, cellProperties, style, properties string, runs ...string) {
	b.cell(width, cellProperties, func() { b.paragraph(style, properties, runs...) })
}

func wholeIfShort(cells ...document.Span) string {
	if slices.ContainsFunc(cells, func(cell document.Span) bool { return len(cell.Text) > tallRow }) {
		return ""
	}
	return keepRow
}

func (b *body) facts(facts []document.Fact) {
	const label = 2100
	if len(facts) == 0 {
		return
	}
	b.table([]int{label, textWidth - label}, "", func() {
		for _, fact := range facts {
			b.row(wholeIfShort(fact.Value), func() {
				b.textCell(label, underline, "TableText", "", run(fact.Label, colored(document.Muted)))
				b.textCell(textWidth-label, underline, "TableText", "", b.span(fact.Value))
			})
		}
	})
}

func (b *body) dataTable(t document.Table) {
	total := 0
	for _, column := range t.Columns {
		total += column.Weight
	}
	widths, alignments := make([]int, len(t.Columns)), make([]string, len(t.Columns))
	for i, column := range t.Columns {
		if widths[i] = textWidth * column.Weight / total; column.Numeric {
			alignments[i] = flushEnd
		}
	}
	b.table(widths, "", func() {
		b.row(keepRow+`<w:tblHeader/>`, func() {
			for i, column := range t.Columns {
				b.textCell(widths[i], underline+shaded(document.Panel)+`<w:vAlign w:val="bottom"/>`, "TableHead", alignments[i], run(column.Title, ""))
			}
		})
		for n, cells := range t.Rows {
			// Neither the first row nor the last stands alone on a page.
			keep := ""
			if last := len(t.Rows) - 1; n < last && (n == 0 || n == last-1) && wholeIfShort(cells...) != "" {
				keep = keepNext
			}
			b.row(wholeIfShort(cells...), func() {
				for i, cell := range cells {
					b.textCell(widths[i], underline, "TableText", keep+alignments[i], b.span(cell))
				}
			})
		}
	})
}

func (b *body) figures(figures []document.Fact) {
	width := textWidth / len(figures)
	b.table(slices.Repeat([]int{width}, len(figures)), "", func() {
		b.row(keepRow, func() {
			for _, figure := range figures {
				edge, ink := document.Rule, document.Muted
				if tone := figure.Value.Tone; tone != "" {
					edge, ink = tone.Color(), tone.Color().Readable()
				}
				borders := `<w:tcBorders><w:top w:val="single" w:sz="18" w:color="` + hex(edge) + `"/><w:right w:val="single" w:sz="48" w:color="FFFFFF"/></w:tcBorders>`
				b.cell(width, borders+shaded(document.Panel), func() {
					b.paragraph("Figure", "", run(figure.Value.Text, colored(ink)))
					b.paragraph("TableText", "", run(figure.Label, colored(document.Muted)))
				})
			}
		})
	})
}
