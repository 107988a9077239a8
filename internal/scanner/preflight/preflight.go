// Package preflight is the part of the scanner that the service uses outside a
// running scan. It links no check, so the API's functions stay small.
package preflight

import (
	"context"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/instructions"
	"assay/internal/scanner/redact"
)

// Scanner implements the interface of the same name in domain/scan.
type Scanner struct{}

// Reach returns nil if the target answers.
func (Scanner) Reach(ctx context.Context, cfg spec.Scan, dial gate.Dial) error {
	return gate.Reach(ctx, cfg, dial)
}

// Plan reads a scan's instructions.
func (Scanner) Plan(text string) spec.Plan { return instructions.Read(text) }

// Redactor returns a function that masks the credentials of cfg, the secrets and the words.
func (Scanner) Redactor(cfg spec.Scan, secrets, words []string) func(string) string {
	redactor := redact.New()
	session.New(cfg, redactor)
	redactor.Add(secrets...)
	redactor.AddWords(words...)
	return redactor.Secrets
}
