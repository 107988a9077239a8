package sharepage

import (
	"crypto/sha256"
	_ "embed" // the style
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	"assay/internal/domain/report/document"
)

//go:embed page.css
var pageStyle string

// Render gives the page's body, and sets the headers that confine it.
func (p Page) Render(header http.Header) []byte {
	style := p.style()
	digest := sha256.Sum256([]byte(style))
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+
		"'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Robots-Tag", "noindex, nofollow")
	var body markup
	body.page(p, style)
	return body.Bytes()
}

func (p Page) style() string {
	brand := document.HouseColor
	if handover := p.visit.Handover; handover != nil {
		brand = document.BrandColor(handover.Branding.PrimaryColor)
	}
	// Browsers hash the style after they have turned CR LF, which a checkout may have made, into LF.
	return fmt.Sprintf(":root { --brand: %s; --on-brand: %s; --brand-text: %s }\n%s",
		brand.Hex(), brand.Contrast().Hex(), brand.Readable().Hex(), strings.ReplaceAll(pageStyle, "\r", ""))
}
