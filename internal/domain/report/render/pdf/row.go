package pdf

import (
	"slices"

	"assay/internal/domain/report/document"
)

// wholeIfShort keeps rows on one page when that leaves only a small gap on the page before.
func wholeIfShort(rows []band) []band {
	if heightOf(rows) > bodyHeight/5 {
		return unit(rows, loose, 1)
	}
	return unit(rows, together, 1)
}

// ruledRow is cells side by side above a hairline.
func ruledRow(padding float64, cells ...[]band) []band {
	row := slices.Concat(space(padding), beside(cells...), space(padding), rule(fullWidth, hairline, document.Rule))
	return unit(row, together, 4)
}
