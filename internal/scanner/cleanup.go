package scanner

import (
	"context"
	"errors"
	"net/http"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/gate"
)

// cleanUpTime is given on top of the scan's own time.
const cleanUpTime = time.Minute

// NeedsCleanUp reports whether the scan has created records that it has not yet tried to remove.
func (s *Scan) NeedsCleanUp() bool { return len(s.records.Pending()) > 0 }

// CleanUp removes what it can of the scan's records. Validation ends with it; call it for a
// scan that was cancelled or failed. It must not run beside Run, and takes at most a minute.
func (s *Scan) CleanUp(ctx context.Context) {
	_ = s.cleanUp(ctx, time.Now().Add(beyondAnyBudget)) // What remains is in the coverage.
}

// cleanUp gives errYield or the cause of ctx's end if it should be called again, and otherwise nil.
func (s *Scan) cleanUp(ctx context.Context, yieldAt time.Time) error {
	s.gate.LimitRequests(s.cfg.Limits.MaxRequests)
	timed, cancel := context.WithTimeoutCause(ctx, cleanUpTime, gate.ErrBudgetSpent)
	defer cancel()
	if err := s.drain(timed, s.pendingRemovals, yieldAt); !errors.Is(err, gate.ErrBudgetSpent) {
		return err
	}
	for _, key := range s.records.Pending() {
		s.records.Abandon(key)
	}
	return nil
}

func (s *Scan) pendingRemovals() []unit {
	var units []unit
	forms := s.records.Forms()
	for _, key := range s.records.Pending() {
		u := s.userOf(forms[key].User)
		units = append(units, unit{
			// Two forms may fill one list, whose tokens each reading replaces.
			alone:  true,
			giveUp: func(error) { s.records.Abandon(key) },
			run: func(ctx context.Context) (func(), error) {
				return nil, interruption(ctx, s.records.Remove(ctx, key, u.unwatched()))
			},
		})
	}
	return units
}

// cleanUpRequests is the part of the request budget that is kept for removing the scan's records.
func (s *Scan) cleanUpRequests() int {
	// A record's list, its page, the link that deletes it and the confirmation.
	const perRecord = 4
	if !s.NeedsCleanUp() {
		return 0
	}
	return min(perRecord*gate.MaxRecords, s.cfg.Limits.MaxRequests/10)
}

// RequestLog lists what has been sent so far, in this step and earlier ones.
func (s *Scan) RequestLog() outcome.RequestLog { return s.gate.RequestLog() }

// writesOf adds to the ledger's writes the pages that turned out to act when they were opened.
func writesOf(ledger gate.Ledger) []outcome.Write {
	writes := ledger.Writes
	for _, editor := range ledger.Editors {
		if editor.Kind != gate.EditsText {
			writes = append(writes, outcome.Write{Method: http.MethodGet, URL: editor.URL, Count: editor.Opened, Effect: outcome.Open})
		}
	}
	return writes
}
