package docx

import (
	"fmt"
	"slices"
	"strconv"

	"assay/internal/domain/report/document"
)

// A chart is a table of shaded cells, which every word processor draws alike.
const (
	chartUnits = 60
	unitWidth  = 110
	valueWidth = 800
	labelWidth = textWidth - chartUnits*unitWidth - valueWidth
)

type segment struct {
	value int
	color document.Color
}

type chartRow struct {
	label    string
	segments []segment
}

func (b *body) bars(chart document.Bars) {
	var rows []chartRow
	for _, bar := range chart.Bars {
		color := b.brand.Readable()
		if bar.Tone != "" {
			color = bar.Tone.Color()
		}
		rows = append(rows, chartRow{bar.Label, []segment{{bar.Value, color}}})
	}
	b.chart(chart.Title, rows, chart.Most())
}

// trend lays the columns on their sides, oldest at the top.
func (b *body) trend(chart document.Trend) {
	rows := make([]chartRow, len(chart.Labels))
	var legend []string
	for _, series := range chart.Series {
		for i, value := range series.Values {
			rows[i] = chartRow{chart.Labels[i], append(rows[i].segments, segment{value, series.Tone.Color()})}
		}
		legend = append(legend, run("■ ", colored(series.Tone.Color())), run(series.Name+"     ", ""))
	}
	b.chart(chart.Title, rows, chart.Most())
	b.paragraph("BodyText", `<w:jc w:val="center"/>`, legend...)
}

func (b *body) chart(title string, rows []chartRow, most int) {
	const apart = `<w:tcBorders><w:top w:val="single" w:sz="36" w:color="FFFFFF"/><w:bottom w:val="single" w:sz="36" w:color="FFFFFF"/></w:tcBorders>`
	b.paragraph("Caption", "", run(title, ""))
	widths := slices.Concat([]int{labelWidth}, slices.Repeat([]int{unitWidth}, chartUnits), []int{valueWidth})
	b.table(widths, `<w:tblCellMar><w:top w:w="0" w:type="dxa"/><w:left w:w="0" w:type="dxa"/><w:bottom w:w="0" w:type="dxa"/><w:right w:w="0" w:type="dxa"/></w:tblCellMar>`, func() {
		for _, row := range rows {
			b.row(keepRow, func() {
				b.textCell(labelWidth, apart, "TableText", keepNext, run(row.label, ""))
				drawn, total := 0, 0
				fill := func(units int, color document.Color) {
					if units = min(units, chartUnits-drawn); units > 0 {
						b.textCell(units*unitWidth, fmt.Sprintf(`<w:gridSpan w:val="%d"/>`, units)+apart+shaded(color), "TableText", keepNext)
						drawn += units
					}
				}
				for _, s := range row.segments {
					if total += s.value; s.value > 0 {
						fill(max(1, total*chartUnits/most-drawn), s.color)
					}
				}
				fill(chartUnits, document.Panel)
				b.textCell(valueWidth, apart, "TableText", keepNext+flushEnd, run(strconv.Itoa(total), `<w:b/>`))
			})
		}
	})
}
