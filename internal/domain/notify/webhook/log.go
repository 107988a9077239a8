package webhook

import (
	"context"
	"errors"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Filter narrows a list of deliveries.
type Filter struct {
	ScanID    string `query:"scan_id"`
	WebhookID string `query:"webhook_id"`
	Status    Status `query:"status" enum:"pending,delivered,failed,skipped"`
}

func (f Filter) matches(s summary) bool {
	return (f.WebhookID == "" || f.WebhookID == s.WebhookID) && (f.Status == "" || f.Status == s.Status)
}

// Deliveries lists those of the account or of one scan, newest first.
func (s Service) Deliveries(ctx context.Context, caller account.Caller, filter Filter,
	window table.Window) (none table.List[Delivery], err error) {
	if filter.Status, err = problem.Choose("status", filter.Status, "", Statuses); err != nil {
		return none, err
	}
	if filter.ScanID != "" {
		if _, err := s.Scans.Get(ctx, caller, filter.ScanID); err != nil {
			return none, err
		}
		query := table.Query{Partition: deliveryPartition(caller.AccountID, filter.ScanID), Descending: true}
		list, err := table.FilterWindow(ctx, s.Table, query, window, func(r table.Record[Delivery]) bool {
			return filter.matches(r.Value.summary())
		})
		return table.Convert(list, func(r table.Record[Delivery]) Delivery { return r.Value }), err
	}
	query := table.Query{Partition: summaryPartition(caller.AccountID), Descending: true}
	summaries, err := table.FilterWindow(ctx, s.Table, query, window, func(r table.Record[summary]) bool { return filter.matches(r.Value) })
	if err != nil {
		return none, err
	}
	return table.Follow[Delivery](ctx, s.Table, summaries, func(r table.Record[summary]) table.Key {
		return deliveryKey(caller.AccountID, r.Value.ScanID, r.Key.Sort)
	})
}

// Delivery reads one.
func (s Service) Delivery(ctx context.Context, caller account.Caller, id string) (Delivery, error) {
	record, err := s.load(ctx, caller, id)
	return record.Value, err
}

func (s Service) load(ctx context.Context, caller account.Caller, id string) (record table.Record[Delivery], _ error) {
	if !ids.Valid(idPrefix, id) {
		return record, problem.Missing("delivery", id)
	}
	listed, err := table.Load[summary](ctx, s.Table, summaryKey(caller.AccountID, id))
	if err == nil { // A deleted scan's rows outlive it by a moment.
		_, err = s.Scans.Get(ctx, caller, listed.Value.ScanID)
	}
	if err == nil {
		record, err = table.Load[Delivery](ctx, s.Table, deliveryKey(caller.AccountID, listed.Value.ScanID, id))
	}
	if errors.Is(err, table.ErrNotFound) || problem.CodeOf(err) == problem.NotFound {
		err = problem.Missing("delivery", id)
	}
	return record, err
}

// Resend starts a delivery's attempts afresh. One that still awaits its first is left as it is.
func (s Service) Resend(ctx context.Context, caller account.Caller, id string) (Delivery, error) {
	var record table.Record[Delivery]
	err := caller.Write(ctx, s.Table, account.WebhookResent, func() (err error) {
		if record, err = s.load(ctx, caller, id); err != nil || record.Value.awaitsFirstAttempt() {
			return err
		}
		_, objection, err := s.recipient(ctx, record.Value)
		if err != nil {
			return err
		}
		if objection != "" {
			return problem.New(problem.InvalidState, "the delivery cannot be resent: %s", objection)
		}
		ops := s.beginRound(&record)
		return s.Table.Write(ctx,
			append(ops, caller.Did(s.Now(), account.WebhookResent, id, string(record.Value.Event.Kind)+" to "+record.Value.Host)...)...)
	})
	return record.Value, err
}

func (d Delivery) awaitsFirstAttempt() bool { return d.Status == Pending && d.Tries == 0 }
