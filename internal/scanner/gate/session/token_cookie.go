package session

import (
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/formtoken"
)

// HasTokenCookie reports whether EchoToken would have something to repeat.
func (s *Session) HasTokenCookie() bool {
	return slices.ContainsFunc(s.Cookies(), func(c Cookie) bool { return formtoken.HeaderFor(c.Name) != "" })
}

// EchoToken repeats a request's anti-forgery cookie in its header, unless that
// is set already, and names what it added.
func EchoToken(header http.Header) []endpoint.Placeholder {
	var added []endpoint.Placeholder
	for _, pair := range cookiePairs(header.Get("Cookie")) {
		cookie, value, _ := strings.Cut(pair, "=")
		if name := formtoken.HeaderFor(cookie); name != "" && header[name] == nil {
			decoded := spellings(value)
			header.Set(name, decoded[len(decoded)-1])
			added = append(added, endpoint.Placeholder{Header: name, Variable: HeaderVariable(name), Acquired: true})
		}
	}
	return added
}
