package pdf

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

//go:embed fonts/DroidSansFallback.ttf.gz
var droidSansFallback []byte

type face uint8

const (
	regular face = iota
	bold
	mono
	// cjk stands in for the others, which all have the same runes.
	cjk
)

// lastRune is the highest that fpdf can write.
const lastRune = 0xffff

type typeface struct {
	name string
	ttf  []byte
	// advances are in thousandths of the size, and zero for a rune that the font lacks.
	advances [lastRune + 1]uint16
}

// typefaces are each read when first needed. They are built in, so failing to read one is a fault of the build.
var typefaces = [...]func() *typeface{
	regular: sync.OnceValue(func() *typeface { return readTypeface("goregular", goregular.TTF) }),
	bold:    sync.OnceValue(func() *typeface { return readTypeface("gobold", gobold.TTF) }),
	mono:    sync.OnceValue(func() *typeface { return readTypeface("gomono", gomono.TTF) }),
	cjk: sync.OnceValue(func() *typeface {
		return readTypeface("droidsansfallback", must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(droidSansFallback))))))
	}),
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

func (s style) advance(r rune) float64 {
	_, advance := s.face.glyph(r)
	return float64(advance) * s.size / 1000
}

// width measures one line of legible text.
func (s style) width(text string) float64 {
	var sum float64
	for _, r := range text {
		sum += s.advance(r)
	}
	return sum
}
