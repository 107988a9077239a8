// Package application keeps applications: saved scans that can be edited, started again and scheduled.
package application

import (
	"context"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// IDPrefix begins every application's id.
const IDPrefix = "app"

// Service is the operations on applications.
type Service struct {
	platform.Ports
	Scans    scan.Service
	Findings finding.Service
}

// Application is an application's row. It holds no secret.
type Application struct {
	ID        string `json:"id"`
	AccountID string `json:"account_id"`
	Name      string `json:"name"`
	// Group ties it to its scans and triage, and stays when the name or the target changes.
	Group  scan.Group `json:"group"`
	Target string     `json:"target"`
	Origin string     `json:"origin"`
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
	summaries, err := s.summariseAll(ctx, caller, record.Value)
	if err != nil {
		return Detail{}, err
	}
	return Detail{summaries[0], configuration.Settings()}, nil
}

// List gives the account's applications, newest first.
func (s Service) List(ctx context.Context, caller account.Caller, filter Filter, window table.Window) (table.List[Summary], error) {
	page, err := s.page(ctx, caller.AccountID, filter, window)
	if err != nil {
		return table.List[Summary]{}, err
	}
	summaries, err := s.summariseAll(ctx, caller, table.Existing(page.Items)...)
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

// ScansOf lists an application's scans, newest first, with those from before it was saved.
func (s Service) ScansOf(ctx context.Context, caller account.Caller, id string, window table.Window) (table.List[scan.Scan], error) {
	record, err := s.load(ctx, caller, id)
	if err != nil {
		return table.List[scan.Scan]{}, err
	}
	return s.Scans.List(ctx, caller, scan.Filter{Application: record.Value.Name}, window)
}
