package pdf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"codeberg.org/go-pdf/fpdf"

	"assay/internal/domain/report/document"
)

// painter is all that knows fpdf. It sets no alias, so a text such as {nb} stays as it is.
type painter struct {
	pdf *fpdf.Fpdf
	// destinations holds fpdf's link for each section's ID.
	destinations map[string]int
	embedded     [len(typefaces)]bool

	face  face
	size  float64
	color document.Color
}

func paint(w io.Writer, doc document.Document, pages []drawing) error {
	p := painter{
		pdf:          fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: pageWidth, Ht: pageHeight}}),
		destinations: map[string]int{},
	}
	p.describe(doc)
	for i, page := range pages {
		for _, a := range page.anchors {
			p.destinations[a.id] = p.pdf.AddLink()
			p.pdf.SetLink(p.destinations[a.id], a.y-anchorClearance, i+1)
		}
	}
	// fpdf encodes a bookmark as Unicode only while a Unicode font is chosen.
	p.useFont(regular, bodyStyle.size)
	for i := range pages {
		p.page(pages[i])
		pages[i] = drawing{}
	}
	return p.pdf.Output(w)
}

// anchorClearance shows a title a little below the window's edge.
const anchorClearance = 12

func (p *painter) describe(doc document.Document) {
	p.pdf.SetTitle(oneLine(doc.Title), true)
	p.pdf.SetSubject(oneLine(doc.Subject), true)
	p.pdf.SetAuthor(oneLine(doc.Brand.Company), true)
	p.pdf.SetCreator("Assay", false)
	p.pdf.SetCreationDate(doc.Created.UTC())
	p.pdf.SetModificationDate(doc.Created.UTC())
	p.pdf.SetCatalogSort(true)
}

func (p *painter) page(page drawing) {
	p.pdf.AddPage()
	for _, b := range page.grounds {
		p.box(b)
	}
	for _, b := range page.boxes {
		p.box(b)
	}
	for _, pic := range page.pictures {
		const name = "logo"
		options := fpdf.ImageOptions{ImageType: "png"}
		p.pdf.RegisterImageOptionsReader(name, options, bytes.NewReader(pic.png))
		p.pdf.ImageOptions(name, pic.x, pic.y, pic.w, pic.h, false, options, 0, "")
	}
	for _, t := range page.texts {
		p.text(t)
	}
	for _, l := range page.links {
		p.link(l)
	}
	for _, a := range page.anchors {
		p.pdf.Bookmark(oneLine(a.title), a.depth, a.y-anchorClearance)
	}
}

func (p *painter) box(b box) {
	p.useColor(b.color)
	if b.radius > 0 {
		p.pdf.RoundedRect(b.x, b.y, b.w, b.h, b.radius, "1234", "F")
	} else {
		p.pdf.Rect(b.x, b.y, b.w, b.h, "F")
	}
}

// text changes font run by run.
func (p *painter) text(t text) {
	p.useColor(t.style.color)
	for _, piece := range t.style.face.visualRuns(t.value) {
		t.x += p.run(t.x, t.y+t.style.baseline(), t.style, piece)
	}
}

// run returns its width.
func (p *painter) run(x, baseline float64, s style, piece directedRun) float64 {
	p.useFont(piece.face, s.size)
	if piece.face >= cjk && s.face == bold {
		// The fallbacks have one weight, so their outlines are stroked as well.
		const fillOnly, fillAndStroke = 0, 2
		p.pdf.SetDrawColor(int(s.color.R), int(s.color.G), int(s.color.B))
		p.pdf.SetLineWidth(s.size * 0.03)
		p.pdf.SetTextRenderingMode(fillAndStroke)
		defer p.pdf.SetTextRenderingMode(fillOnly)
	}
	if shaper := typefaces[piece.face]().shaper; shaper != nil {
		return p.glyphs(x, baseline, s.size, shaper.shape(piece.text, piece.rightToLeft()))
	}
	p.pdf.Text(x, baseline, piece.text)
	return s.runWidth(piece.run)
}

// glyphs marks each letter with the text that it stands for, so that it can be searched and copied. It returns their width.
func (p *painter) glyphs(x, baseline, size float64, glyphs []glyph) (width float64) {
	for i, g := range glyphs {
		if g.text != "" {
			wide := must(binary.Append(nil, binary.BigEndian, utf16.Encode([]rune(g.text))))
			p.pdf.RawWriteStr(fmt.Sprintf("/Span<</ActualText<FEFF%X>>>BDC", wide))
		}
		p.pdf.Text(x+width+g.x*size, baseline-g.y*size, string(g.code))
		if width += g.advance * size; i == len(glyphs)-1 || glyphs[i+1].text != "" {
			p.pdf.RawWriteStr("EMC")
		}
	}
	return width
}

func (p *painter) link(l link) {
	id, internal := strings.CutPrefix(l.target, "#")
	if !internal {
		p.pdf.LinkString(l.x, l.y, l.w, l.h, asciiAddress(l.target))
	} else if destination, known := p.destinations[id]; known {
		p.pdf.Link(l.x, l.y, l.w, l.h, destination)
	}
}

func (p *painter) useFont(f face, size float64) {
	if f == p.face && size == p.size {
		return
	}
	t := typefaces[f]()
	if !p.embedded[f] {
		// fpdf writes into the bytes that it is given.
		p.pdf.AddUTF8FontFromBytes(t.name, "", bytes.Clone(t.ttf))
		p.embedded[f] = true
	}
	p.pdf.SetFont(t.name, "", size)
	p.face, p.size = f, size
}

func (p *painter) useColor(c document.Color) {
	if c != p.color {
		p.pdf.SetFillColor(int(c.R), int(c.G), int(c.B))
		p.pdf.SetTextColor(int(c.R), int(c.G), int(c.B))
		p.color = c
	}
}
