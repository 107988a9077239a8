package finding

import (
	"context"
	"fmt"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Deadlines is an account's setting: the days within which a flaw of each severity is to be fixed. With 0 it has no due date.
type Deadlines struct {
	Critical int `json:"critical"`
	High     int `json:"high"`
	Medium   int `json:"medium"`
	Low      int `json:"low"`
	Info     int `json:"info"`
}

// DeadlinesChange sets the days of the severities that it names.
type DeadlinesChange struct {
	Critical *int `json:"critical,omitempty" doc:"Days, up to 3650. With 0 there is no due date."`
	High     *int `json:"high,omitempty"`
	Medium   *int `json:"medium,omitempty"`
	Low      *int `json:"low,omitempty"`
	Info     *int `json:"info,omitempty"`
}

var defaultDeadlines = Deadlines{Critical: 7, High: 30, Medium: 90, Low: 180}

const maxDeadline = 3650

// Days gives a severity's.
func (d Deadlines) Days(severity Severity) int {
	switch severity {
	case Critical:
		return d.Critical
	case High:
		return d.High
	case Medium:
		return d.Medium
	case Low:
		return d.Low
	default:
		return d.Info
	}
}

// Version tells the setting from what it was or will be.
func (d Deadlines) Version() string { return account.VersionOf(d) }

// dueAt is the last second, in UTC, of the last day for a flaw that opened on a day. It is not stored, so it follows the setting.
func (d Deadlines) dueAt(severity Severity, opened int) (_ time.Time, due bool) {
	days := d.Days(severity)
	return time.Unix(0, 0).UTC().Add(time.Duration(opened+days+1)*oneDay - time.Second), days > 0
}

func (d Deadlines) overdue(g group, now time.Time) bool {
	at, due := d.dueAt(g.severity(), g.opened)
	return g.status == Open && due && now.After(at)
}

func (s Service) loadDeadlines(ctx context.Context, accountID string) (table.Record[Deadlines], error) {
	record, err := table.LoadOrNew[Deadlines](ctx, s.Table, table.Key{Partition: accountID, Sort: "deadlines"})
	if !record.Exists() {
		record.Value = defaultDeadlines
	}
	return record, err
}

func (s Service) deadlines(ctx context.Context, accountID string) (Deadlines, error) {
	record, err := s.loadDeadlines(ctx, accountID)
	return record.Value, err
}

// Deadlines reads the account's setting.
func (s Service) Deadlines(ctx context.Context, caller account.Caller) (Deadlines, error) {
	return s.deadlines(ctx, caller.AccountID)
}

// SetDeadlines changes the account's setting, and with it the due date of every open flaw.
func (s Service) SetDeadlines(ctx context.Context, caller account.Caller, change DeadlinesChange) (set Deadlines, err error) {
	err = caller.Write(ctx, s.Table, account.DueDatesSet, func() error {
		if change == (DeadlinesChange{}) {
			return problem.Invalid("critical", "is required, unless high, medium, low or info is given")
		}
		record, err := s.loadDeadlines(ctx, caller.AccountID)
		if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
			return err
		}
		d := &record.Value
		stored := []*int{&d.Critical, &d.High, &d.Medium, &d.Low, &d.Info}
		for i, days := range []*int{change.Critical, change.High, change.Medium, change.Low, change.Info} {
			if days == nil {
				continue
			}
			if *stored[i] = *days; *days < 0 || *days > maxDeadline {
				return problem.Invalid(string(Severities[i]), "must be from 1 to %d days, or 0 for no due date", maxDeadline)
			}
		}
		set = *d
		detail := fmt.Sprintf("critical %d, high %d, medium %d, low %d, info %d", d.Critical, d.High, d.Medium, d.Low, d.Info)
		return s.Table.Write(ctx, append(caller.Did(s.Now(), account.DueDatesSet, caller.AccountID, detail), record.Save())...)
	})
	return set, err
}
