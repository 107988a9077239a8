package finding

import (
	"context"
	"maps"
	"strings"
	"time"

	"assay/internal/platform/table"
)

const (
	trendWeeks = 8
	oneWeek    = 7 * oneDay
)

// Week has the flaws that were open at the end of a week, or for this week are open now.
type Week struct {
	// Start is its Monday, in UTC.
	Start time.Time
	Open  Counts
}

// monday begins the week. Go's zero time is one.
func monday(t time.Time) time.Time { return t.UTC().Truncate(oneWeek) }

func firstWeek(now time.Time) time.Time { return monday(now).Add(-(trendWeeks - 1) * oneWeek) }

// The partition has a counter for each week and severity: by how many the open flaws grew.
func trendPartition(accountID string) string { return accountID + "#trend" }

func trendName(at time.Time, severity Severity) string {
	return monday(at).Format(time.DateOnly) + "#" + string(severity)
}

type trendChange tally

func (c trendChange) add(g group, now time.Time, sign int) {
	if g.status == Open {
		c[trendName(now, g.severity())] += sign
	}
}

// backdate enters the past of a flaw that is older than the index, as far as its row tells. It
// closes the flaw now at the latest, since the caller adds it as it is now.
func (c trendChange) backdate(t Triage, now time.Time) {
	closed := now
	if t.FixedAt != nil {
		closed = *t.FixedAt
	} else if t.Decision != Open {
		closed = t.UpdatedAt
	}
	for sign, at := range map[int]time.Time{1: t.OpenedAt, -1: closed} {
		if !at.Before(firstWeek(now)) {
			c[trendName(at, t.Severity)] += sign
		}
	}
}

// trend works back from what is open now, so that its last week cannot differ from the list.
func (s Service) trend(ctx context.Context, accountID string, open Counts) ([]Week, error) {
	weeks, first := make([]Week, trendWeeks), firstWeek(s.Now())
	for i := range weeks {
		weeks[i] = Week{first.Add(time.Duration(i) * oneWeek), maps.Clone(open)}
	}
	for row, err := range table.Rows(ctx, s.Table, table.Query{Partition: trendPartition(accountID), From: trendName(first, "")}) {
		if err != nil {
			return nil, err
		}
		date, severity, _ := strings.Cut(row.Sort, "#")
		for _, week := range weeks[:trendWeeks-1] {
			if week.Start.Format(time.DateOnly) < date {
				week.Open[Severity(severity)] -= row.Count
			}
		}
	}
	return weeks, nil
}
