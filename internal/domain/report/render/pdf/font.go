package pdf

import (
	"bytes"
	"compress/gzip"
	"embed"
	"io"
	"iter"
	"math"
	"sync"

	"github.com/go-text/typesetting/language"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

//go:embed fonts/*.ttf.gz fonts/noto/*.ttf.gz
var fontFiles embed.FS

type face uint8

const (
	regular face = iota
	bold
	mono
	// cjk stands in for the others, which all have the same runes.
	cjk
	// The rest are for scripts whose letters change with their neighbours, or run from right to left.
	arabic
	devanagari
	hebrew
	thai
)

// lastRune is the highest that fpdf can write.
const lastRune = 0xffff

type typeface struct {
	name string
	ttf  []byte
	// advances are in thousandths of the size, and zero for a rune that the font lacks.
	advances [lastRune + 1]uint16
	// shaper is nil unless the font's text must be shaped. Advances are then not used.
	shaper *shaper
}

// typefaces are each read when first needed. They are built in, so failing to read one is a fault of the build.
var typefaces = [...]func() *typeface{
	regular:    sync.OnceValue(func() *typeface { return readTypeface("goregular", goregular.TTF) }),
	bold:       sync.OnceValue(func() *typeface { return readTypeface("gobold", gobold.TTF) }),
	mono:       sync.OnceValue(func() *typeface { return readTypeface("gomono", gomono.TTF) }),
	cjk:        sync.OnceValue(func() *typeface { return readTypeface("droidsansfallback", unpack("DroidSansFallback")) }),
	arabic:     shapedTypeface("NotoSansArabic", language.Arabic),
	devanagari: shapedTypeface("NotoSansDevanagari", language.Devanagari),
	hebrew:     shapedTypeface("NotoSansHebrew", language.Hebrew),
	thai:       shapedTypeface("NotoSansThai", language.Thai),
}

func unpack(name string) []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(fontFiles.ReadFile("fonts/" + name + ".ttf.gz")))))))
}

func readTypeface(name string, ttf []byte) *typeface {
	t := &typeface{name: name, ttf: ttf}
	parsed := must(sfnt.Parse(ttf))
	em := int(parsed.UnitsPerEm())
	var buf sfnt.Buffer
	for r := ' '; r <= lastRune; r++ {
		if glyph := must(parsed.GlyphIndex(&buf, r)); glyph != 0 {
			advance := must(parsed.GlyphAdvance(&buf, glyph, fixed.Int26_6(em), font.HintingNone))
			t.advances[r] = uint16(math.Round(float64(advance) * 1000 / float64(em)))
		}
	}
	return t
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// glyph gives the face that draws r in a text set in f, and r's advance in it: zero if no font has r.
func (f face) glyph(r rune) (face, uint16) {
	if r > lastRune {
		return f, 0
	}
	if advance := typefaces[f]().advances[r]; advance != 0 {
		return f, advance
	}
	return cjk, typefaces[cjk]().advances[r]
}

// advance is that of a rune which needs no shaping.
func (s style) advance(r rune) float64 {
	_, advance := s.face.glyph(r)
	return float64(advance) * s.size / 1000
}

// run is a piece of a line in one font.
type run struct {
	face face
	text string
}

// runs cuts legible text that is set in f wherever the font changes.
func (f face) runs(text string) iter.Seq[run] {
	return func(yield func(run) bool) {
		start, current := 0, f
		for i, r := range text {
			next, shaped := shapedFace(r)
			if !shaped {
				next, _ = f.glyph(r)
			}
			if next == current || isJoiner(r) {
				continue
			}
			if i > start && !yield(run{current, text[start:i]}) {
				return
			}
			start, current = i, next
		}
		if start < len(text) {
			yield(run{current, text[start:]})
		}
	}
}

// width measures one line of legible text.
func (s style) width(text string) (sum float64) {
	for piece := range s.face.runs(text) {
		sum += s.runWidth(piece)
	}
	return sum
}

func (s style) runWidth(piece run) (sum float64) {
	if shaper := typefaces[piece.face]().shaper; shaper != nil {
		for _, g := range shaper.shape(piece.text, shaper.rightToLeft) {
			sum += g.advance * s.size
		}
		return sum
	}
	for _, r := range piece.text {
		sum += s.advance(r)
	}
	return sum
}
