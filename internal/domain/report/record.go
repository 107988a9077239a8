package report

import (
	"context"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Status is where a report stands.
type Status string

// The statuses.
const (
	Generating Status = "generating"
	Completed  Status = "completed"
	Failed     Status = "failed"
)

// Report is a report's row. It needs nothing of its scan, and outlives it.
type Report struct {
	ID         string      `json:"id"`
	AccountID  string      `json:"account_id"`
	ScanID     string      `json:"scan_id"`
	Format     Format      `json:"format"`
	Template   Template    `json:"template"`
	Compliance []Framework `json:"compliance,omitempty"`
	Options    Options     `json:"options"`

	Status        Status `json:"status"`
	FailureReason string `json:"failure_reason,omitempty"`
	// Summary, Warnings and FileSize are set when the report is completed.
	Summary  Summary  `json:"summary,omitzero"`
	Warnings []string `json:"warnings,omitempty"`
	FileSize int      `json:"file_size,omitempty"`
	// File names the blob, within the report's folder, of the attempt that completed it. Empty stands for "file".
	File string `json:"file,omitempty"`

	CreatedBy           string     `json:"created_by"`
	CreatedAt           time.Time  `json:"created_at"`
	EstimatedCompletion time.Time  `json:"estimated_completion"`
	EndedAt             *time.Time `json:"ended_at,omitempty"`
	ExpiresAt           time.Time  `json:"expires_at"`
}

// IDPrefix begins every report's id.
const IDPrefix = "rpt"

// Partition holds a report's row, and any others that are to be removed with it.
func Partition(accountID, id string) string { return accountID + "#" + id }

func reportKey(accountID, id string) table.Key {
	return table.Key{Partition: Partition(accountID, id), Sort: "report"}
}

// Get reads a report. One that has expired is missing, as its row is.
func (s Service) Get(ctx context.Context, caller account.Caller, id string) (Report, error) {
	record, err := s.load(ctx, caller.AccountID, id)
	return record.Value, err
}

func (s Service) load(ctx context.Context, accountID, id string) (table.Record[Report], error) {
	return table.LoadByID[Report](ctx, s.Table, reportKey(accountID, id), "report", IDPrefix, id)
}

// CheckReady refuses a report that has no file.
func (r Report) CheckReady() error {
	switch r.Status {
	case Generating:
		return problem.New(problem.InvalidState, "the report is still generating: wait until its status is completed")
	case Failed:
		return problem.New(problem.InvalidState, "the report failed: %s", r.FailureReason)
	}
	return nil
}
