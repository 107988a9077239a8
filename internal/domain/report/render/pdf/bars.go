package pdf

import (
	"strconv"

	"assay/internal/domain/report/document"
)

func chartTitle(title string) []band {
	if title == "" {
		return nil
	}
	return append(introducing(lines(title, bodyStyle.inBold(), fullWidth)), space(5)...)
}

func (t theme) bars(chart document.Bars) []band {
	const gutter, thickness = 10.0, 10.5
	valueStyle := cellStyle.inBold()
	most, labelWidth, valueWidth := chart.Most(), 40.0, 0.0
	for _, bar := range chart.Bars {
		labelWidth = max(labelWidth, cellStyle.width(oneLine(bar.Label)))
		valueWidth = max(valueWidth, valueStyle.width(strconv.Itoa(bar.Value)))
	}
	labels := column{x: left, width: min(labelWidth, bodyWidth*0.4)}
	values := column{x: right - valueWidth, width: valueWidth, flushRight: true}
	track := rect{left + labels.width + gutter, (cellStyle.leading - thickness) / 2,
		bodyWidth - labels.width - valueWidth - 2*gutter, thickness}

	bands := chartTitle(chart.Title)
	for _, bar := range chart.Bars {
		row := beside(lines(bar.Label, cellStyle, labels), lines(strconv.Itoa(bar.Value), valueStyle, values))
		row[0].round(track, document.Panel, 2)
		if bar.Value > 0 {
			color, filled := t.fill(), track
			if bar.Tone != "" {
				color = bar.Tone.Color()
			}
			filled.w = max(track.w*float64(bar.Value)/float64(most), 2)
			row[0].round(filled, color, 2)
		}
		bands = append(bands, below(5, unit(row, firm, 1))...)
	}
	return unit(bands, together, 2)
}
