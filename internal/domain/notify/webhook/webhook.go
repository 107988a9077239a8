// Package webhook posts a scan's events to the addresses that are registered for it.
package webhook

import (
	"context"
	"slices"

	"assay/internal/domain/notify"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/netguard"
	"assay/internal/platform/table"
)

// Service is the operations on deliveries. Package scan keeps the webhooks themselves.
type Service struct {
	platform.Ports
	Scans scan.Service
	Log   notify.Log
	// Guard is for requests to addresses that users give.
	Guard netguard.Guard
}

// The subject of both jobs is a scan.
const (
	// fanOutJob makes the deliveries of the events that are its payload.
	fanOutJob jobs.Kind = "webhook.fan_out"
	// DeliverJob makes the attempts at one delivery, and is the only job here that uses the network.
	DeliverJob jobs.Kind = "webhook.deliver"
)

// Handlers returns the jobs that deliver.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{
		fanOutJob: jobs.WithPayload(s.fanOut), scan.WebhookAddedJob: jobs.WithPayload(s.catchUp), DeliverJob: jobs.WithPayload(s.deliver),
	}
}

// Listen is a notify.Listener. Its write depends on the scan's webhooks, so one that
// is being added is either seen here or finds these events in the log.
func (s Service) Listen(ctx context.Context, owner scan.Scan, events []notify.Event) ([]table.Op, error) {
	row, err := s.Scans.WebhookRow(ctx, owner.AccountID, owner.ID)
	if err != nil {
		return nil, err
	}
	ops := []table.Op{row.Unchanged()}
	wanted := lists.Filter(events, func(event notify.Event) bool {
		return slices.ContainsFunc(row.Value, func(w scan.Webhook) bool { return w.Wants(string(event.Kind)) })
	})
	if len(wanted) > 0 {
		ops = append(ops, jobs.EnqueueWith(fanOutJob, owner.AccountID, owner.ID, wanted, s.Now()))
	}
	return ops, nil
}

func (s Service) fanOut(ctx context.Context, job jobs.Job, events []notify.Event) error {
	return s.plan(ctx, job, events, func(scan.Webhook) bool { return true })
}

// catchUp gives a new webhook the events so far.
func (s Service) catchUp(ctx context.Context, job jobs.Job, id string) error {
	events, err := s.Log.Events(ctx, job.AccountID, job.Subject)
	if err != nil {
		return err
	}
	return s.plan(ctx, job, events, func(w scan.Webhook) bool { return w.ID == id })
}

// plan makes those deliveries of events to the chosen webhooks that do not exist yet, each with its job.
func (s Service) plan(ctx context.Context, job jobs.Job, events []notify.Event, chosen func(scan.Webhook) bool) error {
	for _, event := range events {
		err := table.Retry(ctx, func() error {
			row, err := s.Scans.WebhookRow(ctx, job.AccountID, job.Subject)
			if err != nil {
				return err
			}
			var ops []table.Op
			for _, hook := range row.Value {
				if !chosen(hook) || !hook.Wants(string(event.Kind)) {
					continue
				}
				delivery := newDelivery(job.AccountID, hook, event)
				record, err := table.LoadOrNew[Delivery](ctx, s.Table, deliveryKey(job.AccountID, job.Subject, delivery.ID))
				if err != nil {
					return err
				}
				if !record.Exists() {
					record.Value = delivery
					ops = append(ops, s.beginRound(&record)...)
				}
			}
			if len(ops) == 0 {
				return nil
			}
			return s.Table.Write(ctx, append(ops, row.Unchanged())...)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Purge removes what belongs to the deleted scan that is the job's subject. The
// webhooks go first, after which no delivery can be added.
func (s Service) Purge(ctx context.Context, job jobs.Job) error {
	row, err := s.Scans.WebhookRow(ctx, job.AccountID, job.Subject)
	if err == nil && row.Exists() {
		err = s.Table.Write(ctx, table.Remove(row.Key))
	}
	if err != nil {
		return err
	}
	for delivery, err := range table.Rows(ctx, s.Table, table.Query{Partition: deliveryPartition(job.AccountID, job.Subject)}) {
		if err == nil {
			err = s.Table.Write(ctx, table.Remove(delivery.Key), table.Remove(summaryKey(job.AccountID, delivery.Sort)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
