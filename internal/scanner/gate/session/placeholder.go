package session

import "strings"

// The variables that stand for a scan's authentication.
const (
	TokenVariable = "ASSAY_TARGET_TOKEN"
	// BasicVariable holds the base64 of username:password.
	BasicVariable  = "ASSAY_TARGET_BASIC"
	CookieVariable = "ASSAY_TARGET_COOKIE"
	// UserVariable holds username:password, for a scheme that answers a challenge.
	UserVariable = "ASSAY_TARGET_USER"
	// KeyVariable holds a key for the query, URL-encoded.
	KeyVariable = "ASSAY_TARGET_KEY"
)

// HeaderVariable names the variable for a secret header: X-Foo gives ASSAY_HEADER_X_FOO.
func HeaderVariable(header string) string {
	return "ASSAY_HEADER_" + strings.Map(func(r rune) rune {
		if (r >= 'A' && r <= 'Z') || (r >= '0' && r <= '9') {
			return r
		}
		return '_'
	}, strings.ToUpper(header))
}
