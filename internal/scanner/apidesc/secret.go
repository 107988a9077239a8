package apidesc

import (
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/page/password"
	"assay/internal/scanner/redact"
)

// minSecret keeps ordinary values, such as a cookie's "en" or "true", from being taken for secrets.
const minSecret = 12

var (
	cardField = lexicon.MustPattern("apidesc", "card_field")
	// ambiguousName holds a credential only if its value looks random.
	ambiguousName = lexicon.MustPattern("apidesc", "ambiguous_name")
	randomValue   = regexp.MustCompile(`^[\w+/=.~-]{20,}$`)
	tokenValue    = regexp.MustCompile(redact.Token.String() + `|\b(?:Bearer|Basic) [\w+/=.~-]{12,}`)
	// namedSecret finds a credential in XML, in a GraphQL document or in other text.
	namedSecret = lexicon.MustPattern("apidesc", "labelled_secret")

	// clientHeader matches what belongs to the recording client or its connection, not to the API.
	clientHeader = regexp.MustCompile(
		`(?i)^(?:sec-|if-|proxy-|x-forwarded-|postman-|x-b3-)|^(?:host|connection|keep-alive|content-(?:length|type|encoding)|` +
			`transfer-encoding|te|upgrade.*|accept-(?:encoding|language)|user-agent|referer|origin|cache-control|pragma|priority|dnt|range|` +
			`expect|trace(?:parent|state)|baggage|sentry-trace)$`)
	credentialHeader = lexicon.MustPattern("apidesc", "credential_header")
	// identifyingHeader has an opaque value that is no credential.
	identifyingHeader = lexicon.MustPattern("apidesc", "identifying_header")
)

// isTypedSecret reports whether a field takes what a person enters: a password, a code or a card's number.
func isTypedSecret(name string) bool {
	return password.MayHold(name) || cardField.MatchString(strings.ReplaceAll(name, "_", "-"))
}

func isTokenName(name string) bool {
	return formtoken.IsHeader(name) || redact.IsSecretName(name) && !isTypedSecret(name)
}

// isToken reports whether a value is of the kind that a session supplies.
func (s *sampler) isToken(name, value string) bool {
	return isTokenName(name) || s.secrets[value] || tokenValue.MatchString(value) ||
		ambiguousName.MatchString(name) && randomValue.MatchString(value) ||
		strings.EqualFold(name, "key") && redact.MayBeKey(value)
}

func (s *sampler) isSecret(name, value string) bool {
	return isTypedSecret(name) || s.isToken(name, value)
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
	return credentialHeader.MatchString(name) || (redact.MayBeKey(value) && !identifyingHeader.MatchString(name)) || s.isSecret(name, value)
}

// setHeader keeps a header that is the API's own and no credential.
func (s *sampler) setHeader(header http.Header, name, value string) {
	if httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value) && value != "" &&
		!clientHeader.MatchString(name) && !s.isCredentialHeader(name, value) {
		header.Set(name, value)
	}
}
