package pdf

import (
	"iter"
	"strings"
	"unicode"
)

const (
	ellipsis = "…"
	// Japanese and Chinese break between any two characters, but for these.
	neverFirst = "、。，．・：；？！ー々）」』】〕〉》ぁぃぅぇぉっゃゅょァィゥェォッャュョ,.:;?!)]"
	neverLast  = "（「『【〔〈《(["
)

func isIdeographic(r rune) bool {
	_, shaped := shapedFace(r)
	return r >= 0x2e80 && !shaped && !unicode.Is(unicode.Hangul, r)
}

func mayBreak(before, after rune) bool {
	switch {
	case after == ' ':
		return false
	case before == ' ', before == ']' && after == '[':
		return true
	case before == '/', before == '?', before == '&', before == '=':
		return after != '/' && after != '='
	case isIdeographic(before), isIdeographic(after):
		return !strings.ContainsRune(neverFirst, after) && !strings.ContainsRune(neverLast, before)
	}
	return false
}

// separable keeps marks and Thai vowels with their consonants, in a word that is too long for a line.
func separable(before, after rune) bool {
	const leadingVowels, followingVowels = "เแโใไ", "ะาำๅๆ"
	return !unicode.IsMark(after) && !isJoiner(after) &&
		!strings.ContainsRune(leadingVowels, before) && !strings.ContainsRune(followingVowels, after)
}

// cut divides a line wherever it may break.
func cut(line string, mayBreak func(before, after rune) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, before := 0, rune(0)
		for i, r := range line {
			if i > 0 && mayBreak(before, r) {
				if !yield(line[start:i]) {
					return
				}
				start = i
			}
			before = r
		}
		yield(line[start:])
	}
}

// fold cuts one line of legible text into pieces that, joined, are the line again.
// Only spaces at the end of a piece, or a single letter, may pass width.
func (s style) fold(line string, width float64) []string {
	var (
		pieces     []string
		start, end int
		used       float64
	)
	makeRoom := func(needed float64) {
		if used+needed > width+slack && end > start {
			pieces = append(pieces, line[start:end])
			start, used = end, 0
		}
	}
	for word := range cut(line, mayBreak) { // each with the spaces that follow it
		solid := strings.TrimRight(word, " ")
		if needed := s.width(solid); needed <= width+slack {
			makeRoom(needed)
			used, end = used+needed, end+len(solid)
		} else {
			for letter := range cut(solid, separable) {
				needed := s.width(letter)
				makeRoom(needed)
				used, end = used+needed, end+len(letter)
			}
		}
		for i := range len(word) - len(solid) {
			if i > 0 {
				makeRoom(s.advance(' '))
			}
			used, end = used+s.advance(' '), end+1
		}
	}
	return append(pieces, line[start:])
}

// wrap makes any text legible, and gives at least one line.
func (s style) wrap(text string, width float64) []string {
	var lines []string
	for line := range strings.SplitSeq(prose(text), "\n") {
		for _, piece := range s.fold(line, width) {
			lines = append(lines, strings.TrimRight(piece, " "))
		}
	}
	return lines
}

// shrunk is s, made smaller until text takes at most the given lines, but never below least.
func (s style) shrunk(text string, width float64, lines int, least float64) style {
	const step = 0.94
	for s.size*step >= least && len(s.wrap(text, width)) > lines {
		s = s.scaled(step)
	}
	return s
}

// abridge wraps text into at most the given lines, the last ending in an ellipsis if any is left out.
func (s style) abridge(text string, width float64, most int) []string {
	lines := s.wrap(oneLine(text), width)
	if len(lines) <= most {
		return lines
	}
	last := []rune(lines[most-1])
	for len(last) > 0 && s.width(string(last)+ellipsis) > width {
		last = last[:len(last)-1]
	}
	return append(lines[:most-1], string(last)+ellipsis)
}
