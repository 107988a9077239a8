package finding

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/table"
)

// The bounds of a trail: the findings that are read, and the events that are kept.
const (
	trailSightings = 50_000
	trailEvents    = 3000
)

// Trail is what has happened to the flaws of several scans, newest first.
type Trail struct {
	Entries []TrailEntry
	// Cut is set when there was more than a trail holds.
	Cut bool
}

// TrailEntry is an event, with the flaw that it is about.
type TrailEntry struct {
	Event
	Fingerprint string `json:"fingerprint"`
	Title       string `json:"title"`
}

// Trail gives the events since a time of every flaw that these scans of one account found, fixed ones too.
func (s Service) Trail(ctx context.Context, caller account.Caller, scans []scan.Scan, since time.Time) (trail Trail, _ error) {
	flaws, read := map[string]Sighting{}, 0
	for _, owner := range slices.Backward(scans) {
		if owner.AccountID != caller.AccountID || owner.Counts.Total() == 0 {
			continue
		}
		if trail.Cut = read > trailSightings; trail.Cut {
			break
		}
		sightings, err := s.sightings(ctx, owner)
		if err != nil {
			return trail, err
		}
		for _, sighting := range sightings {
			flaws[sighting.Fingerprint] = cmp.Or(flaws[sighting.Fingerprint], sighting)
		}
		read += len(sightings)
	}

	var mu sync.Mutex
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(10)
	for _, flaw := range flaws {
		reads.Go(func() error {
			events, err := table.Values[Event](ctx, s.Table, historyQuery(caller.AccountID, Finding{Sighting: flaw}))
			mu.Lock()
			defer mu.Unlock()
			for _, event := range events {
				// Another host of the application has fixes and relapses of its own.
				if !event.At.Before(since) && (event.Origin == "" || event.Origin == flaw.Origin || event.Action == Updated) {
					trail.Entries = append(trail.Entries, TrailEntry{event, flaw.Fingerprint, flaw.Title})
				}
			}
			return err
		})
	}
	err := reads.Wait()
	slices.SortStableFunc(trail.Entries, func(a, b TrailEntry) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	if len(trail.Entries) > trailEvents {
		trail.Entries, trail.Cut = trail.Entries[:trailEvents], true
	}
	return trail, err
}
