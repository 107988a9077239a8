package docx

import (
	"encoding/xml"
	"fmt"
	"strings"

	"assay/internal/domain/report/document"
)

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
func run(text string, properties ...string) string {
	if text == "" {
		return ""
	}
	return `<w:r><w:rPr>` + strings.Join(properties, "") + `</w:rPr>` + preserved + whitespace.Replace(escaped(text)) + `</w:t></w:r>`
}

// paragraph takes properties that follow the style in the schema's order.
func paragraph(style, properties string, runs ...string) string {
	return `<w:p><w:pPr><w:pStyle w:val="` + style + `"/>` + properties + `</w:pPr>` + strings.Join(runs, "") + `</w:p>`
}

// marked gives the runs of code, with its mark highlighted.
func marked(code document.Code) string {
	before, mark, after := code.Split()
	return run(before) + run(mark, shaded(document.Highlight)) + run(after)
}

// Span gives a span's runs, and notes the address that it links to.
func (v *view) Span(s document.Span) string {
	switch {
	case s.Text == "":
		return ""
	case s.Tone != "":
		const space = "\u00a0"
		return run(space+s.Text+space, `<w:rStyle w:val="Badge"/>`+colored(s.Tone.Color().Contrast())+shaded(s.Tone.Color()))
	case strings.HasPrefix(s.Link, "#"):
		return `<w:hyperlink w:anchor="` + escaped(s.Link[1:]) + `">` + run(s.Text, `<w:rStyle w:val="Hyperlink"/>`) + `</w:hyperlink>`
	case strings.HasPrefix(s.Link, "https://"):
		if _, known := v.linkPlaces[s.Link]; !known {
			v.linkPlaces[s.Link], v.Links = len(v.Links), append(v.Links, s.Link)
		}
		return fmt.Sprintf(`<w:hyperlink r:id="link%d">%s</w:hyperlink>`, v.linkPlaces[s.Link], run(s.Text, `<w:rStyle w:val="Hyperlink"/>`))
	case s.Mono:
		return run(s.Text, `<w:rStyle w:val="InlineCode"/>`)
	default:
		return run(s.Text)
	}
}
