// Package chat is the Slack integration: an account's workspace and routing, the
// messages that go there, and the commands and buttons that come back.
package chat

import (
	"context"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/report"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/report/share"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/netguard"
	"assay/internal/platform/table"
)

// Service is the operations on the integration.
type Service struct {
	platform.Ports
	App App
	// Egress are the private addresses that the service's own requests may reach.
	Egress []netguard.Rule
	// PublicURL is where people reach this service. Without it, messages have no links.
	PublicURL string

	Accounts  account.Service
	Scans     scan.Service
	Findings  finding.Service
	Reports   report.Service
	Shares    share.Service
	Schedules schedule.Service
	Tickets   ticket.Service
}

const (
	postJob     jobs.Kind = "chat.post"
	digestJob   jobs.Kind = "chat.digest"
	weeklyJob   jobs.Kind = "chat.weekly"
	requestJob  jobs.Kind = "chat.request"
	followUpJob jobs.Kind = "chat.errand"
	revokeJob   jobs.Kind = "chat.revoke"
)

// Handlers returns every job that speaks to Slack or leads to one.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{
		postJob: jobs.WithPayload(s.post), digestJob: jobs.WithPayload(s.closeDigest), weeklyJob: s.closeWeek, schedule.PostJob: s.postRun,
		requestJob: s.serve, followUpJob: s.runFollowUp, revokeJob: s.revoke,
	}
}

// integration is an account's row.
type integration struct {
	Settings Settings `json:"settings"`
	// SettingsMakers have added a channel or an allowed user. Like the settings, they outlast a connection.
	SettingsMakers account.Makers `json:"settings_makers,omitempty"`
	// Workspace is nil until the app is installed.
	Workspace *workspace `json:"workspace,omitempty"`
	// Refusals says, by channel, why the last message to it was refused.
	Refusals map[string]string `json:"refusals,omitempty"`
}

type workspace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// InstallID tells this installation from earlier ones in the same workspace.
	InstallID   string         `json:"install_id"`
	SealedToken []byte         `json:"sealed_token"`
	ConnectedBy string         `json:"connected_by"`
	ConnectedAt time.Time      `json:"connected_at"`
	Makers      account.Makers `json:"makers,omitempty"`
	// Revoked is set once Slack has refused the token.
	Revoked bool `json:"revoked,omitempty"`
	// SummarisedUntil is the end of the last week that needs no further summary.
	SummarisedUntil time.Time `json:"summarised_until"`
}

func (i integration) connected() bool { return i.Workspace != nil && !i.Workspace.Revoked }

func load(ctx context.Context, rows table.Table, accountID string) (table.Record[integration], error) {
	record, err := table.LoadOrNew[integration](ctx, rows, table.Key{Partition: accountID, Sort: "slack"})
	if !record.Exists() {
		record.Value.Settings = defaultSettings()
	}
	return record, err
}

// loadOwner reads which account a workspace belongs to.
func (s Service) loadOwner(ctx context.Context, teamID string) (table.Record[string], error) {
	return table.LoadOrNew[string](ctx, s.Table, table.Key{Partition: "slack-team#" + teamID, Sort: "account"})
}
