package pdf

import "assay/internal/domain/report/document"

func (t theme) facts(facts []document.Fact) []band {
	const labelWidth, gutter = 112.0, 10.0
	labels := column{x: left, width: labelWidth}
	values := column{x: left + labelWidth + gutter, width: bodyWidth - labelWidth - gutter}
	var bands []band
	for _, fact := range facts {
		bands = append(bands, ruledRow(3.5, lines(fact.Label, labelStyle, labels), t.span(fact.Value, cellStyle, values))...)
	}
	return wholeIfShort(bands)
}
