package docx

import (
	"fmt"
	"slices"

	"assay/internal/domain/report/document"
	"assay/internal/platform/lists"
)

// The page is A4, in twentieths of a point.
const textWidth = 9638

func evenWidths(columns int) []int { return slices.Repeat([]int{textWidth / columns}, columns) }

func factWidths() []int {
	const label = 2100
	return []int{label, textWidth - label}
}

func columnWidths(t document.Table) []int {
	return lists.Map(t.Columns, func(column document.Column) int { return textWidth * column.Weight / t.TotalWeight() })
}

// isTall reports whether a cell may not fit a page, so that its row may be split.
func isTall(cell document.Span) bool { return len(cell.Text) > 500 }

func hasTall(row []document.Span) bool { return slices.ContainsFunc(row, isTall) }

// needsCompany reports whether a row is kept with the next, so that neither the first nor the last stands alone on a page.
func needsCompany(row, rows int) bool { return row < rows-1 && (row == 0 || row == rows-2) }

// extent gives the attributes of a logo's size, in English metric units: 360,000 to a centimetre.
func extent(logo document.Image) string {
	const widest, tallest, perPixel = 6 * 360_000, 2 * 360_000, 9525
	scale := min(perPixel, widest/float64(logo.Width), tallest/float64(logo.Height))
	return fmt.Sprintf(`cx="%.0f" cy="%.0f"`, scale*float64(logo.Width), scale*float64(logo.Height))
}
