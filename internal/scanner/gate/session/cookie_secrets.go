package session

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

var (
	lowerCaseWord = regexp.MustCompile(`^[a-z]{2,12}$`)
	// unpronounceable tells most random letters from a word.
	unpronounceable = regexp.MustCompile(`[^aeiouy]{5}|[aeiou]{4}|q[^u]|[jvx][^aeiouyptc]`)
)

// cookieSecrets gives what must be redacted of the cookies in one header.
//
// A cookie may be a mere setting only if its name suggests no credential and
// another cookie is there to authenticate. A setting that is a word is hidden
// only in the Cookie header, since the word will stand in addresses and pages.
func cookieSecrets(pairs []string) []string {
	var secrets []string
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		mayBeSetting := !redact.IsSessionName(name) && !redact.IsIdentityName(name) &&
			slices.ContainsFunc(pairs, func(other string) bool { return other != pair && looksLikeSession(other) })
		if mayBeSetting && isWord(value) {
			continue
		}
		if len(value) < shortestSecretValue {
			secrets = append(secrets, pair)
		}
		if len(value) >= shortestSecretValue || (!mayBeSetting && len(value) >= shortestCredential) {
			secrets = append(secrets, spellings(value)...)
		}
	}
	return secrets
}

func looksLikeSession(pair string) bool {
	name, value, _ := strings.Cut(pair, "=")
	return !formtoken.IsCookie(name) && (redact.IsSessionName(name) || (len(value) >= shortestSecretValue && !isWord(value)))
}

func isWord(value string) bool {
	return lowerCaseWord.MatchString(value) && !unpronounceable.MatchString(value)
}
