package finding

import (
	"context"
	"errors"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// tally holds counts by name. An account's is stored as a counter for each name, and one
// for any selection of findings is summed the same way, so the two cannot disagree.
type tally map[string]int

const (
	bySeverity = "all#severity#"
	byStatus   = "all#status#"
	byCategory = "all#category#"
	fixes      = "all#fixes"
	fixSeconds = "all#fix-seconds"
	// The days sort after the rest, and in order.
	byDay = "day#"
)

func statsPartition(accountID string) string { return accountID + "#stats" }

func day(t time.Time) string { return byDay + t.UTC().Format(time.DateOnly) }

// add counts a fingerprint once or, with a sign of -1, takes it back.
func (c tally) add(t Triage, sign int) {
	if t.counted() {
		c.addAs(t, t.Severity, t.overall(), sign)
	}
}

// increments gives the operations that add these counts to a partition's counters.
func (c tally) increments(partition string) (ops []table.Op) {
	for name, delta := range c {
		if delta != 0 {
			ops = append(ops, table.Increment(table.Key{Partition: partition, Sort: name}, delta))
		}
	}
	return ops
}

func (c tally) addAs(t Triage, severity Severity, status Status, sign int) {
	c[bySeverity+string(severity)] += sign
	c[byStatus+string(status)] += sign
	c[byCategory+t.Category] += sign
	c[day(t.FirstSeen)+"#new"] += sign
	if status == Fixed && t.FixedAt != nil {
		c[day(*t.FixedAt)+"#fixed"] += sign
		c[fixes] += sign
		c[fixSeconds] += sign * int(t.FixedAt.Sub(t.OpenedAt).Seconds())
	}
}

// Stats sums up findings.
type Stats struct {
	Total      int
	BySeverity map[Severity]int
	ByStatus   map[Status]int
	ByCategory map[string]int
	// The week is today and the six days before, in UTC.
	NewThisWeek, FixedThisWeek int
	// MeanTimeToFix is over the findings that are fixed now, and is nil without any.
	MeanTimeToFix *time.Duration
}

func weekStart(now time.Time) time.Time { return now.AddDate(0, 0, -6) }

func (c tally) stats(now time.Time) Stats {
	stats := Stats{BySeverity: map[Severity]int{}, ByStatus: map[Status]int{}, ByCategory: map[string]int{}}
	for _, severity := range Severities {
		stats.BySeverity[severity] = c[bySeverity+string(severity)]
		stats.Total += stats.BySeverity[severity]
	}
	for _, status := range Statuses {
		stats.ByStatus[status] = c[byStatus+string(status)]
	}
	for name, count := range c {
		if category, ok := strings.CutPrefix(name, byCategory); ok && count != 0 {
			stats.ByCategory[category] = count
		}
	}
	for date := weekStart(now); !date.After(now); date = date.AddDate(0, 0, 1) {
		stats.NewThisWeek += c[day(date)+"#new"]
		stats.FixedThisWeek += c[day(date)+"#fixed"]
	}
	if c[fixes] > 0 {
		stats.MeanTimeToFix = new(time.Duration(c[fixSeconds]/c[fixes]) * time.Second)
	}
	return stats
}

// StatsFilter selects the findings to sum up.
type StatsFilter struct {
	ScanID   string `query:"scan_id" doc:"Without it, each fingerprint of the account counts once."`
	DateFrom string `query:"date_from" doc:"First seen on or after this ISO 8601 date or time. Without a zone it is UTC."`
	DateTo   string `query:"date_to" doc:"First seen on or before this date or time."`
}

// parseMoment reads a bound. A date stands for its first second or, as an upper bound, for its last.
func parseMoment(field, text string, upper bool) (time.Time, error) {
	if text == "" && upper {
		return time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC), nil
	} else if text == "" {
		return time.Time{}, nil
	}
	text = strings.ToUpper(text)
	if date, err := time.Parse(time.DateOnly, text); err == nil && upper {
		return date.AddDate(0, 0, 1).Add(-time.Second), nil
	}
	// In a query a + reads as a space, unless it was escaped.
	if len(text) > len(time.DateOnly) {
		text = text[:len(time.DateOnly)] + "T" + strings.ReplaceAll(text[len(time.DateOnly)+1:], " ", "+")
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04",
		"2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700"} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, problem.Invalid(field, "must be a date such as 2030-01-31, or a time such as 2030-01-31T12:00:00Z")
}

// Stats sums up the findings of a scan or of the account. Unfiltered, it reads only counters.
func (s Service) Stats(ctx context.Context, caller account.Caller, filter StatsFilter) (Stats, error) {
	from, fromErr := parseMoment("date_from", filter.DateFrom, false)
	to, toErr := parseMoment("date_to", filter.DateTo, true)
	if err := problem.First(fromErr, toErr); err != nil {
		return Stats{}, err
	}
	if to.Before(from) {
		return Stats{}, problem.Invalid("date_to", "is before date_from")
	}
	within := func(t Triage) bool { return !t.FirstSeen.Before(from) && !t.FirstSeen.After(to) }
	if filter.ScanID == "" {
		// The counters are whole without the backfill, which only moves flaws that are accepted and fixed.
		if err := s.requireIndex(ctx, caller.AccountID); err != nil && !errors.Is(err, ErrIndexing) {
			return Stats{}, err
		}
	}
	counts := tally{}
	var err error
	switch {
	case filter == StatsFilter{}:
		err = s.readCounters(ctx, caller.AccountID, counts)
	case filter.ScanID == "":
		err = s.tallyAccount(ctx, caller.AccountID, within, counts)
	default:
		err = s.tallyScan(ctx, caller, filter.ScanID, within, counts)
	}
	return counts.stats(s.Now()), err
}

func (s Service) readCounters(ctx context.Context, accountID string, counts tally) error {
	partition := statsPartition(accountID)
	for _, query := range []table.Query{{Partition: partition, To: byDay}, {Partition: partition, From: day(weekStart(s.Now()))}} {
		for row, err := range table.Rows(ctx, s.Table, query) {
			if err != nil {
				return err
			}
			counts[row.Sort] = row.Count
		}
	}
	return nil
}

func (s Service) tallyAccount(ctx context.Context, accountID string, within func(Triage) bool, counts tally) error {
	for record, err := range table.Records[Triage](ctx, s.Table, table.Query{Partition: triageKey(accountID, "").Partition}) {
		if err != nil {
			return err
		}
		if within(record.Value) {
			counts.add(record.Value, 1)
		}
	}
	return nil
}

func (s Service) tallyScan(ctx context.Context, caller account.Caller, scanID string, within func(Triage) bool, counts tally) error {
	owner, err := s.Scans.Get(ctx, caller, scanID)
	if err != nil {
		return err
	}
	sightings, err := s.sightings(ctx, owner)
	if err != nil {
		return err
	}
	findings, err := s.withTriage(ctx, owner.AccountID, sightings)
	for _, f := range findings {
		if within(f.Triage) {
			counts.addAs(f.Triage, f.Severity(), f.Status, 1)
		}
	}
	return err
}
