package session

import (
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
)

// tokenHeaders gives, for the anti-forgery cookies of common frameworks, the
// header in which their scripts repeat the value.
var tokenHeaders = map[string]string{
	"xsrf-token": "X-Xsrf-Token",
	"_xsrf":      "X-Xsrftoken",
	"csrftoken":  "X-Csrftoken",
	"csrf-token": "X-Csrf-Token",
	"csrf_token": "X-Csrf-Token",
	"csrf":       "X-Csrf-Token",
}

func tokenHeader(cookie string) string {
	return tokenHeaders[strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(cookie), "__host-"), "__secure-")]
}

// HasTokenCookie reports whether EchoToken would have something to repeat.
func (s *Session) HasTokenCookie() bool {
	return slices.ContainsFunc(s.Cookies(), func(c Cookie) bool { return tokenHeader(c.Name) != "" })
}

// EchoToken repeats a request's anti-forgery cookie in its header, unless that
// is set already, and names what it added.
func EchoToken(header http.Header) []endpoint.Placeholder {
	var added []endpoint.Placeholder
	for _, pair := range cookiePairs(header.Get("Cookie")) {
		cookie, value, _ := strings.Cut(pair, "=")
		if name := tokenHeader(cookie); name != "" && header[name] == nil {
			decoded := spellings(value)
			header.Set(name, decoded[len(decoded)-1])
			added = append(added, endpoint.Placeholder{Header: name, Variable: HeaderVariable(name), Acquired: true})
		}
	}
	return added
}
