// Package sanitize makes what came from a target fit to be shown to a model.
package sanitize

import (
	"regexp"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/checks/config/exposure"
	"assay/internal/scanner/redact"
)

const secretName = `(?i)((?:token|secret|passw(?:or)?d|passphrase|pwd|(?:api|access|private|license)[-_ ]?key|authorization|session[-_]?id|cookie)\w{0,16}`

// secretShapes match the secrets that no one has told the redactor of. What stands before each is the first group.
var secretShapes = []*regexp.Regexp{
	regexp.MustCompile(`(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^-]+`),
	regexp.MustCompile(`(://[^/\s:@]+:)[^/\s@]+@`),
	regexp.MustCompile(secretName + `\\?["']?\s*[:=]\s*\\?["'])[^"'{\\][^"'\\]*`),
	regexp.MustCompile(secretName + `[ \t]*[:=][ \t]*(?:bearer |basic )?)[^\s"'&<,{\[][^\s"'&<,]{3,}`),
	regexp.MustCompile(secretName + `:?\s+)[a-z_-]*\d[\w+/=-]{7,}`),
}

var (
	longRun = regexp.MustCompile(`[\w+=-]{32,}`)
	uuid    = regexp.MustCompile(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	mixed   = regexp.MustCompile(`\d[A-Za-z]+\d`)
)

// Text removes known secrets, personal data, and values that are named or shaped like a secret.
func Text(redactor *redact.Redactor, text string) string {
	for _, key := range exposure.KeysIn(text) {
		redactor.Add(key)
	}
	text = redactor.Text(text)
	for _, shape := range secretShapes {
		text = shape.ReplaceAllString(text, "${1}"+outcome.Redacted)
	}
	return longRun.ReplaceAllStringFunc(text, func(run string) string {
		name, value, _ := strings.Cut(run, "=")
		if uuid.MatchString(run) || !mixed.MatchString(run) || (value != "" && max(len(name), len(value)) < 32) {
			return run
		}
		return outcome.Redacted
	})
}
