// Package html renders a document as one page that has no script and loads nothing.
package html

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"assay/internal/domain/report/document"
)

var (
	//go:embed report.html
	markup string
	//go:embed report.css
	rules string

	page = template.Must(template.New("report").Funcs(template.FuncMap{
		"plain": document.Plain, "styles": styles, "logo": logo, "percent": percent, "pieces": pieces, "link": link,
	}).Parse(markup))
)

// Render writes the page.
func Render(w io.Writer, doc document.Document) error { return page.Execute(w, doc) }

func styles(brand document.Color) template.CSS {
	var css strings.Builder
	fmt.Fprintf(&css, ":root{--brand:%s;--on-brand:%s;--accent:%s;--ink:%s;--muted:%s;--rule:%s;--panel:%s;--highlight:%s}\n",
		brand.Hex(), brand.Contrast().Hex(), brand.Readable().Hex(),
		document.Ink.Hex(), document.Muted.Hex(), document.Rule.Hex(), document.Panel.Hex(), document.Highlight.Hex())
	for _, tone := range document.Tones {
		c := tone.Color()
		fmt.Fprintf(&css, ".%s{--fill:%s;--on-fill:%s;--toned:%s;--tint:%s}\n", tone, c.Hex(), c.Contrast().Hex(),
			c.Readable().Hex(), c.Tint().Hex())
	}
	return template.CSS(css.String() + rules)
}

func logo(image *document.Image) template.URL {
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(image.PNG))
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.1f", 100*float64(part)/float64(max(whole, 1)))
}

func pieces(code *document.Code) []string {
	before, mark, after := code.Split()
	return []string{before, mark, after}
}

func link(address string) string {
	if strings.HasPrefix(address, "#") || strings.HasPrefix(address, "https://") {
		return address
	}
	return ""
}
