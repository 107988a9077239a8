package pdf

import (
	"cmp"
	"slices"

	"assay/internal/domain/report/document"
)

const (
	chapterRoom = 170.0
	partRoom    = 130.0
	blockGap    = 12.0
	chartGap    = 20.0
)

func (t theme) body(chapters []document.Section) []drawing {
	var f flow
	for _, chapter := range chapters {
		f.add(anchored(t.chapterTitle(chapter), chapter, 0))
		t.addBlocks(&f, chapter.Blocks)
		for _, part := range chapter.Parts {
			f.add(anchored(t.partTitle(part), part, 1))
			t.addBlocks(&f, part.Blocks)
		}
	}
	return f.finish()
}

func anchored(title []band, section document.Section, depth int) []band {
	title[0].anchors = []anchor{{id: section.ID, title: section.Title, depth: depth}}
	if len(section.Blocks)+len(section.Parts) == 0 {
		title[len(title)-1].bond = loose
	}
	return title
}

func (t theme) chapterTitle(chapter document.Section) []band {
	title := slices.Concat(
		t.badged(chapter, chapterStyle.in(t.accent), fullWidth),
		space(5),
		rule(column{x: left, width: 36}, 2.5, t.fill()),
		space(2),
	)
	title[0].room = chapterRoom
	return below(32, introducing(title))
}

func (t theme) partTitle(part document.Section) []band {
	edge := t.fill()
	if part.Badge.Tone != "" {
		edge = part.Badge.Tone.Color()
	}
	title := slices.Concat(space(8), t.badged(part, partStyle, fullWidth.inset(13)), space(8))
	onGround(title, fullWidth, document.Panel)
	onGround(title, column{x: left, width: 3.5}, edge)
	title[0].room = partRoom
	return below(24, introducing(title))
}

// badged sets a section's title with its badge, if it has one, at the right.
func (t theme) badged(section document.Section, s style, c column) []band {
	badge := badgeOf(section)
	if badge.Text == "" {
		return lines(section.Title, s, c)
	}
	width := min(badgeWidth(badge, s), c.width/3)
	return beside(
		lines(section.Title, s, column{x: c.x, width: c.width - width - 14}),
		t.span(badge, s, column{x: c.x + c.width - width, width: width, flushRight: true}),
	)
}

func badgeOf(section document.Section) document.Span {
	badge := section.Badge
	badge.Tone = cmp.Or(badge.Tone, document.Neutral)
	return badge
}

func (t theme) addBlocks(f *flow, blocks []document.Block) {
	const afterHeading = 5
	gap := blockGap
	for _, block := range blocks {
		if block.Heading != "" {
			f.add(below(gap+4, introducing(lines(block.Heading, headingStyle.in(t.accent), fullWidth))))
			gap = afterHeading
			continue
		}
		if gap == blockGap && (block.Bars != nil || block.Trend != nil) {
			gap = chartGap
		}
		f.add(below(gap, t.block(block)))
		gap = blockGap
	}
}

func (t theme) block(b document.Block) []band {
	switch {
	case b.Paragraph != "":
		return unit(lines(b.Paragraph, bodyStyle, fullWidth), loose, 2)
	case b.Note != nil:
		return note(*b.Note)
	case b.List != nil:
		return t.list(*b.List)
	case b.Table != nil:
		return t.table(*b.Table)
	case b.Code != nil:
		return code(*b.Code)
	case b.Bars != nil:
		return t.bars(*b.Bars)
	case b.Trend != nil:
		return trend(*b.Trend)
	case len(b.Figures) > 0:
		return t.figures(b.Figures)
	default:
		return t.facts(b.Facts)
	}
}
