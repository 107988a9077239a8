package sharepage

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // the page and its style
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"strings"

	"assay/internal/platform"
	"assay/internal/report"
	"assay/internal/report/document"
	"assay/internal/report/share"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
)

var templateNames = map[report.Template]string{
	report.Executive: "Executive security report", report.Technical: "Technical security report",
	report.Compliance: "Compliance report", report.Developer: "Security report for developers",
}

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
	"locked":       func(v share.Stage) bool { return v == share.Locked },
	"awaitingCode": func(v share.Stage) bool { return v == share.AwaitingCode },
	"codeLifetime": func() string { return minutes(share.CodeLifetime) },
	"linkLifetime": func() string { return minutes(platform.LinkLifetime) },
	"upper":        func(f report.Format) string { return strings.ToUpper(string(f)) },
	"size":         report.Size,
}).Parse(pageSource))

// Render gives the page's body, and sets the headers that confine it.
func (p Page) Render(header http.Header) ([]byte, error) {
	style := p.style()
	digest := sha256.Sum256([]byte(style))
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+
		"'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Robots-Tag", "noindex, nofollow")
	var body bytes.Buffer
	err := pageTemplate.Execute(&body, struct {
		view
		Style template.CSS
	}{p.view, template.CSS(style)})
	return body.Bytes(), err
}

func (p Page) style() string {
	brand := document.HouseColor
	if handover := p.view.Handover; handover != nil {
		var own document.Color
		if _, err := fmt.Sscanf(handover.Branding.PrimaryColor, "#%02x%02x%02x", &own.R, &own.G, &own.B); err == nil {
			brand = own
		}
	}
	// Browsers hash the style after they have turned CR LF, which a checkout may have made, into LF.
	return fmt.Sprintf(":root { --brand: %s; --on-brand: %s; --brand-text: %s }\n%s",
		brand.Hex(), brand.Contrast().Hex(), brand.Readable().Hex(), strings.ReplaceAll(pageStyle, "\r", ""))
}
