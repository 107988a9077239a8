// Package schedule makes reports at set times, and mails them. Each step is a
// job: an occurrence begins a run, and a run that ends has a job for each recipient.
package schedule

import (
	"context"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/spec"
)

const idPrefix = "sch"

// Service is the operations on schedules.
type Service struct {
	platform.Ports
	Scans   scan.Service
	Reports report.Service
	Shares  share.Service
	// HasSlack reports whether an account has a workspace to post to.
	HasSlack func(ctx context.Context, accountID string) (bool, error)
}

// Schedule is a schedule's row. It holds no secret, and needs nothing of the scan that it names.
type Schedule struct {
	ID        string `json:"id"`
	AccountID string `json:"account_id"`
	// Report is what each run asks for. Its scan is the one that gave Target.
	Report report.Request `json:"report"`
	Target string         `json:"target"`
	// Type is that of the scans to report on.
	Type     spec.Type         `json:"type"`
	Timing   recurrence.Timing `json:"timing"`
	Delivery Delivery          `json:"delivery"`
	// FormerUsers are the recipients who were added after their removal from the account, in lower case.
	FormerUsers []string `json:"former_users,omitempty"`
	// Rescan is nil for a schedule that does not scan.
	Rescan *rescan `json:"rescan,omitempty"`
	// Next is nil while the schedule is paused.
	Next      *pending `json:"next,omitempty"`
	LastRunID string   `json:"last_run_id,omitempty"`

	CreatedBy string         `json:"created_by"`
	CreatedAt time.Time      `json:"created_at"`
	UpdatedAt time.Time      `json:"updated_at"`
	Makers    account.Makers `json:"makers,omitempty"`
}

// Version tells the schedule from what it was or will be. Its runs do not change it.
func (s Schedule) Version() string {
	return account.VersionOf(s.Report, s.Timing, s.Delivery, s.Rescan, s.Next == nil)
}

// Detail is a schedule as it stands.
type Detail struct {
	Schedule
	// LastRun is nil before the first.
	LastRun  *Run
	Warnings []string
	// Waiting says why it waits for an owner, or is "".
	Waiting string
}

// Handlers gives the handler of every job of schedules.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{dueJob: s.begin, runJob: s.advance, mailJob: s.mail, discardJob: s.discard, purgeJob: s.purge}
}

func listPartition(accountID string) string { return accountID + "#schedules" }

// find gives a record that does not exist for a schedule that does not.
func (s Service) find(ctx context.Context, accountID, id string) (table.Record[Schedule], error) {
	return table.LoadOrNew[Schedule](ctx, s.Table, table.Key{Partition: listPartition(accountID), Sort: id})
}

func (s Service) load(ctx context.Context, caller account.Caller, id string) (table.Record[Schedule], error) {
	return table.LoadByID[Schedule](ctx, s.Table, table.Key{Partition: listPartition(caller.AccountID), Sort: id}, "schedule", idPrefix, id)
}

// Get reads a schedule.
func (s Service) Get(ctx context.Context, caller account.Caller, id string) (Detail, error) {
	record, err := s.load(ctx, caller, id)
	if err != nil {
		return Detail{}, err
	}
	return s.describe(ctx, record.Value)
}

// List gives the account's schedules, newest first.
func (s Service) List(ctx context.Context, caller account.Caller, window table.Window) (table.List[Detail], error) {
	all, err := table.Values[Schedule](ctx, s.Table, table.Query{Partition: listPartition(caller.AccountID), Descending: true})
	if err != nil {
		return table.List[Detail]{}, err
	}
	page := table.Slice(all, window)
	details, err := lists.TryMap(page.Items, func(schedule Schedule) (Detail, error) { return s.describe(ctx, schedule) })
	return table.List[Detail]{Items: details, Total: page.Total}, err
}

func (s Service) describe(ctx context.Context, schedule Schedule) (Detail, error) {
	waiting, err := s.Waiting(ctx, schedule)
	detail := Detail{Schedule: schedule, Warnings: []string{}, Waiting: waiting}
	if err != nil {
		return detail, err
	} else if waiting != "" {
		detail.Warnings = append(detail.Warnings, "It does not run until an owner adopts it, because "+waiting+".")
	}
	if channel := schedule.Delivery.SlackChannel; channel != "" {
		if connected, err := s.HasSlack(ctx, schedule.AccountID); err != nil {
			return detail, err
		} else if !connected {
			detail.Warnings = append(detail.Warnings, "Slack is not connected, so nothing is posted to "+channel+".")
		}
	}
	if len(schedule.Delivery.Email) > 0 && s.Mail == nil {
		detail.Warnings = append(detail.Warnings, "The service has no mail configured, so nothing is mailed. Ask its operator.")
	}
	if schedule.LastRunID == "" {
		return detail, nil
	}
	last, err := table.LoadOrNew[Run](ctx, s.Table, runKey(schedule.AccountID, schedule.ID, schedule.LastRunID))
	if last.Exists() {
		detail.LastRun = &last.Value
	}
	if slices.ContainsFunc(last.Value.Mails, func(m Mailing) bool { return m.Status == Undelivered }) {
		detail.Warnings = append(detail.Warnings, "The last run's mail did not reach every recipient.")
	}
	if posted := last.Value.Slack; posted != nil && posted.Status == Undelivered {
		detail.Warnings = append(detail.Warnings, "The last run did not reach Slack. "+posted.Reason)
	}
	return detail, err
}
