package engine

import (
	"context"

	"assay/internal/engine/outcome"
)

// NeedsCleanUp reports whether the scan has created records that it has not yet tried to remove.
func (s *Scan) NeedsCleanUp() bool { return false }

// CleanUp removes what it can of the scan's records. Validation ends with it; call it for a
// scan that was cancelled or failed. It must not run beside Run, and takes at most a minute.
func (s *Scan) CleanUp(_ context.Context) {}

// RequestLog lists what has been sent so far, in this step and earlier ones.
func (s *Scan) RequestLog() outcome.RequestLog { return outcome.RequestLog{} }
