// Package docx renders a document for word processors, with named styles
// throughout, so that it can be edited, outlined and restyled.
package docx

import (
	"archive/zip"
	"bufio"
	"cmp"
	"embed"
	"errors"
	"io"
	"text/template"
	"time"

	"assay/internal/domain/report/document"
	"assay/internal/platform/english"
)

//go:embed parts
var partFiles embed.FS

var parts = template.Must(template.New("").Funcs(template.FuncMap{"xml": escaped, "hex": hex}).ParseFS(partFiles, "parts/*"))

// The page is A4, in twentieths of a point.
const textWidth = 9638

// view is what the parts besides the body are filled from.
type view struct {
	document.Document
	Author, Footer, Timestamp string
	Ink, Muted, Rule, Panel   document.Color
	// Links are the body's addresses, and NumberedLists the ids of its numberings.
	Links         []string
	NumberedLists []int
}

// Render writes the file.
func Render(w io.Writer, doc document.Document) error {
	archive := zip.NewWriter(w)
	add := func(name string, write func(io.Writer) error) error {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: doc.Created})
		if err != nil {
			return err
		}
		return write(part)
	}
	v := view{
		Document: doc, Author: cmp.Or(doc.Brand.Company, "Assay"), Timestamp: doc.Created.UTC().Format(time.RFC3339),
		Ink: document.Ink, Muted: document.Muted, Rule: document.Rule, Panel: document.Panel,
	}
	v.Footer = english.Clip(doc.Brand.Footer, 200)
	fill := func(name, source string) error {
		return add(name, func(part io.Writer) error { return parts.ExecuteTemplate(part, source, v) })
	}
	err := errors.Join(fill("[Content_Types].xml", "types.xml"), fill("_rels/.rels", "package.xml"), add("word/document.xml", func(part io.Writer) error {
		b := body{Writer: bufio.NewWriter(part), brand: doc.Brand.Color, links: map[string]int{}, view: &v}
		b.document(doc)
		return b.Flush()
	}))
	err = errors.Join(err, fill("word/_rels/document.xml.rels", "relationships.xml"), fill("word/styles.xml", "styles.xml"), fill("word/numbering.xml", "numbering.xml"),
		fill("word/settings.xml", "settings.xml"), fill("word/footer.xml", "footer.xml"), fill("docProps/core.xml", "core.xml"))
	if logo := doc.Brand.Logo; logo != nil {
		err = errors.Join(err, add("word/media/logo.png", func(part io.Writer) error {
			_, err := part.Write(logo.PNG)
			return err
		}))
	}
	return errors.Join(err, archive.Close())
}
