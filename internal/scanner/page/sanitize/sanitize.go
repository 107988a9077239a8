// Package sanitize makes what came from a target fit to be shown to a model.
package sanitize

import (
	"regexp"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/redact"
)

var (
	longRun = regexp.MustCompile(`[\w+=-]{32,}`)
	uuid    = regexp.MustCompile(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	mixed   = regexp.MustCompile(`\d[A-Za-z]+\d`)
)

// Text removes known secrets, personal data, and values that are named or shaped like a secret.
func Text(redactor *redact.Redactor, text string) string {
	for _, key := range redact.KeysIn(text) {
		redactor.Learn(key)
	}
	text = redact.MaskLabelled(redactor.Text(text))
	return longRun.ReplaceAllStringFunc(text, func(run string) string {
		name, value, _ := strings.Cut(run, "=")
		if uuid.MatchString(run) || !mixed.MatchString(run) || (value != "" && max(len(name), len(value)) < 32) {
			return run
		}
		return outcome.Redacted
	})
}
