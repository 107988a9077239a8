package docx

import (
	"slices"

	"assay/internal/domain/report/document"
	"assay/internal/platform/lists"
)

const (
	chartUnits = 60
	unitWidth  = 110
	valueWidth = 800
	labelWidth = textWidth - chartUnits*unitWidth - valueWidth
)

// chart has a row for each bar: its label, chartUnits columns to shade, and its total.
type chart struct {
	Title                  string
	LabelWidth, ValueWidth int
	Widths                 []int
	Rows                   []chartRow
}

type chartRow struct {
	Label string
	Cells []chartCell
	Total int
}

type chartCell struct {
	Units, Width int
	Color        document.Color
}

type segment struct {
	value int
	color document.Color
}

func newChart(title string) chart {
	widths := slices.Concat([]int{labelWidth}, slices.Repeat([]int{unitWidth}, chartUnits), []int{valueWidth})
	return chart{Title: title, LabelWidth: labelWidth, ValueWidth: valueWidth, Widths: widths}
}

func barChart(bars document.Bars, brand document.Color) chart {
	c := newChart(bars.Title)
	for _, bar := range bars.Bars {
		color := brand.Readable()
		if bar.Tone != "" {
			color = bar.Tone.Color()
		}
		c.Rows = append(c.Rows, rowOf(bar.Label, bars.Most(), segment{bar.Value, color}))
	}
	return c
}

// trendChart lays the columns on their sides, oldest at the top.
func trendChart(trend document.Trend) chart {
	c := newChart(trend.Title)
	for i, label := range trend.Labels {
		segments := lists.Map(trend.Series, func(s document.Series) segment { return segment{s.Values[i], s.Tone.Color()} })
		c.Rows = append(c.Rows, rowOf(label, trend.Most(), segments...))
	}
	return c
}

// rowOf draws a total of most across the whole row.
func rowOf(label string, most int, segments ...segment) chartRow {
	row, drawn := chartRow{Label: label}, 0
	fill := func(units int, color document.Color) {
		if units = min(units, chartUnits-drawn); units > 0 {
			row.Cells, drawn = append(row.Cells, chartCell{units, units * unitWidth, color}), drawn+units
		}
	}
	for _, s := range segments {
		if row.Total += s.value; s.value > 0 {
			fill(max(1, row.Total*chartUnits/most-drawn), s.color)
		}
	}
	fill(chartUnits, document.Panel)
	return row
}
