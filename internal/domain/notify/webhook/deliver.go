package webhook

import (
	"context"
	"net/http"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
)

// pauses lie between the ten attempts, as Standard Webhooks suggests.
var pauses = []time.Duration{
	5 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour,
	14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

const keptAttempts = 50

func (s Service) deliver(ctx context.Context, job jobs.Job, mine turn) error {
	record, err := table.LoadOrNew[Delivery](ctx, s.Table, deliveryKey(job.AccountID, job.Subject, mine.DeliveryID))
	if err != nil {
		return err
	}
	d := record.Value
	if d.isPendingIn(mine.Round) && !d.NextAttemptAt.After(s.Clock()) {
		if d, err = s.attempt(ctx, record); err != nil {
			return err
		}
	}
	if d.isPendingIn(mine.Round) {
		// Jobs are due by the millisecond, rounded down.
		return jobs.Snooze(d.NextAttemptAt.Sub(s.Clock()) + time.Millisecond)
	}
	return nil
}

func (d Delivery) isPendingIn(round int) bool { return d.Status == Pending && d.Round == round }

// attempt posts a delivery, or skips it, and returns it as it then stands.
func (s Service) attempt(ctx context.Context, record table.Record[Delivery]) (Delivery, error) {
	d := record.Value
	hook, objection, err := s.recipient(ctx, d)
	if err != nil {
		return d, err
	}
	if objection != "" {
		record.Value.end(Skipped, objection)
		return record.Value, s.Table.Write(ctx, save(record)...)
	}
	receiver, err := s.Scans.OpenWebhook(ctx, d.AccountID, hook)
	if err != nil {
		return d, err
	}
	answer, err := s.post(ctx, receiver, d.Event)
	if err != nil {
		return d, err
	}
	// An answer that is not stored means a second request, so storing outlasts a shutdown and a passing fault.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	for range 3 {
		err = table.Retry(ctx, func() (err error) {
			d, err = s.note(ctx, record.Key, record.Value.Round, answer)
			return err
		})
		if err == nil {
			break
		}
	}
	return d, err
}

// recipient gives a delivery's webhook, or the reason not to post to it.
func (s Service) recipient(ctx context.Context, d Delivery) (_ scan.Webhook, objection string, _ error) {
	row, err := s.Scans.WebhookRow(ctx, d.AccountID, d.Event.ScanID)
	hook := row.Value.Find(d.WebhookID)
	switch {
	case err != nil:
		return scan.Webhook{}, "", err
	case hook == nil:
		return scan.Webhook{}, "the webhook was deleted", nil
	case hook.DisabledAt != nil:
		return scan.Webhook{}, "the webhook is disabled, because its receiver answered 410 Gone", nil
	}
	if reason, err := s.Scans.WebhookWaiting(ctx, d.AccountID, *hook); err != nil || reason != "" {
		return scan.Webhook{}, "the webhook waits for an owner, because " + reason, err
	} else if d.Event.Finding == nil {
		return *hook, "", nil
	}
	found, err := s.Log.Findings.Several(ctx, account.Operator(d.AccountID), d.Event.Finding.ID)
	if len(found) == 0 || !found[0].Alerts() {
		objection = "the finding is muted, or no longer open"
	}
	return *hook, objection, err
}

// note stores an answer, once however often it is called. One from an earlier round is only logged.
func (s Service) note(ctx context.Context, key table.Key, round int, got answer) (Delivery, error) {
	record, err := table.LoadOrNew[Delivery](ctx, s.Table, key)
	d := &record.Value
	if err != nil || !record.Exists() || slices.ContainsFunc(d.Attempts, func(a Attempt) bool { return a.At.Equal(got.At) }) {
		return *d, err
	}
	d.Attempts = append(d.Attempts[max(0, len(d.Attempts)+1-keptAttempts):], got.Attempt)
	if d.isPendingIn(round) {
		d.advance(got, s.Clock().UTC())
	}
	ops := save(record)
	if got.StatusCode == http.StatusGone {
		row, err := s.Scans.WebhookRow(ctx, d.AccountID, d.Event.ScanID)
		if err != nil {
			return *d, err
		}
		if hook := row.Value.Find(d.WebhookID); hook != nil && hook.DisabledAt == nil {
			hook.DisabledAt = new(s.Now())
			ops = append(append(ops, row.Save()), account.Itself(d.AccountID).Did(s.Now(), account.WebhookDisabled, hook.ID, hook.Host)...)
		}
	}
	return *d, s.Table.Write(ctx, ops...)
}

func (d *Delivery) advance(got answer, now time.Time) {
	switch d.Tries++; {
	case got.Error == "":
		d.end(Delivered, "")
	case got.StatusCode == http.StatusGone || d.Tries > len(pauses):
		d.end(Failed, got.Error)
	default:
		d.Reason, d.NextAttemptAt = got.Error, new(now.Add(max(pauses[d.Tries-1], got.retryAfter)))
	}
}
