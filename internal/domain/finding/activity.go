package finding

import (
	"context"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/table"
)

// Activity counts the flaws that were first seen in a period, and those that were fixed in it and still are.
type Activity struct {
	New   map[Severity]int
	Fixed int
}

// NewTotal sums New.
func (a Activity) NewTotal() (total int) {
	for _, count := range a.New {
		total += count
	}
	return total
}

// Activity is for the time from from until just before until. It leaves out false positives.
func (s Service) Activity(ctx context.Context, caller account.Caller, from, until time.Time) (Activity, error) {
	activity := Activity{New: map[Severity]int{}}
	within := func(t time.Time) bool { return !t.Before(from) && t.Before(until) }
	for record, err := range table.Records[Triage](ctx, s.Table, table.Query{Partition: triageKey(caller.AccountID, "").Partition}) {
		if err != nil {
			return activity, err
		}
		t := record.Value
		if !t.counted() || t.Decision == FalsePositive {
			continue
		}
		if within(t.FirstSeen) {
			activity.New[t.Severity]++
		}
		if t.overall() == Fixed && within(*t.FixedAt) {
			activity.Fixed++
		}
	}
	return activity, nil
}
