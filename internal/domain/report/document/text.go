package document

import (
	"strings"
	"unicode"
)

// Plain replaces what could hide or reorder the text around it, or break a file: control
// characters other than tabs and line breaks, marks of direction, and invalid UTF-8.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if (unicode.IsControl(r) && r != '\n' && r != '\t') || unicode.Is(unicode.Bidi_Control, r) || r == 0xfffe || r == 0xffff {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n"))
}

// Split gives a code's text before its mark, the mark, and the text after it.
func (c Code) Split() (before, mark, after string) {
	before, after, found := strings.Cut(c.Text, c.Mark)
	if !found || c.Mark == "" {
		return c.Text, "", ""
	}
	return before, c.Mark, after
}

// TotalWeight is what the columns' weights are shares of.
func (t Table) TotalWeight() (total int) {
	for _, column := range t.Columns {
		total += column.Weight
	}
	return total
}

// Most is the value of the longest bar, and at least 1.
func (b Bars) Most() int {
	most := 1
	for _, bar := range b.Bars {
		most = max(most, bar.Value)
	}
	return most
}

// Total is the height of a column.
func (t Trend) Total(column int) int {
	total := 0
	for _, series := range t.Series {
		total += series.Values[column]
	}
	return total
}

// Most is the height of the tallest column, and at least 1.
func (t Trend) Most() int {
	most := 1
	for column := range t.Labels {
		most = max(most, t.Total(column))
	}
	return most
}

// MostListedParts keeps the contents to a few pages.
const MostListedParts = 150

// ListsParts reports whether the contents have room for more than the chapters.
func (d Document) ListsParts() bool {
	parts := 0
	for _, section := range d.Sections {
		parts += len(section.Parts)
	}
	return parts <= MostListedParts
}
