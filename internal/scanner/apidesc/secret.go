package apidesc

import (
	"net/http"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"
)

const (
	passwordWords = `pass(?:word|wd|phrase|code)|\bpass\b|pwd|\b(?:t?otp|pin|cv[cv])\b|card.?number`
	tokenWords    = `secret|token|(?:api|access|private|subscription).?key|authori[sz]ation|\bauth\b|credential|sess(?:ion|id)|\bsid\b|signature|\bsig\b|jwt|[cx]srf|cookie|saml|assertion`
	// minSecret keeps ordinary values, such as a cookie's "en" or "true", from being taken for secrets.
	minSecret = 12
)

var (
	passwordName = regexp.MustCompile(`(?i)` + passwordWords)
	tokenName    = regexp.MustCompile(`(?i)` + tokenWords)
	// ambiguousName holds a credential only if its value looks random.
	ambiguousName = regexp.MustCompile(`(?i)(?:key|code|ticket|state|nonce)$`)
	randomValue   = regexp.MustCompile(`^[\w+/=.~-]{20,}$`)
	tokenValue    = regexp.MustCompile(`eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*|\b(?:Bearer|Basic) [\w+/=.~-]{12,}|\b(?:sk_live_|sk_test_|gh[pousr]_|xox[abp]-|AKIA)[\w-]{12,}`)
	// namedSecret finds a credential in XML, in a GraphQL document or in other text.
	namedSecret = regexp.MustCompile(`(?i)(<[\w:.-]*(?:` + passwordWords + `|` + tokenWords + `)[\w.-]*(?:\s[^<>]*)?>(?:<!\[CDATA\[)?)[^<\]]+` +
		`|((?:` + passwordWords + `|` + tokenWords + `)\w*["']?\s*[:=]\s*["'])(?:[^"'\\]|\\.)+` +
		`|((?:` + passwordWords + `|` + tokenWords + `)\w*=)[^&\s"']+`)

	// clientHeader matches what belongs to the recording client or its connection, not to the API.
	clientHeader = regexp.MustCompile(`(?i)^(?:sec-|if-|proxy-|x-forwarded-|postman-|x-b3-)|^(?:host|connection|keep-alive|content-(?:length|type|encoding)|` +
		`transfer-encoding|te|upgrade.*|accept-(?:encoding|language)|user-agent|referer|origin|cache-control|pragma|priority|dnt|range|expect|trace(?:parent|state)|baggage|sentry-trace)$`)
	credentialHeader = regexp.MustCompile(`(?i)auth|key|access`)
	// identifyingHeader has an opaque value that is no credential.
	identifyingHeader = regexp.MustCompile(`(?i)version|id$|tenant|soapaction|target`)
)

// words lets \b find the parts of a name such as user_pin.
func words(name string) string { return strings.ReplaceAll(name, "_", "-") }

// isToken reports whether a value is of the kind that a session supplies.
func (s *sampler) isToken(name, value string) bool {
	return tokenName.MatchString(words(name)) || s.secrets[value] || tokenValue.MatchString(value) ||
		ambiguousName.MatchString(name) && randomValue.MatchString(value) ||
		strings.EqualFold(name, "key") && isOpaque(value)
}

// isOpaque reports whether a value is long, and has both letters and digits with no space between them.
func isOpaque(value string) bool {
	return len(value) >= minSecret && strings.ContainsAny(value, "0123456789") && strings.ContainsFunc(value, unicode.IsLetter) && !strings.ContainsAny(value, " /;,")
}

func (s *sampler) isSecret(name, value string) bool {
	return passwordName.MatchString(words(name)) || s.isToken(name, value)
}

// noteSecret remembers a credential, so that it is left out wherever else it occurs.
func (s *sampler) noteSecret(value string) {
	if s.secrets == nil {
		s.secrets = map[string]bool{}
	}
	if len(value) >= minSecret {
		s.secrets[value] = true
	}
}

// redactText replaces the credentials in text whose structure is not known.
func (s *sampler) redactText(content string) string {
	content = tokenValue.ReplaceAllLiteralString(content, s.marker)
	return namedSecret.ReplaceAllString(content, "${1}${2}${3}"+s.marker)
}

func (s *sampler) isCredentialHeader(name, value string) bool {
	return credentialHeader.MatchString(name) || (isOpaque(value) && !identifyingHeader.MatchString(name)) || s.isSecret(name, value)
}

// setHeader keeps a header that is the API's own and no credential.
func (s *sampler) setHeader(header http.Header, name, value string) {
	if httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value) && value != "" &&
		!clientHeader.MatchString(name) && !s.isCredentialHeader(name, value) {
		header.Set(name, value)
	}
}
