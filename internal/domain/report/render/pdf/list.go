package pdf

import (
	"strconv"

	"assay/internal/domain/report/document"
)

func (t theme) list(l document.List) []band {
	markerStyle := bodyStyle.inBold().in(t.accent)
	marker := func(i int) string {
		if l.Numbered {
			return strconv.Itoa(i+1) + "."
		}
		return "•"
	}
	markers := column{x: left, width: max(markerStyle.width(marker(len(l.Items)-1)), 9), flushRight: true}
	indent := markers.width + 7

	var bands []band
	for i, item := range l.Items {
		row := beside(
			lines(marker(i), markerStyle, markers),
			t.span(item, bodyStyle, column{x: left + indent, width: bodyWidth - indent}),
		)
		bands = append(bands, below(3, unit(row, loose, 2))...)
	}
	return bands
}
