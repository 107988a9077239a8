package schedule

import (
	"context"
	"path"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/platform/table"
)

// Status is where a run stands.
type Status string

// The statuses.
const (
	Running   Status = "running"
	Completed Status = "completed"
	// Incomplete has a report, of a scan that did not test all that it set out to.
	Incomplete Status = "incomplete"
	Failed     Status = "failed"
)

// Run is what came of one occurrence.
type Run struct {
	ID        string     `json:"id"`
	Status    Status     `json:"status"`
	DueAt     time.Time  `json:"due_at"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at,omitempty"`
	// Missed counts the occurrences just before this one that passed while the service was down.
	Missed      int    `json:"missed,omitempty"`
	ScanID      string `json:"scan_id,omitempty"`
	ScanHasGaps bool   `json:"scan_has_gaps,omitempty"`
	ReportID    string `json:"report_id,omitempty"`
	// FailureReason and Warnings are sentences, with their remedies.
	FailureReason string         `json:"failure_reason,omitempty"`
	Warnings      []string       `json:"warnings,omitempty"`
	Summary       report.Summary `json:"summary,omitzero"`
	// TooLarge is set for a file that is not attached. SealedLink is then its share link, if there can be one.
	TooLarge      bool      `json:"too_large,omitempty"`
	SealedLink    []byte    `json:"sealed_link,omitempty"`
	LinkExpiresAt time.Time `json:"link_expires_at,omitzero"`
	Mails         []Mailing `json:"mails,omitempty"`
	// Slack is nil for a schedule without a channel.
	Slack *Mailing `json:"slack,omitempty"`
}

func runPartition(accountID, scheduleID string) string { return accountID + "#" + scheduleID }

func runKey(accountID, scheduleID, id string) table.Key {
	return table.Key{Partition: runPartition(accountID, scheduleID), Sort: id}
}

// findRun reads the two rows of a subject SCHEDULE/RUN. The run does not exist unless both do.
func (s Service) findRun(ctx context.Context, accountID, subject string) (Schedule, table.Record[Run], error) {
	schedule, err := s.find(ctx, accountID, path.Dir(subject))
	if err != nil || !schedule.Exists() {
		return Schedule{}, table.Record[Run]{}, err
	}
	run, err := table.LoadOrNew[Run](ctx, s.Table, runKey(accountID, schedule.Value.ID, path.Base(subject)))
	return schedule.Value, run, err
}

// caller is who a schedule's scans, reports and links are by.
func (s Schedule) caller() account.Caller {
	return account.Caller{AccountID: s.AccountID, Actor: "schedule " + s.ID, As: account.AsSchedule, OnBehalfOf: s.makers()}
}

// once is the caller for something that a run must create only once.
func (s Schedule) once(run *Run, what string) account.Caller {
	caller := s.caller()
	caller.Idempotency = &account.Idempotency{Key: run.ID + " " + what}
	return caller
}
