package pdf

import (
	"slices"

	"assay/internal/domain/report/document"
)

func note(n document.Note) []band {
	inner, color := fullWidth.inset(13), n.Tone.Color()
	var title []band
	if n.Title != "" {
		title = introducing(lines(n.Title, bodyStyle.inBold().in(color.Readable()), inner))
	}
	bands := slices.Concat(space(8), title, lines(n.Text, bodyStyle, inner), space(8))
	onGround(bands, fullWidth, color.Tint())
	onGround(bands, column{x: left, width: 2}, color)
	return unit(bands, together, 3)
}
