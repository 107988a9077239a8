package pdf

import (
	"strconv"
	"strings"

	"assay/internal/domain/report/document"
)

const numberWidth = 30.0

var (
	listedChapterStyle = style{bold, 10.5, 15, document.Ink}
	listedPartStyle    = style{regular, 9, 13, document.Ink}
)

func (t theme) contents(doc document.Document, numbers map[string]int) []band {
	if len(doc.Sections) == 0 {
		return nil
	}
	bands := append(t.chapterTitle(document.Section{Title: "Contents"}), space(6)...)
	for _, chapter := range doc.Sections {
		entry := t.entry(chapter, listedChapterStyle, left, widestBadge([]document.Section{chapter}), numbers)
		bands = append(bands, below(11, entry)...)
		if !doc.ListsParts() || len(chapter.Parts) == 0 {
			continue
		}
		bands[len(bands)-1].bond = firm
		badges := widestBadge(chapter.Parts)
		for _, part := range chapter.Parts {
			bands = append(bands, below(4, t.entry(part, listedPartStyle, left+12, badges, numbers))...)
		}
	}
	return bands
}

func widestBadge(sections []document.Section) float64 {
	var widest float64
	for _, section := range sections {
		if section.Badge.Text != "" {
			widest = max(widest, badgeWidth(section.Badge, listedPartStyle))
		}
	}
	return min(widest, bodyWidth/4)
}

// entry is a badge, in a column of the given width, and a title whose last line leads to its page number.
func (t theme) entry(section document.Section, s style, x, badges float64, numbers map[string]int) []band {
	var badge []band
	if badges > 0 {
		base := listedPartStyle
		base.leading = s.leading
		badge = t.span(badgeOf(section), base, column{x: x, width: badges})
		x += badges + 7
	}
	title := lines(section.Title, s, column{x: x, width: right - numberWidth - x})
	last := &title[len(title)-1]
	if len(last.texts) > 0 {
		x += s.width(last.texts[0].value)
	}
	number := strconv.Itoa(numbers[section.ID])
	drawLeader(last, x+4, right-s.width(number)-3, s.leading)
	last.write(right-s.width(number), 0, s, number)

	bands := beside(badge, title)
	for i := range bands {
		bands[i].links = []link{{rect{left, 0, bodyWidth, bands[i].height}, "#" + section.ID}}
	}
	return unit(bands, together, 2)
}

// drawLeader keeps to a grid, so that the dots of all entries line up.
func drawLeader(b *band, from, to, leading float64) {
	const dot = ". "
	s := style{regular, 8, leading, document.Muted}
	pitch := s.width(dot)
	first, last := int(from/pitch)+1, int(to/pitch)
	b.write(float64(first)*pitch, 0, s, strings.Repeat(dot, max(last-first, 0)))
}
