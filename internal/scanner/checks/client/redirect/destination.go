package redirect

import (
	"net/http"
	"regexp"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/markup"
	"assay/internal/scanner/page/prefilter"
)

// destination is where a reply sends a browser, and by what means. It is zero
// when the browser stays.
type destination struct{ address, means string }

func destinationOf(reply *endpoint.Response) destination {
	switch reply.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		if location := reply.Header.Get("Location"); location != "" {
			return destination{location, "Location header"}
		}
	}
	if address := refreshAddress(reply.Header.Get("Refresh")); address != "" {
		return destination{address, "Refresh header"}
	}
	if !reply.IsHTML() || !prefilter.MayMatch(mentionsRefresh, string(reply.Body)) {
		return destination{}
	}
	for element := range check.Elements(reply.Text()) {
		if element.Data == "meta" && markup.Attributes(element.Attr).Is("http-equiv", "refresh") {
			return destination{refreshAddress(markup.Attributes(element.Attr).Get("content")), "meta refresh"}
		}
	}
	return destination{}
}

var (
	mentionsRefresh = regexp.MustCompile(`(?i)refresh`)
	refreshSyntax   = regexp.MustCompile(`(?is)^\s*[\d.]+(?:\s*[;,]\s*|\s+)(?:url\s*=\s*)?(.*)$`)
)

// refreshAddress reads a value such as: 0; url='/next'.
func refreshAddress(value string) string {
	match := refreshSyntax.FindStringSubmatch(value)
	if match == nil {
		return ""
	}
	address := match[1]
	if strings.HasPrefix(address, "'") || strings.HasPrefix(address, `"`) {
		address, _, _ = strings.Cut(address[1:], address[:1])
	}
	return address
}
