package docx

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strings"

	"assay/internal/domain/report/document"
)

// body writes word/document.xml. Its writer keeps the first error for Flush.
type body struct {
	*bufio.Writer
	brand document.Color
	// links gives each address its place in the view's Links.
	links     map[string]int
	view      *view
	bookmarks int
}

func (b *body) printf(format string, args ...any) { fmt.Fprintf(b, format, args...) }

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(document.Plain(text))) // A builder does not fail.
	return out.String()
}

func hex(c document.Color) string { return strings.ToUpper(c.Hex()[1:]) }

func colored(c document.Color) string { return `<w:color w:val="` + hex(c) + `"/>` }

func shaded(c document.Color) string {
	return `<w:shd w:val="clear" w:color="auto" w:fill="` + hex(c) + `"/>`
}

const preserved = `<w:t xml:space="preserve">`

var whitespace = strings.NewReplacer("&#xA;", `</w:t><w:br/>`+preserved, "&#x9;", `</w:t><w:tab/>`+preserved)

// run gives text with run properties, which must be in the schema's order.
func run(text, properties string) string {
	if text == "" {
		return ""
	}
	return `<w:r><w:rPr>` + properties + `</w:rPr>` + preserved + whitespace.Replace(escaped(text)) + `</w:t></w:r>`
}

// paragraph takes properties that follow the style in the schema's order.
func (b *body) paragraph(style, properties string, runs ...string) {
	b.printf(`<w:p><w:pPr><w:pStyle w:val="%s"/>%s</w:pPr>%s</w:p>`, style, properties, strings.Join(runs, ""))
}

func (b *body) span(s document.Span) string {
	switch {
	case s.Text == "":
		return ""
	case s.Tone != "":
		const space = "\u00a0"
		return run(space+s.Text+space, `<w:rStyle w:val="Badge"/>`+colored(s.Tone.Color().Contrast())+shaded(s.Tone.Color()))
	case strings.HasPrefix(s.Link, "#"):
		return `<w:hyperlink w:anchor="` + escaped(s.Link[1:]) + `">` + run(s.Text, `<w:rStyle w:val="Hyperlink"/>`) + `</w:hyperlink>`
	case strings.HasPrefix(s.Link, "https://"):
		if _, known := b.links[s.Link]; !known {
			b.links[s.Link], b.view.Links = len(b.view.Links), append(b.view.Links, s.Link)
		}
		return fmt.Sprintf(`<w:hyperlink r:id="link%d">%s</w:hyperlink>`, b.links[s.Link], run(s.Text, `<w:rStyle w:val="Hyperlink"/>`))
	case s.Mono:
		return run(s.Text, `<w:rStyle w:val="InlineCode"/>`)
	default:
		return run(s.Text, "")
	}
}
