package scan

import (
	"context"
	"net"

	"assay/internal/scanmodel/spec"
)

// Scanner is what the service needs of the scanner to accept a scan and to show it.
type Scanner interface {
	// Reach sends one request without credentials, and returns nil if the target answers. The error's text is safe to show.
	Reach(ctx context.Context, cfg spec.Scan, dial func(ctx context.Context, network, address string) (net.Conn, error)) error
	// Plan reads a scan's instructions.
	Plan(instructions string) spec.Plan
	// Redactor returns a function that masks the credentials of cfg and the secrets, in every encoding.
	// It masks the words likewise, and even very short ones where they stand alone.
	Redactor(cfg spec.Scan, secrets, words []string) func(string) string
}
