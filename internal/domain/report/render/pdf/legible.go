package pdf

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n")

// legible leaves only line feeds, tabs, and runes that a font has. Any other rune that means something,
// control and bidirectional characters among them, is spelled out, as in [U+202E].
func legible(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range norm.NFC.String(lineBreaks.Replace(text)) {
		switch {
		case r >= ' ' && r <= '~', r == '\n', r == '\t':
			out.WriteRune(r)
		case isJoiner(r) && endsInShapedText(out.String()):
			out.WriteRune(r)
		case onlyShapesNeighbours(r):
		case r == '\u2010', r == '\u2011':
			out.WriteByte('-')
		case unicode.IsGraphic(r) && hasGlyph(r):
			out.WriteRune(r)
		case unicode.Is(unicode.Zs, r):
			out.WriteByte(' ')
		default:
			fmt.Fprintf(&out, "[%U]", r)
		}
	}
	return out.String()
}

func onlyShapesNeighbours(r rune) bool {
	const softHyphen, wordJoiner = '\u00ad', '\u2060'
	return r == softHyphen || r == wordJoiner || unicode.In(r, unicode.Variation_Selector, unicode.Join_Control)
}

func endsInShapedText(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	_, shaped := shapedFace(last)
	return shaped
}

func hasGlyph(r rune) bool {
	if f, shaped := shapedFace(r); shaped {
		return typefaces[f]().shaper.has(r)
	}
	_, advance := regular.glyph(r)
	return advance != 0
}

// prose is legible text with its line breaks, and no tabs.
func prose(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(legible(text), "\t", " "))
}

// oneLine is legible text with each run of white space made one space.
func oneLine(text string) string {
	return strings.Join(strings.Fields(legible(text)), " ")
}
