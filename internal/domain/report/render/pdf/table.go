package pdf

import (
	"slices"
	"strings"

	"assay/internal/domain/report/document"
)

const (
	cellPadding = 6.0
	// tallestRepeatedHeader leaves a page most of its room for rows.
	tallestRepeatedHeader = bodyHeight / 3
	shortRow              = bodyHeight / 8
	// widestWholeWord is as far as a column widens so as not to break a word.
	widestWholeWord = 96.0
)

var headerStyle = style{bold, 8, 11.5, document.Ink}

func (t theme) table(table document.Table) []band {
	if len(table.Columns) == 0 {
		return nil
	}
	columns := t.columns(table)
	cells := make([][]band, len(columns))
	for i, c := range table.Columns {
		cells[i] = lines(c.Title, headerStyle, columns[i])
	}
	header := slices.Concat(space(5.5), beside(cells...), space(5), rule(fullWidth, 0.8, t.accent))
	introducing(onGround(header, fullWidth, t.tint))

	bands := slices.Clone(header)
	if heightOf(header) > tallestRepeatedHeader {
		header = nil
	}
	for n, row := range table.Rows {
		cells = cells[:min(len(row), len(columns))]
		for i := range cells {
			cells[i] = t.span(row[i], cellStyle, columns[i])
		}
		drawn := ledBy(header, ruledRow(4.5, cells...))
		bands = append(bands, drawn...)
		// Neither the first row nor the last stands alone on a page.
		if last := len(table.Rows) - 1; n < last && (n == 0 || n == last-1) && heightOf(drawn) < shortRow {
			bands[len(bands)-1].bond = together
		}
	}
	return wholeIfShort(bands)
}

// columns shares out the width by weight, then widens those that would break a word at the cost of those with room to spare.
func (t theme) columns(table document.Table) []column {
	var weights float64
	for _, c := range table.Columns {
		weights += float64(max(c.Weight, 1))
	}
	needs := t.leastWidths(table)
	shares := make([]float64, len(needs))
	var short, spare float64
	for i, c := range table.Columns {
		shares[i] = bodyWidth * float64(max(c.Weight, 1)) / weights
		short += max(needs[i]-shares[i], 0)
		spare += max(shares[i]-needs[i], 0)
	}

	columns, x := make([]column, len(needs)), left
	for i, width := range shares {
		switch {
		case short > spare:
			width = needs[i] * bodyWidth / (bodyWidth + short - spare)
		case width <= needs[i]:
			width = needs[i]
		default:
			width -= (width - needs[i]) * short / spare
		}
		columns[i] = column{x, width, table.Columns[i].Numeric}.inset(cellPadding)
		x += width
	}
	return columns
}

// leastWidths gives, for each column, the width of its longest word or badge.
func (t theme) leastWidths(table document.Table) []float64 {
	needs := make([]float64, len(table.Columns))
	for i, c := range table.Columns {
		widest := max(headerStyle.widestWord(c.Title), 2*cellPadding)
		for _, row := range table.Rows {
			switch {
			case i >= len(row) || widest >= widestWholeWord:
			case row[i].Tone != "":
				widest = max(widest, badgeWidth(row[i], cellStyle))
			default:
				widest = max(widest, t.spanStyle(row[i], cellStyle).widestWord(row[i].Text))
			}
		}
		needs[i] = min(widest, widestWholeWord) + 2*cellPadding
	}
	return needs
}

func (s style) widestWord(text string) float64 {
	var widest float64
	for word := range cut(oneLine(text), mayBreak) {
		widest = max(widest, s.width(strings.TrimRight(word, " ")))
	}
	return widest
}
