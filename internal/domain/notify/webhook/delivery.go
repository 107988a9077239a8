package webhook

import (
	"fmt"
	"time"

	"assay/internal/domain/notify"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
)

// Status is where a delivery stands.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered"
	Failed    Status = "failed"
	// Skipped is for a delivery that was no longer wanted when its turn came.
	Skipped Status = "skipped"
)

// Statuses lists every status.
var Statuses = []Status{Pending, Delivered, Failed, Skipped}

const (
	idPrefix = "dlv"
	// keepFor runs from when a delivery is made or resent.
	keepFor = 30 * 24 * time.Hour
)

// Delivery is one event on its way to one webhook. It holds no secret.
type Delivery struct {
	ID        string       `json:"id"`
	AccountID string       `json:"account_id"`
	WebhookID string       `json:"webhook_id"`
	Host      string       `json:"host"`
	Event     notify.Event `json:"event"`
	Status    Status       `json:"status"`
	// Reason says why the delivery was skipped, or why its latest attempt failed.
	Reason string `json:"reason,omitempty"`
	// Attempts holds the latest, oldest first.
	Attempts []Attempt `json:"attempts,omitempty"`
	// NextAttemptAt is set while the delivery is pending.
	NextAttemptAt *time.Time `json:"next_attempt_at,omitempty"`
	CreatedAt     time.Time  `json:"created_at"`
	// Round grows with each resend, which ends the job of the round before. Tries counts this round's attempts.
	Round int `json:"round"`
	Tries int `json:"tries"`
}

// Attempt is one request to a receiver.
type Attempt struct {
	At time.Time `json:"at"`
	// StatusCode is 0 when no answer came.
	StatusCode int `json:"status_code,omitempty"`
	// Error is empty for a success.
	Error string `json:"error,omitempty"`
}

// newDelivery gives the same id whenever it is called for a webhook and an event,
// which keeps the pair to one delivery. Ids sort by creation, and then as the events happened.
func newDelivery(accountID string, hook scan.Webhook, event notify.Event) Delivery {
	created := event.At
	if hook.CreatedAt.After(created) {
		created = hook.CreatedAt
	}
	order := fmt.Sprintf("%08x%08x%d", created.Unix(), event.At.Unix(), stageOf(event))
	return Delivery{
		ID:        idPrefix + "_" + order + ids.Digest(hook.ID, event.ID)[len(order):],
		AccountID: accountID, WebhookID: hook.ID, Host: hook.Host, Event: event, CreatedAt: created,
	}
}

// stageOf orders the events of one second.
func stageOf(event notify.Event) int {
	switch {
	case event.Kind == notify.ScanStarted:
		return 0
	case event.Finding != nil:
		return 1
	case event.Scan != nil:
		return 2
	default:
		return 3
	}
}

func deliveryPartition(accountID, scanID string) string {
	return accountID + "#" + scanID + "#deliveries"
}

func deliveryKey(accountID, scanID, id string) table.Key {
	return table.Key{Partition: deliveryPartition(accountID, scanID), Sort: id}
}

// summary is a delivery's row in the account's list.
type summary struct {
	ScanID    string `json:"scan_id"`
	WebhookID string `json:"webhook_id"`
	Status    Status `json:"status"`
}

func (d Delivery) summary() summary {
	return summary{ScanID: d.Event.ScanID, WebhookID: d.WebhookID, Status: d.Status}
}

func summaryPartition(accountID string) string { return accountID + "#deliveries" }

func summaryKey(accountID, id string) table.Key {
	return table.Key{Partition: summaryPartition(accountID), Sort: id}
}

// save gives the operations that store a delivery, if it is as it was read.
func save(record table.Record[Delivery]) []table.Op {
	listed := table.NewRecord(summaryKey(record.Value.AccountID, record.Value.ID), record.Value.summary())
	listed.ExpiresAt = record.ExpiresAt
	return []table.Op{record.Save(), listed.Overwrite()}
}

// turn is the payload of a DeliverJob.
type turn struct {
	DeliveryID string `json:"delivery_id"`
	Round      int    `json:"round"`
}

// beginRound gives the operations that start a delivery's attempts afresh.
func (s Service) beginRound(record *table.Record[Delivery]) []table.Op {
	d, now := &record.Value, s.Now()
	d.Status, d.Reason, d.NextAttemptAt, d.Round, d.Tries = Pending, "", &now, d.Round+1, 0
	record.ExpiresAt = now.Add(keepFor)
	return append(save(*record), jobs.EnqueueWith(DeliverJob, d.AccountID, d.Event.ScanID, turn{d.ID, d.Round}, now))
}

func (d *Delivery) end(status Status, reason string) {
	d.Status, d.Reason, d.NextAttemptAt = status, reason, nil
}
