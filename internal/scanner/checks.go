package scanner

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"assay/internal/scanner/check"
)

// runChecks gives the checks' candidates and each one's error, or else why the work was stopped.
// They run in turn unless together is set, as it is for an origin: its checks are
// long, and in one line they would outlast all other work on a small site.
func (s *Scan) runChecks(ctx context.Context, checks []check.Check, test func(check.Check) ([]check.Candidate, error), together bool) (found []check.Candidate, failures []error, stop error) {
	candidates, failures := make([][]check.Candidate, len(checks)), make([]error, len(checks))
	run := func(i int) {
		failures[i] = s.recovering(func() (err error) {
			candidates[i], err = test(checks[i])
			return err
		})
	}
	var running sync.WaitGroup
	for i := range checks {
		if together {
			running.Go(func() { run(i) })
		} else if run(i); interruption(ctx, failures[i]) != nil {
			break
		}
	}
	running.Wait()
	for _, failure := range failures {
		stop = cmp.Or(stop, interruption(ctx, failure))
	}
	return slices.Concat(candidates...), failures, stop
}
