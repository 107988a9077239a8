package scanner

import (
	"context"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// Run works on a phase until it is done or yieldAt comes. After yieldAt it
// takes no new work and returns within about 15 seconds, leaving unfinished
// units pending; it settles at least one unit even if yieldAt has passed. When
// ctx ends it stops sending at once and returns the context's error.
//
// Phases run in order, and running a finished one again returns true. The error
// is an *outcome.Failure when nothing could be tested or the credentials never
// worked.
func (s *Scan) Run(ctx context.Context, name spec.Phase, yieldAt time.Time) (done bool, err error) {
	err = s.target.Recover(func() (err error) {
		done, err = s.runner.Run(ctx, name, s.work(name), yieldAt)
		return err
	})
	return done, err
}

// Recall gives the scan findings of earlier scans to test again, after its own
// candidates. The list is not in the checkpoint: give it after Open in every
// step of validation, before Run. Keys that have a result are not tried again.
//
// Entries may share a key, as the proofs of one site-wide fault do. The key has
// one result: Vulnerable if any entry is, else Inconclusive if any is, else Fixed.
func (s *Scan) Recall(earlier []outcome.Earlier) {
	s.runner.Lock()
	defer s.runner.Unlock()
	s.validation.Recall(earlier)
}

// NeedsCleanUp reports whether the scan has created records or changed profiles that it has not yet tried to undo.
func (s *Scan) NeedsCleanUp() bool { return len(s.target.Records.Pending()) > 0 }

// CleanUp removes what it can of the scan's records. Validation ends with it; call it for a
// scan that was cancelled or failed. It must not run beside Run, and takes at most a minute.
func (s *Scan) CleanUp(ctx context.Context) { s.runner.CleanUp(ctx) }
