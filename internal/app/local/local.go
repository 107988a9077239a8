// Package local runs the whole service in one process, over a data folder.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/pipeline"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/local"
	"assay/internal/platform/model"
	"assay/internal/platform/netguard"
	"assay/internal/platform/table"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/memory"
	"assay/internal/scanner/page/component"
	"assay/internal/scanner/preflight"
)

// Config is how a deployment is set up.
type Config struct {
	Dir      string
	Settings service.Settings
	Network  netguard.Network
	Logger   *slog.Logger

	// The rest is optional.
	// Browser runs the pages that need it, and is closed with the deployment.
	Browser browser.Port
	// Model gives scans their agents.
	Model model.Model
	// Components takes the place of the stored table of flawed libraries.
	Components component.Table
	// Mail lets schedules and share links send mail.
	Mail   platform.Mailer
	Clock  func() time.Time
	Timing pipeline.Timing
	// Wrap may put something between the service and its ports.
	Wrap func(platform.Ports) platform.Ports
}

// Deployment is an open data folder and the service over it.
type Deployment struct {
	Service  service.Service
	Pipeline pipeline.Pipeline

	browser    browser.Port
	store      *local.Store
	alarm      *local.Alarm
	workflow   *local.Workflow
	tick       time.Duration
	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open makes the service's operations usable. Scans and jobs wait for Start,
// here or in another process.
func Open(ctx context.Context, config Config) (*Deployment, error) {
	clock := config.Clock
	if clock == nil {
		clock = time.Now
	}
	store, err := local.Open(ctx, config.Dir, clock)
	if err != nil {
		return nil, err
	}
	timing := config.Timing
	timing.Poll = cmp.Or(timing.Poll, 250*time.Millisecond) // a local poll costs nothing
	d := &Deployment{browser: config.Browser, store: store, alarm: local.NewAlarm(store.Table, clock),
		workflow: &local.Workflow{}, tick: timing.Poll, stop: func() {}}
	ports := platform.Ports{
		Table: d.alarm, Blobs: store.Blobs, Links: store.Blobs, Counter: local.NewCounter(clock), Sealer: store.Sealer, Workflow: d.workflow,
		Mail: config.Mail, Network: config.Network, Clock: clock, Logger: config.Logger, CheckFiles: store.CheckFiles,
	}
	if config.Wrap != nil {
		ports = config.Wrap(ports)
	}
	d.Service = service.New(ports, preflight.Scanner{}, config.Settings)
	d.Pipeline = pipeline.New(d.Service, timing).WithBrowser(config.Browser).WithModel(config.Model).WithComponents(config.Components)
	d.workflow.Drive = d.Pipeline.Drive
	return d, nil
}

// Start runs jobs and scans until Close, beginning with those that an earlier
// process left. It returns local.ErrBusy if another process runs this folder.
func (d *Deployment) Start(ctx context.Context) error { return d.start(ctx, d.Pipeline.Worker()) }

func (d *Deployment) start(ctx context.Context, worker jobs.Worker) error {
	if err := d.store.ClaimRunner(); err != nil {
		return err
	}
	if err := errors.Join(worker.BreakLeases(ctx), d.Service.Scans.Resume(ctx)); err != nil {
		return err
	}
	ctx, d.stop = context.WithCancel(context.WithoutCancel(ctx))
	d.background.Go(func() { d.alarm.Dispatch(ctx, worker, 4*d.tick) })
	d.background.Go(func() { d.sweep(ctx) })
	d.background.Go(func() { memory.LimitGarbage(ctx) })
	return nil
}

func (d *Deployment) sweep(ctx context.Context) {
	for {
		if err := d.store.Table.Sweep(ctx); err != nil && ctx.Err() == nil {
			d.Service.Logger.WarnContext(ctx, "expired rows could not be removed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}

// StartAlone is Start for a process that came to run scans of its own. It
// refuses a folder with unfinished ones, which would resume under its allowances.
func (d *Deployment) StartAlone(ctx context.Context) error {
	if err := d.store.ClaimRunner(); err != nil {
		return fmt.Errorf("%w; to scan through a running server, set ASSAY_URL and ASSAY_API_KEY", err)
	}
	accounts, err := d.Service.Accounts.All(ctx)
	if err != nil {
		return err
	}
	for _, each := range accounts {
		for _, status := range []scan.Status{scan.Running, scan.Queued} {
			left, err := d.Service.Scans.List(ctx, account.Operator(each.ID), scan.Filter{Status: status}, table.Window{Page: 1, Limit: 1})
			if err != nil {
				return err
			}
			if left.Total > 0 {
				return fmt.Errorf("its scan %s of %s is unfinished: end it with assay scans cancel, or let assay serve finish it",
					left.Items[0].ID, left.Items[0].Target)
			}
		}
	}
	// Schedules, mail, tickets and Slack need the server's allowances and settings too.
	worker := d.Pipeline.Worker()
	for _, serversOwn := range []map[jobs.Kind]jobs.Handler{
		d.Service.Schedules.Handlers(), d.Service.Shares.Handlers(), d.Service.Users.Handlers(),
		d.Service.Tickets.Handlers(), d.Service.Chat.Handlers(),
	} {
		for kind := range serversOwn {
			worker.Handlers[kind] = func(context.Context, jobs.Job) error { return jobs.Snooze(time.Minute) }
		}
	}
	// So do the webhooks and clean-ups of earlier scans. Ids sort by time.
	firstOwn := ids.New(scan.IDPrefix)
	for _, kind := range []jobs.Kind{webhook.DeliverJob, scan.CleanUpJob} {
		handle := worker.Handlers[kind]
		worker.Handlers[kind] = func(ctx context.Context, job jobs.Job) error {
			if job.Subject < firstOwn {
				return jobs.Snooze(time.Minute)
			}
			return handle(ctx, job)
		}
	}
	return d.start(ctx, worker)
}

// owner is the account that a folder gets when it has none.
var owner = account.Profile{Name: "Local", Email: "owner@localhost", Plan: account.Enterprise}

// FirstAccount returns the folder's oldest account. If there is none it makes one, with no key.
func (d *Deployment) FirstAccount(ctx context.Context) (account.Account, error) {
	accounts, err := d.Service.Accounts.All(ctx)
	if err != nil {
		return account.Account{}, err
	}
	if len(accounts) > 0 {
		return accounts[0], nil
	}
	return d.Service.Accounts.Open(ctx, owner)
}

// FirstKey issues a key if the first account is the folder's own and has neither a key nor a user. Otherwise it returns "".
func (d *Deployment) FirstKey(ctx context.Context) (string, error) {
	first, err := d.FirstAccount(ctx)
	if err != nil || first.Email != owner.Email || len(first.Keys) > 0 {
		return "", err
	}
	if users, err := d.Service.Users.List(ctx, account.Operator(first.ID), table.Window{Page: 1, Limit: 1}); err != nil || users.Total > 0 {
		return "", err
	}
	key, err := d.Service.Accounts.CreateKey(ctx, account.Operator(first.ID), account.FirstKey)
	return key.Secret, err
}

// Close has running scans save their work, and releases the folder.
func (d *Deployment) Close() error {
	d.stop()
	d.background.Wait()
	d.workflow.Close()
	if d.browser != nil {
		d.browser.Close()
	}
	return d.store.Close()
}
