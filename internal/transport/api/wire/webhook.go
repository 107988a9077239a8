package wire

import (
	"time"

	"assay/internal/domain/notify"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
)

// Webhook is where a scan's events are posted.
type Webhook struct {
	ID         string     `json:"id"`
	ScanID     string     `json:"scan_id"`
	URL        string     `json:"url" doc:"With *** for each part that looks like a credential."`
	Events     []string   `json:"events"`
	Secret     string     `json:"secret,omitempty" doc:"Only one that the service chose, and only in the reply that registers the webhook."`
	Warnings   []string   `json:"warnings,omitempty" doc:"Only in the reply that registers the webhook."`
	DisabledAt *time.Time `json:"disabled_at" doc:"When the receiver answered 410, after which nothing is posted."`
	Waiting    string     `json:"waiting,omitempty" doc:"Why it does not work until an owner adopts it."`
	CreatedBy  string     `json:"created_by"`
	CreatedAt  time.Time  `json:"created_at"`
}

// WebhookOf shows a webhook.
func WebhookOf(w scan.ShownWebhook) Webhook {
	return Webhook{
		ID: w.ID, ScanID: w.ScanID, URL: w.URL, Events: w.Events, Secret: w.Secret, Warnings: w.Warnings,
		DisabledAt: w.DisabledAt, Waiting: w.Waiting, CreatedBy: w.CreatedBy, CreatedAt: w.CreatedAt,
	}
}

// CreatedScan is a new scan, with the webhooks that its request named.
type CreatedScan struct {
	Scan
	Webhooks []Webhook `json:"webhooks,omitempty"`
}

// CreatedScanOf shows a new scan at a moment.
func CreatedScanOf(made scan.Created, now time.Time) CreatedScan {
	return CreatedScan{Scan: ScanOf(made.Scan, now), Webhooks: lists.Map(made.Webhooks, WebhookOf)}
}

// WebhookDelivery is one event on its way to one webhook.
type WebhookDelivery struct {
	ID            string           `json:"id"`
	ScanID        string           `json:"scan_id"`
	WebhookID     string           `json:"webhook_id"`
	Host          string           `json:"host" doc:"The receiver's host and port."`
	Event         notify.Kind      `json:"event"`
	EventID       string           `json:"event_id" doc:"Sent as the header webhook-id."`
	Status        webhook.Status   `json:"status" enum:"pending,delivered,failed,skipped"`
	Reason        string           `json:"reason,omitempty" doc:"Why it was skipped, or why its latest attempt failed."`
	Attempts      []WebhookAttempt `json:"attempts" doc:"The latest 50, oldest first."`
	NextAttemptAt *time.Time       `json:"next_attempt_at" doc:"Set while it is pending."`
	CreatedAt     time.Time        `json:"created_at"`
}

// WebhookAttempt is one request to a receiver.
type WebhookAttempt struct {
	At         time.Time `json:"at"`
	StatusCode int       `json:"status_code,omitempty" doc:"Absent when no answer came."`
	Error      string    `json:"error,omitempty"`
}

// WebhookDeliveryOf shows a delivery.
func WebhookDeliveryOf(d webhook.Delivery) WebhookDelivery {
	shown := WebhookDelivery{
		ID: d.ID, ScanID: d.Event.ScanID, WebhookID: d.WebhookID, Host: d.Host, Event: d.Event.Kind, EventID: d.Event.ID,
		Status: d.Status, Reason: d.Reason, Attempts: make([]WebhookAttempt, len(d.Attempts)), CreatedAt: d.CreatedAt,
	}
	for i, attempt := range d.Attempts {
		shown.Attempts[i] = WebhookAttempt{attempt.At.Truncate(time.Second), attempt.StatusCode, attempt.Error}
	}
	if d.NextAttemptAt != nil {
		shown.NextAttemptAt = new(d.NextAttemptAt.Truncate(time.Second))
	}
	return shown
}
