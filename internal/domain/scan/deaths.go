package scan

import (
	"context"
	"fmt"
	"strings"

	"assay/internal/platform"
	"assay/internal/platform/table"
)

const (
	// suspectDeaths is how often in a row a scan's process may die before the scan is suspected of being the cause.
	suspectDeaths = 2
	// maxDeaths is how often before the scan fails.
	maxDeaths = 4
)

// deaths counts the step that is at work too. That is right for whoever comes to take its place.
func (r Run) deaths() int {
	if r.Working {
		return r.Deaths + 1
	}
	return r.Deaths
}

// IsSuspect reports whether the scan's steps have died so often that it may be what kills them.
func (r Run) IsSuspect() bool { return r.Deaths >= suspectDeaths }

func (s Scan) keptDying() string {
	return fmt.Sprintf("The process that ran it died %d times in a row during %s, as one does that runs out of memory, so it is not "+
		"tried again. Put the target's largest pages and files in scope.exclude and rescan, and tell the operator.",
		s.Run.Deaths, strings.ReplaceAll(string(s.Phase), "_", " "))
}

// NextStepIsSuspect reports whether an execution's next step may kill its process. Call it only between steps.
func (s Service) NextStepIsSuspect(ctx context.Context, execution platform.Execution) (bool, error) {
	record, err := s.load(ctx, execution.AccountID, execution.ScanID)
	scan := record.Value
	deaths := scan.Run.deaths()
	return scan.Status == Running && scan.Execution() == execution && deaths >= suspectDeaths && deaths < maxDeaths, err
}

// KeepAlive tells the scan's watcher that an execution which waits between steps is not dead.
func (s Service) KeepAlive(ctx context.Context, execution platform.Execution) error {
	_, err := s.change(ctx, execution.AccountID, execution.ScanID, func(scan *Scan) ([]table.Op, error) {
		if scan.Status != Running || scan.Execution() != execution {
			return nil, errUnchanged
		}
		scan.Run.Heartbeat = s.Now()
		return nil, nil
	})
	return err
}

// Release records that the step ended with its process alive, for one that could not say so in a last snapshot.
func (l Lease) Release(ctx context.Context) error {
	return l.Commit(ctx, func(scan *Scan) ([]table.Op, error) {
		scan.Run.Working = false
		return nil, nil
	})
}
