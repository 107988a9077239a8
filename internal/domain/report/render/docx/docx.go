// Package docx renders a document for word processors, with named styles
// throughout, so that it can be edited, outlined and restyled.
package docx

import (
	"archive/zip"
	"cmp"
	"embed"
	"io"
	"regexp"
	"text/template"
	"time"

	"assay/internal/domain/report/document"
	"assay/internal/platform/english"
)

var (
	//go:embed parts
	partFiles embed.FS
	//go:embed body.xml
	bodyMarkup string

	parts = template.Must(template.New("").Funcs(template.FuncMap{
		"xml": escaped, "hex": hex, "colored": colored, "shaded": shaded, "clip": english.Clip, "run": run, "p": paragraph, "marked": marked,
		"textWidth": func() int { return textWidth }, "evenWidths": evenWidths, "factWidths": factWidths, "columnWidths": columnWidths,
		"isTall": isTall, "hasTall": hasTall, "needsCompany": needsCompany, "extent": extent, "barChart": barChart, "trendChart": trendChart,
	}).ParseFS(partFiles, "parts/*"))

	// body has the function view, which each rendering replaces with one that gives its own.
	body = template.Must(template.Must(parts.Clone()).Funcs(template.FuncMap{"view": func() *view { return nil }}).
		Parse(regexp.MustCompile(`\r?\n\s*`).ReplaceAllString(bodyMarkup, "")))
)

// view is what the parts are filled from. The body goes first, and adds what the others must declare.
type view struct {
	document.Document
	Author, Footer, Timestamp string
	Ink, Muted, Rule, Panel   document.Color
	// Links are the body's addresses, and NumberedLists the ids of its numberings.
	Links         []string
	NumberedLists []int
	// linkPlaces gives each address its place in Links.
	linkPlaces map[string]int
	bookmarks  int
}

// NewBookmark gives the next bookmark's id.
func (v *view) NewBookmark() int {
	v.bookmarks++
	return v.bookmarks
}

// NewNumbering gives the id of one for a list, which counts from 1 only if it has its own. That of bullets is 1.
func (v *view) NewNumbering() int {
	id := 2 + len(v.NumberedLists)
	v.NumberedLists = append(v.NumberedLists, id)
	return id
}

// Render writes the file.
func Render(w io.Writer, doc document.Document) error {
	archive := zip.NewWriter(w)
	create := func(name string) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: doc.Created})
	}
	v := &view{
		Document: doc, Author: cmp.Or(doc.Brand.Company, "Assay"), Footer: english.Clip(doc.Brand.Footer, 200),
		Timestamp: doc.Created.UTC().Format(time.RFC3339), linkPlaces: map[string]int{},
		Ink: document.Ink, Muted: document.Muted, Rule: document.Rule, Panel: document.Panel,
	}
	templates := template.Must(body.Clone()).Funcs(template.FuncMap{"view": func() *view { return v }})
	for _, part := range []struct{ name, source string }{
		{"[Content_Types].xml", "types.xml"}, {"_rels/.rels", "package.xml"}, {"word/document.xml", "document.xml"},
		{"word/_rels/document.xml.rels", "relationships.xml"}, {"word/styles.xml", "styles.xml"}, {"word/numbering.xml", "numbering.xml"},
		{"word/settings.xml", "settings.xml"}, {"word/footer.xml", "footer.xml"}, {"docProps/core.xml", "core.xml"},
	} {
		file, err := create(part.name)
		if err != nil {
			return err
		}
		if err := templates.ExecuteTemplate(file, part.source, v); err != nil {
			return err
		}
	}
	if logo := doc.Brand.Logo; logo != nil {
		file, err := create("word/media/logo.png")
		if err != nil {
			return err
		}
		if _, err := file.Write(logo.PNG); err != nil {
			return err
		}
	}
	return archive.Close()
}
