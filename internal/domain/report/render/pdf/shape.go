package pdf

import (
	"bytes"
	"encoding/binary"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// shapedBlocks are whole blocks of Unicode, since a script's marks and punctuation are often not classed under it.
var shapedBlocks = []struct {
	first, last rune
	face        face
}{
	{0x0590, 0x05ff, hebrew}, {0x0600, 0x06ff, arabic}, {0x0750, 0x077f, arabic}, {0x08a0, 0x08ff, arabic}, {0x0900, 0x097f, devanagari},
	{0x0e00, 0x0e7f, thai}, {0xfb1d, 0xfb4f, hebrew}, {0xfb50, 0xfdff, arabic}, {0xfe70, 0xfefc, arabic},
}

// shapedFace gives the font of a rune whose script must be shaped.
func shapedFace(r rune) (_ face, shaped bool) {
	for _, block := range shapedBlocks {
		if r < block.first {
			break
		} else if r <= block.last {
			return block.face, true
		}
	}
	return 0, false
}

func isJoiner(r rune) bool { return r >= 0x200c && unicode.Is(unicode.Join_Control, r) }

// shaper chooses and places the glyphs of one font.
type shaper struct {
	script      language.Script
	rightToLeft bool

	// mu guards the caches that these two keep.
	mu       sync.Mutex
	font     *font.Face
	harfbuzz shaping.HarfbuzzShaper
}

// glyph is a shape and its place, in multiples of the font's size.
type glyph struct {
	// code is the rune for which the embedded font has this shape.
	code          rune
	x, y, advance float64
	// text is what a reader copies for it. Several glyphs may make one letter, and only the first has text.
	text string
}

func shapedTypeface(name string, script language.Script) func() *typeface {
	return sync.OnceValue(func() *typeface {
		ttf := unpack("noto/" + name + "-Regular")
		return &typeface{name: name, ttf: withEveryGlyphMapped(ttf), shaper: &shaper{
			font: must(font.ParseTTF(bytes.NewReader(ttf))), script: script, rightToLeft: script == language.Arabic || script == language.Hebrew,
		}}
	})
}

func (s *shaper) has(r rune) bool {
	_, has := s.font.Font.NominalGlyph(r)
	return has
}

// shape gives the glyphs of a text, from left to right.
func (s *shaper) shape(text string, rightToLeft bool) []glyph {
	const size = 1000
	runes := []rune(text)
	input := shaping.Input{Text: runes, RunEnd: len(runes), Face: s.font, Size: fixed.I(size), Script: s.script, Direction: di.DirectionLTR}
	if rightToLeft {
		input.Direction = di.DirectionRTL
	}
	s.mu.Lock()
	shaped := s.harfbuzz.Shape(input).Glyphs
	s.mu.Unlock()
	scaled := func(length fixed.Int26_6) float64 { return float64(length) / float64(input.Size) }
	glyphs := make([]glyph, len(shaped))
	for i, g := range shaped {
		glyphs[i] = glyph{code: firstPrivateRune + rune(g.GlyphID), x: scaled(g.XOffset), y: scaled(g.YOffset), advance: scaled(g.Advance)}
		if i == 0 || g.TextIndex() != shaped[i-1].TextIndex() {
			glyphs[i].text = string(runes[g.TextIndex() : g.TextIndex()+g.RunesCount()])
		}
	}
	return glyphs
}

const firstPrivateRune = 0xe000

// withEveryGlyphMapped gives glyph n the rune firstPrivateRune+n. fpdf can only draw runes, and ligatures and joined forms have none.
func withEveryGlyphMapped(ttf []byte) []byte {
	loader := must(opentype.NewLoader(bytes.NewReader(ttf)))
	const countOffset = 4
	count := binary.BigEndian.Uint16(must(loader.RawTable(opentype.MustNewTag("maxp")))[countOffset:])
	cmap := must(binary.Append(nil, binary.BigEndian, []uint16{
		0, 1, 3, 1, 0, 12, // one subtable, for Unicode, at byte 12
		4, 32, 0, 4, 4, 1, 0, // in format 4, of 32 bytes, with two segments
		firstPrivateRune + count - 1, 0xffff, 0, // their ends
		firstPrivateRune, 0xffff, // starts
		0x10000 - firstPrivateRune, 1, // what is added to a rune
		0, 0,
	}))
	var tables []opentype.Table
	for _, tag := range loader.Tables() {
		table := opentype.Table{Tag: tag, Content: must(loader.RawTable(tag))}
		if tag == opentype.MustNewTag("cmap") {
			table.Content = cmap
		}
		tables = append(tables, table)
	}
	return opentype.WriteTTF(tables)
}
