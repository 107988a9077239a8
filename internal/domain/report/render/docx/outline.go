package docx

import (
	"fmt"

	"assay/internal/domain/report/document"
	"assay/internal/platform/english"
)

const (
	namespaces = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"` +
		` xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"` +
		` xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture"`
	newPage = `<w:pageBreakBefore/>`
)

func (b *body) document(doc document.Document) {
	b.printf(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?><w:document %s><w:body>`, namespaces)
	b.cover(doc)
	b.contents(doc)
	for i, section := range doc.Sections {
		properties := ""
		if i == 0 {
			properties = newPage
		}
		b.section(section, 1, properties)
		for _, part := range section.Parts {
			b.section(part, 2, "")
		}
	}
	// The cover has no footer, since none is given for the first page.
	b.printf(`<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>` +
		`<w:pgMar w:top="1134" w:right="1134" w:bottom="1304" w:left="1134" w:header="567" w:footer="567" w:gutter="0"/><w:titlePg/></w:sectPr></w:body></w:document>`)
}

func (b *body) cover(doc document.Document) {
	b.paragraph("Logo", "", picture(doc.Brand.Logo))
	b.table([]int{textWidth}, `<w:tblCellMar><w:top w:w="567" w:type="dxa"/><w:left w:w="567" w:type="dxa"/><w:bottom w:w="850" w:type="dxa"/><w:right w:w="567" w:type="dxa"/></w:tblCellMar>`, func() {
		b.row(`<w:trHeight w:val="5200"/>`, func() {
			b.cell(textWidth, shaded(b.brand)+`<w:vAlign w:val="bottom"/>`, func() {
				b.paragraph("Subtitle", "", run(english.Clip(doc.Brand.Company, 120), `<w:b/>`))
				b.paragraph("Title", "", run(doc.Title, ""))
				b.paragraph("Subtitle", "", run(english.Clip(doc.Subject, 200), ""))
			})
		})
	})
	b.facts(doc.Cover)
}

func picture(logo *document.Image) string {
	if logo == nil {
		return ""
	}
	// English metric units: 360,000 to a centimetre.
	const widest, tallest, perPixel = 6 * 360_000, 2 * 360_000, 9525
	scale := min(perPixel, widest/float64(logo.Width), tallest/float64(logo.Height))
	size := fmt.Sprintf(`cx="%.0f" cy="%.0f"`, scale*float64(logo.Width), scale*float64(logo.Height))
	return `<w:r><w:drawing><wp:inline><wp:extent ` + size + `/><wp:docPr id="1" name="Logo" descr="Logo"/><a:graphic>` +
		`<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic><pic:nvPicPr><pic:cNvPr id="1" name="logo.png"/><pic:cNvPicPr/></pic:nvPicPr>` +
		`<pic:blipFill><a:blip r:embed="logo"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>` +
		`<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext ` + size + `/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>` +
		`</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>`
}

// contents is a field that is already filled with links. It has no page numbers:
// only the reader's program knows them, and asking it to work them out raises a warning in Word.
func (b *body) contents(doc document.Document) {
	b.paragraph("TOCHeading", newPage, run("Contents", ""))
	levels := 1
	if doc.ListsParts() {
		levels = 2
	}
	opening := fmt.Sprintf(`<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText xml:space="preserve"> TOC \o "1-%d" \n \h </w:instrText></w:r>`+
		`<w:r><w:fldChar w:fldCharType="separate"/></w:r>`, levels)
	entry := func(style string, s document.Section) {
		b.paragraph(style, "", opening, `<w:hyperlink w:anchor="`+escaped(s.ID)+`">`+run(s.Title, "")+`</w:hyperlink>`, b.badge(s))
		opening = ""
	}
	for _, section := range doc.Sections {
		entry("TOC1", section)
		for _, part := range section.Parts[:len(section.Parts)*(levels-1)] {
			entry("TOC2", part)
		}
	}
	b.paragraph("Gap", "", opening, `<w:r><w:fldChar w:fldCharType="end"/></w:r>`)
}

func (b *body) badge(s document.Section) string {
	if s.Badge.Text == "" {
		return ""
	}
	return run("  ", "") + b.span(s.Badge)
}

func (b *body) section(s document.Section, level int, properties string) {
	b.bookmarks++
	b.paragraph(fmt.Sprint("Heading", level), properties,
		fmt.Sprintf(`<w:bookmarkStart w:id="%d" w:name="%s"/>`, b.bookmarks, escaped(s.ID)), run(s.Title, ""), fmt.Sprintf(`<w:bookmarkEnd w:id="%d"/>`, b.bookmarks), b.badge(s))
	for _, block := range s.Blocks {
		b.block(block)
	}
}

func (b *body) block(block document.Block) {
	switch {
	case block.Heading != "":
		b.paragraph("Heading3", "", run(block.Heading, ""))
	case block.Note != nil:
		b.note(*block.Note)
	case block.List != nil:
		b.list(*block.List)
	case block.Facts != nil:
		b.facts(block.Facts)
	case block.Figures != nil:
		b.figures(block.Figures)
	case block.Table != nil:
		b.dataTable(*block.Table)
	case block.Code != nil:
		b.code(*block.Code)
	case block.Bars != nil:
		b.bars(*block.Bars)
	case block.Trend != nil:
		b.trend(*block.Trend)
	default:
		b.paragraph("BodyText", "", run(block.Paragraph, ""))
	}
}

func (b *body) note(note document.Note) {
	title, tone := run(note.Title, `<w:b/>`), note.Tone.Color()
	if title != "" {
		title += `<w:r><w:br/></w:r>`
	}
	b.paragraph("Note", `<w:pBdr><w:left w:val="single" w:sz="24" w:space="8" w:color="`+hex(tone)+`"/></w:pBdr>`+shaded(tone.Tint()), title, run(note.Text, ""))
}

func (b *body) list(list document.List) {
	const bullets = 1
	style, numbering := "ListBullet", bullets
	if list.Numbered {
		// Each list counts from 1 only if it has a numbering of its own.
		style, numbering = "ListNumber", bullets+1+len(b.view.NumberedLists)
		b.view.NumberedLists = append(b.view.NumberedLists, numbering)
	}
	for _, item := range list.Items {
		b.paragraph(style, fmt.Sprintf(`<w:numPr><w:ilvl w:val="0"/><w:numId w:val="%d"/></w:numPr>`, numbering), b.span(item))
	}
}

func (b *body) code(code document.Code) {
	if code.Caption != "" {
		b.paragraph("Caption", "", run(code.Caption, ""))
	}
	before, mark, after := code.Split()
	b.paragraph("Code", "", run(before, ""), run(mark, shaded(document.Highlight)), run(after, ""))
}
