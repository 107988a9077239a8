// Package application keeps applications: saved scans that can be edited, started again and scheduled.
package application

import (
	"context"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// IDPrefix begins every application's id.
const IDPrefix = "app"

// Service is the operations on applications.
type Service struct {
	platform.Ports
	Scans scan.Service
}

// Application is an application's row. It holds no secret.
type Application struct {
	ID        string `json:"id"`
	AccountID string `json:"account_id"`
	Name      string `json:"name"`
	// Group ties it to its scans and triage, and stays when the name or the target changes.
	Group  scan.Group `json:"group"`
	Target string     `json:"target"`
	// Configuration names the sealed settings. Each change has a blob of its own, so that the row's write is what commits it.
	Configuration string `json:"configuration"`
	HasWebhooks   bool   `json:"has_webhooks,omitempty"`
	// SourceID is the scan that it was saved from, if any.
	SourceID string   `json:"source_id,omitempty"`
	Schedule Schedule `json:"schedule"`
	// Next is nil unless it is to be scanned at set times.
	Next    *pending `json:"next,omitempty"`
	LastRun *Run     `json:"last_run,omitempty"`

	CreatedBy string         `json:"created_by"`
	CreatedAt time.Time      `json:"created_at"`
	UpdatedAt time.Time      `json:"updated_at"`
	Makers    account.Makers `json:"makers,omitempty"`
}

// Version tells the application from what it was or will be. Its scans do not change it.
func (a Application) Version() string { return account.VersionOf(a.Name, a.Configuration, a.Schedule) }

// Summary is an application as it stands.
type Summary struct {
	Application
	// LastScan is nil before the first.
	LastScan *scan.Scan
	// Waiting says why its schedule and its webhooks wait for an owner, or is "".
	Waiting string
	// OpensAt is when its next time window opens. It is nil while scans may run.
	OpensAt *time.Time
}

// Warnings says what keeps the application from being scanned as it should, each with its remedy.
func (s Summary) Warnings() []string {
	warnings := []string{}
	if s.Waiting != "" {
		warnings = append(warnings, "Its schedule and its webhooks do not work until an owner adopts them, because "+s.Waiting+".")
	}
	if run := s.LastRun; run != nil && run.Reason != "" && (s.LastScan == nil || s.LastScan.CreatedAt.Before(run.At)) {
		warnings = append(warnings, run.Reason)
	}
	return warnings
}

// Detail adds its settings.
type Detail struct {
	Summary
	Settings scan.Settings
}

// Filter narrows a list of applications.
type Filter struct {
	Name string `query:"name" doc:"The whole name, or one that the application had before."`
}

// Handlers gives the handler of every job of applications.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{dueJob: s.runWhenDue, discardJob: s.discard}
}

func partition(accountID string) string { return accountID + "#applications" }

func key(accountID, id string) table.Key { return table.Key{Partition: partition(accountID), Sort: id} }

func (s Service) count(ctx context.Context, accountID string) (table.Record[int], error) {
	return table.LoadOrNew[int](ctx, s.Table, table.Key{Partition: accountID, Sort: "applications"})
}

func (s Service) load(ctx context.Context, caller account.Caller, id string) (table.Record[Application], error) {
	return table.LoadByID[Application](ctx, s.Table, key(caller.AccountID, id), "application", IDPrefix, id)
}

// Get reads an application.
func (s Service) Get(ctx context.Context, caller account.Caller, id string) (Detail, error) {
	record, err := s.load(ctx, caller, id)
	if err != nil {
		return Detail{}, err
	}
	configuration, err := s.open(ctx, record.Value)
	if err != nil {
		return Detail{}, err
	}
	summary, err := s.summarise(ctx, account.CheckMakers(s.Ports, caller.AccountID), record.Value)
	return Detail{summary, configuration.Settings()}, err
}

// List gives the account's applications, newest first.
func (s Service) List(ctx context.Context, caller account.Caller, filter Filter, window table.Window) (table.List[Summary], error) {
	page, err := s.page(ctx, caller.AccountID, filter, window)
	if err != nil {
		return table.List[Summary]{}, err
	}
	check := account.CheckMakers(s.Ports, caller.AccountID)
	summaries, err := lists.TryMap(page.Items, func(r table.Record[Application]) (Summary, error) { return s.summarise(ctx, check, r.Value) })
	return table.List[Summary]{Items: summaries, Total: page.Total}, err
}

func (s Service) page(ctx context.Context, accountID string, filter Filter,
	window table.Window) (none table.List[table.Record[Application]], _ error) {
	if filter.Name == "" {
		count, err := s.count(ctx, accountID)
		if err != nil {
			return none, err
		}
		return table.ReadWindow[Application](ctx, s.Table, table.Query{Partition: partition(accountID), Descending: true}, window, count.Value)
	}
	group, err := s.Scans.GroupNamed(ctx, accountID, filter.Name)
	if err != nil {
		return none, err
	}
	saved, err := s.savedAs(ctx, accountID, group.Key)
	if err != nil || !saved.Exists() {
		return none, err
	}
	records, err := table.LoadAll[Application](ctx, s.Table, key(accountID, saved.Value.ID))
	return table.Slice(lists.Filter(records, table.Record[Application].Exists), window), err
}

func (s Service) summarise(ctx context.Context, check *account.MakerCheck, a Application) (summary Summary, err error) {
	summary.Application = a
	if opening := a.Schedule.opening(s.Now()); opening.From.After(s.Now()) {
		summary.OpensAt = &opening.From
	}
	if summary.Waiting, err = check.Waiting(ctx, a.Makers); err != nil {
		return summary, err
	}
	summary.LastScan, err = s.lastScan(ctx, a)
	return summary, err
}

func (s Service) lastScan(ctx context.Context, a Application) (*scan.Scan, error) {
	saved, err := s.savedAs(ctx, a.AccountID, a.Group.Key)
	if err != nil || saved.Value.LastScanID == "" {
		return nil, err
	}
	last, err := s.Scans.Get(ctx, account.Operator(a.AccountID), saved.Value.LastScanID)
	found := err == nil
	if problem.CodeOf(err) == problem.NotFound {
		last, found, err = s.Scans.NewestOf(ctx, a.AccountID, a.Group.Key)
	}
	if !found {
		return nil, err
	}
	return &last, nil
}

// ScansOf lists an application's scans, newest first, with those from before it was saved.
func (s Service) ScansOf(ctx context.Context, caller account.Caller, id string, window table.Window) (table.List[scan.Scan], error) {
	record, err := s.load(ctx, caller, id)
	if err != nil {
		return table.List[scan.Scan]{}, err
	}
	return s.Scans.List(ctx, caller, scan.Filter{Application: record.Value.Name}, window)
}
