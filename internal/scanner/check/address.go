package check

import (
	"net/http"
	"regexp"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
)

// Page gives the template of a plain GET.
func Page(address string) endpoint.Template {
	page := endpoint.Template{Method: http.MethodGet, URL: address}
	page.Route = pathshape.Of(page.Path())
	return page
}

// OffSiteHost gives a host name that carries marker and can never resolve.
func OffSiteHost(marker string) string { return marker + ".invalid" }

// CleanURL removes what browsers ignore in an address: spaces and control
// characters around it, and tabs and line breaks inside it.
func CleanURL(reference string) string {
	reference = strings.TrimFunc(reference, func(r rune) bool { return r <= ' ' })
	return strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(reference)
}

var urlScheme = regexp.MustCompile(`^[a-z][a-z0-9+.-]*:`)

// HostOf gives the host, in lower case, that a browser on the page at base
// would reach by following reference. It is "" for a relative reference and for
// schemes other than http and https. Browsers are laxer than net/url: to them a
// backslash is a slash, and further slashes do not matter.
func HostOf(base, reference string) string {
	rest := strings.ReplaceAll(strings.ToLower(CleanURL(reference)), `\`, "/")
	scheme := urlScheme.FindString(rest)
	if scheme != "" && scheme != "http:" && scheme != "https:" {
		return ""
	}
	rest = rest[len(scheme):]
	if strings.HasPrefix(base, scheme) && !strings.HasPrefix(rest, "//") {
		return ""
	}
	authority := strings.TrimLeft(rest, "/")
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	host := authority[strings.LastIndexByte(authority, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		if strings.Trim(host[colon+1:], "0123456789") != "" {
			return ""
		}
		host = host[:colon]
	}
	return host
}

// LeadsTo reports whether reference takes a browser to the off-site host of
// marker, or to a name below it.
func LeadsTo(base, reference, marker string) bool {
	return strings.HasSuffix("."+HostOf(base, reference), "."+OffSiteHost(marker))
}
