package pdf

import "assay/internal/domain/report/document"

const (
	pageWidth  = 595.28
	pageHeight = 841.89

	left       = 56.0
	right      = pageWidth - left
	bodyWidth  = right - left
	top        = 72.0
	bottom     = pageHeight - 70
	bodyHeight = bottom - top

	hairline = 0.5
	// slack absorbs rounding when lengths are compared.
	slack = 0.01
)

// style is how a text is set. Leading is the height of each of its lines.
type style struct {
	face          face
	size, leading float64
	color         document.Color
}

var (
	bodyStyle    = style{regular, 9.5, 14.5, document.Ink}
	cellStyle    = style{regular, 8.5, 12.5, document.Ink}
	labelStyle   = style{regular, 8.5, 12.5, document.Muted}
	captionStyle = style{bold, 8, 12, document.Muted}
	codeStyle    = style{mono, 7.8, 11.2, document.Ink}
	headingStyle = style{bold, 10.5, 15, document.Ink}
	partStyle    = style{bold, 12.5, 17, document.Ink}
	chapterStyle = style{bold, 19, 24, document.Ink}
	marginStyle  = style{regular, 7.5, 10, document.Muted}
)

func (s style) in(color document.Color) style {
	s.color = color
	return s
}

func (s style) inBold() style {
	s.face = bold
	return s
}

func (s style) scaled(by float64) style {
	s.size *= by
	s.leading *= by
	return s
}

// theme is a brand's colour in its three uses.
type theme struct {
	field document.Color
	// accent can be read on white.
	accent document.Color
	tint   document.Color
}

func newTheme(brand document.Color) theme {
	t := theme{field: brand, accent: brand.Readable(), tint: brand.Tint()}
	if isNearWhite(brand) {
		t.accent, t.tint = document.Ink, document.Panel
	}
	return t
}

// fill is the colour of a shape on white.
func (t theme) fill() document.Color {
	if isNearWhite(t.field) {
		return t.accent
	}
	return t.field
}

func isNearWhite(c document.Color) bool { return min(c.R, c.G, c.B) > 0xd8 }
