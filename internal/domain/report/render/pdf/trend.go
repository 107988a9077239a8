package pdf

import (
	"math"
	"slices"
	"strconv"

	"assay/internal/domain/report/document"
)

const (
	plotHeight = 125.0
	// plotTop leaves room for the tallest column's total.
	plotTop = 14.0
)

var axisStyle = style{regular, 7.5, 10, document.Muted}

func trend(chart document.Trend) []band {
	if len(chart.Labels) == 0 {
		return unit(chartTitle(chart.Title), together, 1)
	}
	totals := make([]float64, len(chart.Labels))
	for i := range totals {
		for _, series := range chart.Series {
			totals[i] += valueAt(series, i)
		}
	}
	step, steps := axisSteps(slices.Max(totals))
	scale := plotHeight / (step * float64(steps))
	indent := axisStyle.width(whole(step*float64(steps))) + 7
	area := column{x: left + indent, width: bodyWidth - indent}

	plot := band{height: plotTop + plotHeight + 5, bond: firm}
	drawAxis(&plot, area, step, steps)
	slots := evenColumns(area, len(totals), 0)
	for i, slot := range slots {
		width, y := min(slot.width*0.62, 44), plotTop+plotHeight
		for _, series := range chart.Series {
			if height := valueAt(series, i) * scale; height > 0 {
				y -= height
				plot.fill(rect{slot.x + (slot.width-width)/2, y, width, height}, series.Tone.Color())
			}
		}
		drawTotal(&plot, slot, y, whole(totals[i]))
	}
	return unit(slices.Concat(chartTitle(chart.Title), []band{plot}, columnLabels(chart.Labels, slots), legend(chart.Series, area)),
		together, 2)
}

func valueAt(series document.Series, i int) float64 {
	if i >= len(series.Values) {
		return 0
	}
	return float64(max(series.Values[i], 0))
}

func whole(value float64) string { return strconv.FormatFloat(value, 'f', 0, 64) }

// axisSteps gives a round, whole step, and how many of them reach most.
func axisSteps(most float64) (step float64, steps int) {
	const fewest, limit = 2, 5
	for power := 1.0; ; power *= 10 {
		for _, round := range []float64{1, 2, 5} {
			if step = round * power; step*limit >= most {
				return step, max(int(math.Ceil(most/step)), fewest)
			}
		}
	}
}

func drawAxis(plot *band, area column, step float64, steps int) {
	for i := range steps + 1 {
		y, color := plotTop+plotHeight*(1-float64(i)/float64(steps)), document.Rule
		if i == 0 {
			color = document.Muted
		}
		plot.fill(rect{area.x, y, area.width, hairline}, color)
		label := whole(step * float64(i))
		plot.write(area.x-7-axisStyle.width(label), y-axisStyle.leading/2, axisStyle, label)
	}
}

// drawTotal clears the grid behind the number.
func drawTotal(plot *band, slot column, columnTop float64, total string) {
	s := axisStyle.inBold().in(document.Ink)
	s = s.scaled(min(1, (slot.width-4)/s.width(total)))
	x, y := slot.x+(slot.width-s.width(total))/2, columnTop-s.leading-1.5
	plot.fill(rect{x - 2, y, s.width(total) + 4, s.leading}, document.White)
	plot.write(x, y, s, total)
}

func columnLabels(labels []string, slots []column) []band {
	s := axisStyle
	for i, label := range labels {
		s = s.shrunk(label, slots[i].inset(1.5).width, 1, 6)
	}
	stacks := make([][]band, len(labels))
	for i, label := range labels {
		slot := slots[i].inset(1.5)
		for _, line := range s.wrap(label, slot.width) {
			b := band{height: s.leading}
			b.write(slot.x+(slot.width-s.width(line))/2, 0, s, line)
			stacks[i] = append(stacks[i], b)
		}
	}
	return beside(stacks...)
}

func legend(series []document.Series, area column) []band {
	const swatch, indent, gutter = 7.0, 11.0, 16.0
	var bands, row []band
	x := area.x
	for _, s := range series {
		width := min(labelStyle.width(oneLine(s.Name)), area.width-indent)
		if x+indent+width > right+slack {
			bands, row, x = append(bands, row...), nil, area.x
		}
		entry := lines(s.Name, labelStyle, column{x: x + indent, width: width})
		entry[0].round(rect{x, (labelStyle.leading - swatch) / 2, swatch, swatch}, s.Tone.Color(), 1.5)
		row = beside(row, entry)
		x += indent + width + gutter
	}
	return below(7, append(bands, row...))
}
