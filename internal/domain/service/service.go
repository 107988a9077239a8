// Package service assembles the service's operations over a deployment's ports.
package service

import (
	"cmp"
	"maps"
	"net/netip"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/account/grant"
	"assay/internal/domain/account/user"
	"assay/internal/domain/application"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify"
	"assay/internal/domain/notify/chat"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/report"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/report/share"
	"assay/internal/domain/retention"
	"assay/internal/domain/scan"
	"assay/internal/domain/target"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/netguard"
)

const (
	// DefaultMaxScans is the ceiling on running scans when the operator sets none.
	DefaultMaxScans = 50
	// MostScans is the highest ceiling, at which the list of running scans still fits one row.
	MostScans = 1000
	// DefaultReportDays outlasts a yearly audit.
	DefaultReportDays = 400
)

// Settings is what the operator decides, in either deployment.
type Settings struct {
	// AllowTargets may be scanned by every account.
	AllowTargets []netguard.Rule
	// AllowEgress are private addresses that the service's own requests may reach.
	AllowEgress []netguard.Rule
	// Proxy carries all that scans send to targets. It may be nil.
	Proxy *netguard.Proxy
	// MaxScans is the ceiling on running scans over all accounts.
	MaxScans int
	// CallbackURL is where targets reach this service, to prove a server-side fetch. It may be "".
	CallbackURL string
	// PublicURL is where people reach this service, without /v1 or a final slash. It may be "".
	PublicURL string
	// TrustedProxies are the reverse proxies whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	// ReportDays is how long reports are kept.
	ReportDays int
	// Slack is the app that accounts install. It may be empty.
	Slack chat.App
}

// Service is every operation. The API, the dashboard and Slack share one, and with it the same rules.
type Service struct {
	platform.Ports
	Accounts  account.Service
	Users     user.Service
	Grants    grant.Service
	Targets   target.Service
	Scans     scan.Service
	Findings  finding.Service
	Reports   report.Service
	Shares    share.Service
	Schedules schedule.Service
	Events    notify.Log
	Webhooks  webhook.Service
	Tickets   ticket.Service
	Chat      chat.Service
	Health    *Health

	Applications application.Service
	Retention    retention.Service
	// Egress guards the requests to addresses that users give.
	Egress netguard.Guard
	// PublicURL and TrustedProxies are those of the settings.
	PublicURL      string
	TrustedProxies []netip.Prefix
}

// New assembles the service.
func New(ports platform.Ports, scanner scan.Scanner, settings Settings) Service {
	targets := target.Service{Ports: ports, Allowed: settings.AllowTargets, Egress: settings.AllowEgress}
	scans := scan.Service{
		Ports: ports, Targets: targets, Scanner: scanner, Proxy: settings.Proxy,
		MaxRunning: cmp.Or(settings.MaxScans, DefaultMaxScans), CallbackURL: settings.CallbackURL,
	}
	reports := report.Service{
		Ports: ports, Scans: scans, PublicURL: settings.PublicURL,
		Retention: time.Duration(cmp.Or(settings.ReportDays, DefaultReportDays)) * 24 * time.Hour,
	}
	shares := share.Service{Ports: ports, Reports: reports, SlackAllows: chat.Allows(ports)}
	findings := finding.Service{Ports: ports, Scans: scans}
	events := notify.Log{Ports: ports, Scans: scans, Findings: findings, Reports: reports}
	egress := netguard.Guard{Network: ports.Network, Rules: settings.AllowEgress, Public: netguard.AnyPublic}
	accounts := account.Service{Ports: ports}
	schedules := schedule.Service{Ports: ports, Scans: scans, Reports: reports, Shares: shares, HasSlack: chat.Connected(ports)}
	tickets := ticket.Service{Ports: ports, Scans: scans, Findings: findings, Guard: egress, PublicURL: settings.PublicURL}
	s := Service{
		Ports: ports, Egress: egress, PublicURL: settings.PublicURL, TrustedProxies: settings.TrustedProxies, Health: &Health{ports: ports},
		Accounts: accounts, Targets: targets, Scans: scans, Findings: findings, Reports: reports, Shares: shares,
		Schedules: schedules, Events: events, Tickets: tickets,
		Users:    user.Service{Ports: ports, Accounts: accounts, Egress: settings.AllowEgress, PublicURL: settings.PublicURL},
		Webhooks: webhook.Service{Ports: ports, Scans: scans, Log: events, Guard: egress},
		Chat: chat.Service{
			Ports: ports, App: settings.Slack, Egress: settings.AllowEgress, PublicURL: settings.PublicURL,
			Accounts: accounts, Scans: scans, Findings: findings, Reports: reports, Shares: shares, Schedules: schedules, Tickets: tickets,
		},
	}
	s.Applications = application.Service{Ports: ports, Scans: scans, Findings: findings}
	s.Retention = retention.Service{Ports: ports, Scans: scans, Findings: findings}
	s.Grants = grant.Service{Ports: ports, Sources: map[account.GrantKind]account.GrantSource{
		account.KeyGrant: accounts.KeyGrants, account.InvitationGrant: s.Users.LinkGrants, account.SingleSignOnGrant: s.Users.ProviderGrants,
		account.WebhookGrant: scans.WebhookGrants, account.ShareGrant: shares.Grants, account.ScheduleGrant: schedules.Grants,
		account.TrackerGrant: tickets.Grants, account.SlackGrant: s.Chat.Grants, account.ApplicationGrant: s.Applications.Grants,
	}}
	s.Grants.Briefs = map[account.GrantKind]account.GrantSource{account.ApplicationGrant: s.Applications.GrantMakers}
	return s
}

// Worker returns a worker for the jobs that need no scanner. The pipeline's has the rest too.
func (s Service) Worker() jobs.Worker {
	handlers := s.Scans.Handlers()
	maps.Copy(handlers, s.Findings.Handlers())
	maps.Copy(handlers, s.Applications.Handlers())
	maps.Copy(handlers, s.Retention.Handlers())
	maps.Copy(handlers, s.Users.Handlers())
	maps.Copy(handlers, s.Shares.Handlers())
	maps.Copy(handlers, s.Schedules.Handlers())
	maps.Copy(handlers, s.Events.Handlers(s.Webhooks.Listen, s.Chat.Listen))
	maps.Copy(handlers, s.Chat.Handlers())
	maps.Copy(handlers, s.Webhooks.Handlers())
	maps.Copy(handlers, s.Tickets.Handlers())
	handlers[scan.DeletedJob] = jobs.InTurn(s.Webhooks.Purge, s.Events.Purge, handlers[scan.DeletedJob])
	return jobs.Worker{Table: s.Table, Handlers: handlers, Clock: s.Clock, Logger: s.Logger}
}
