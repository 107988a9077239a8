package pdf

import "assay/internal/domain/report/document"

const (
	badgePadding = 5.0
	// monoScale makes the wide monospaced letters look the size of their neighbours.
	monoScale = 0.92
)

func badgeStyle(s style, tone document.Tone) style {
	return style{bold, min(s.size*0.86, 8.5), s.leading, tone.Color().Contrast()}
}

func (t theme) spanStyle(span document.Span, s style) style {
	if span.Tone != "" {
		return badgeStyle(s, span.Tone)
	}
	if span.Mono {
		s.face, s.size = mono, s.size*monoScale
	}
	if isFollowable(span.Link) {
		s.color = t.accent
	}
	return s
}

// span sets a span in c, as a badge or a link if it is one, with the leading of base.
func (t theme) span(span document.Span, base style, c column) []band {
	s := t.spanStyle(span, base)
	var padding float64
	if span.Tone != "" {
		padding = min(badgePadding, c.width/8)
	}
	wrapped := s.wrap(span.Text, c.width-2*padding)
	bands := make([]band, len(wrapped))
	for i, line := range wrapped {
		b := &bands[i]
		b.height = s.leading
		if line == "" {
			continue
		}
		width := s.width(line) + 2*padding
		x := c.start(width)
		b.write(x+padding, 0, s, line)
		if span.Tone != "" {
			height := min(s.size+6.5, s.leading-0.5)
			b.round(rect{x, (s.leading - height) / 2, width, height}, span.Tone.Color(), 2.5)
		}
		if isFollowable(span.Link) {
			b.links = append(b.links, link{rect{x, 0, width, s.leading}, span.Link})
			if span.Tone == "" && span.Link[0] != '#' {
				b.fill(rect{x, s.baseline() + 1.8, width, 0.35}, s.color)
			}
		}
	}
	return bands
}

// badgeWidth is the width of a badge on one line.
func badgeWidth(badge document.Span, base style) float64 {
	return badgeStyle(base, badge.Tone).width(oneLine(badge.Text)) + 2*badgePadding
}

// baseline is its distance from the top of a line, with capitals centred.
func (s style) baseline() float64 { return s.leading/2 + s.size*0.36 }
