package pdf

import (
	"slices"
	"strings"

	"assay/internal/domain/report/document"
)

const (
	tabStop = 4
	// longestUnsplitCode is in lines. Longer code fills the page where it begins.
	longestUnsplitCode = 12
)

func code(c document.Code) []band {
	inner := fullWidth.inset(12)
	source, markStart, markEnd := markedSource(c)

	var body []band
	offset := 0
	for line := range strings.SplitSeq(strings.TrimRight(source, "\n"), "\n") {
		for i, piece := range codeStyle.fold(line, inner.width) {
			b := band{height: codeStyle.leading}
			shown := strings.TrimRight(piece, " ")
			if from, to := max(markStart-offset, 0), min(markEnd-offset, len(piece)); from < to {
				b.fill(rect{inner.x + codeStyle.width(piece[:from]), 0, codeStyle.width(piece[from:to]), b.height}, document.Highlight)
			}
			if i > 0 {
				drawContinuationHook(&b)
			}
			b.write(inner.x, 0, codeStyle, shown)
			body = append(body, b)
			offset += len(piece)
		}
		offset++
	}

	hold := together
	if len(body) > longestUnsplitCode {
		hold = loose
	}
	padding := func() []band { return onGround(space(7), fullWidth, document.Panel) }
	panel := slices.Concat(padding(), ledBy(padding(), onGround(body, fullWidth, document.Panel)), padding())
	unit(panel, hold, 4)
	if c.Caption == "" {
		return panel
	}
	return slices.Concat(introducing(lines(c.Caption, captionStyle, fullWidth)), space(3), panel)
}

// drawContinuationHook tells a wrapped line from a new one. It is a shape so that it is not copied with the text.
func drawContinuationHook(b *band) {
	b.fill(rect{left + 5, 2.5, 0.4, 4}, document.Muted)
	b.fill(rect{left + 5, 6.1, 3.5, 0.4}, document.Muted)
}

// markedSource gives the legible text with its tabs as spaces, and the offsets in it of the mark's first occurrence.
func markedSource(c document.Code) (source string, markStart, markEnd int) {
	before, mark, after := document.Code{Text: legible(c.Text), Mark: legible(c.Mark)}.Split()
	var out strings.Builder
	position := 0
	expand := func(part string) int {
		for _, r := range part {
			switch r {
			case '\t':
				out.WriteString(strings.Repeat(" ", tabStop-position%tabStop))
				position = 0
			case '\n':
				out.WriteRune(r)
				position = 0
			default:
				out.WriteRune(r)
				position++
			}
		}
		return out.Len()
	}
	markStart = expand(before)
	markEnd = expand(mark)
	expand(after)
	return out.String(), markStart, markEnd
}
