package scan

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const (
	// MaxWebhooks is the most that one scan has.
	MaxWebhooks = 10
	// WebhookAddedJob follows a webhook's registration for the existing scan that is its subject. Its payload is the webhook's id.
	WebhookAddedJob jobs.Kind = "scan.webhook_added"

	webhookPrefix = "wh"
)

// Webhook is where a scan's events are posted.
type Webhook struct {
	ID     string   `json:"id"`
	ScanID string   `json:"scan_id"`
	Events []string `json:"events"`
	// Host is all of the address that may be stored unsealed, logged or put in an error.
	Host string `json:"host"`
	// Sealed holds the Receiver.
	Sealed []byte `json:"sealed"`
	// DisabledAt is when the receiver answered that it is gone.
	DisabledAt *time.Time     `json:"disabled_at,omitempty"`
	CreatedBy  string         `json:"created_by"`
	CreatedAt  time.Time      `json:"created_at"`
	Makers     account.Makers `json:"makers,omitempty"`
}

func (w Webhook) destination() string { return w.Host + " for " + w.ScanID }

// Wants reports whether the named event should be posted.
func (w Webhook) Wants(event string) bool {
	return w.DisabledAt == nil && slices.Contains(w.Events, event)
}

// Receiver is the secret part of a webhook.
type Receiver struct {
	URL    string `json:"url"`
	Secret string `json:"secret"`
}

// ShownWebhook is a webhook as its account may see it.
type ShownWebhook struct {
	Webhook
	// URL has what looks like a credential masked.
	URL string
	// Waiting says why it waits for an owner, or is "".
	Waiting string
	// Secret, if the service chose it, and Warnings are set only in the answer to the registration.
	Secret   string
	Warnings []string
}

// Webhooks is all of one scan's, oldest first.
type Webhooks []Webhook

// Find gives the one with an id, or nil.
func (all Webhooks) Find(id string) *Webhook {
	if at := slices.IndexFunc(all, func(w Webhook) bool { return w.ID == id }); at >= 0 {
		return &all[at]
	}
	return nil
}

func webhooksKey(accountID, scanID string) table.Key {
	return table.Key{Partition: accountID + "#" + scanID + "#webhooks", Sort: "webhooks"}
}

// WebhookRow reads a scan's webhooks. They share a row, which may be absent, so that a write can depend on there being no others.
func (s Service) WebhookRow(ctx context.Context, accountID, scanID string) (table.Record[Webhooks], error) {
	return table.LoadOrNew[Webhooks](ctx, s.Table, webhooksKey(accountID, scanID))
}

// webhooksOf is WebhookRow for a caller, to whom a deleted scan's webhooks are gone at once.
func (s Service) webhooksOf(ctx context.Context, caller account.Caller, scanID string) (table.Record[Webhooks], error) {
	if _, err := s.Get(ctx, caller, scanID); err != nil {
		return table.Record[Webhooks]{}, err
	}
	return s.WebhookRow(ctx, caller.AccountID, scanID)
}

// OpenWebhook unseals a webhook's address and secret.
func (s Service) OpenWebhook(ctx context.Context, accountID string, w Webhook) (receiver Receiver, _ error) {
	plain, err := s.Sealer.Open(ctx, accountID, w.Sealed)
	if err == nil {
		err = json.Unmarshal(plain, &receiver)
	}
	return receiver, err
}

func (s Service) showWebhook(ctx context.Context, accountID string, w Webhook) (ShownWebhook, error) {
	receiver, err := s.OpenWebhook(ctx, accountID, w)
	if err != nil {
		return ShownWebhook{}, err
	}
	waiting, err := s.WebhookWaiting(ctx, accountID, w)
	return ShownWebhook{Webhook: w, URL: maskURL(receiver.URL), Waiting: waiting}, err
}

// AddWebhook registers a webhook, which is also sent the scan's earlier events.
func (s Service) AddWebhook(ctx context.Context, caller account.Caller, scanID string, request WebhookRequest) (ShownWebhook, error) {
	draft := sync.OnceValues(func() (ShownWebhook, error) { return s.draftWebhook(ctx, caller, "", request, lookupTime) })
	load := func(id string) (ShownWebhook, error) { return s.Webhook(ctx, caller, scanID, id) }
	return account.CreateOnce(ctx, s.Table, caller, account.WebhookCreated, load, func() (made ShownWebhook, _ error) {
		owner, err := s.load(ctx, caller.AccountID, scanID)
		if err != nil {
			return made, err
		}
		if made, err = draft(); err != nil {
			return made, err
		}
		row, err := s.WebhookRow(ctx, caller.AccountID, scanID)
		if err != nil {
			return made, err
		}
		if len(row.Value) >= MaxWebhooks {
			return made, problem.New(problem.InvalidState, "the scan has %d webhooks, which is the limit: delete one first", MaxWebhooks)
		}
		made.ScanID = scanID
		row.Value = append(row.Value, made.Webhook)
		return made, s.Table.Write(ctx, append(caller.Did(s.Now(), account.WebhookCreated, made.ID, made.destination()),
			owner.Unchanged(), row.Save(), jobs.EnqueueWith(WebhookAddedJob, caller.AccountID, scanID, made.ID, s.Now()))...)
	})
}

// Webhooks lists a scan's, newest first.
func (s Service) Webhooks(ctx context.Context, caller account.Caller, scanID string,
	window table.Window) (table.List[ShownWebhook], error) {
	row, err := s.webhooksOf(ctx, caller, scanID)
	slices.Reverse(row.Value)
	page := table.Slice(row.Value, window)
	shown, unsealing := lists.TryMap(page.Items, func(w Webhook) (ShownWebhook, error) { return s.showWebhook(ctx, caller.AccountID, w) })
	return table.List[ShownWebhook]{Items: shown, Total: page.Total}, problem.First(err, unsealing)
}

// Webhook reads one of a scan's.
func (s Service) Webhook(ctx context.Context, caller account.Caller, scanID, id string) (ShownWebhook, error) {
	row, err := s.webhooksOf(ctx, caller, scanID)
	if err != nil {
		return ShownWebhook{}, err
	}
	found := row.Value.Find(id)
	if found == nil {
		return ShownWebhook{}, problem.Missing("webhook", id)
	}
	return s.showWebhook(ctx, caller.AccountID, *found)
}

// DeleteWebhook ends a webhook's deliveries, and keeps their log. Rescans that have inherited it keep their copies.
func (s Service) DeleteWebhook(ctx context.Context, caller account.Caller, scanID, id string) error {
	return caller.Write(ctx, s.Table, account.WebhookDeleted, func() error {
		row, err := s.webhooksOf(ctx, caller, scanID)
		if err != nil {
			return err
		}
		found := row.Value.Find(id)
		if found == nil {
			return problem.Missing("webhook", id)
		}
		ops := caller.Did(s.Now(), account.WebhookDeleted, id, found.destination())
		row.Value = slices.DeleteFunc(row.Value, func(w Webhook) bool { return w.ID == id })
		return s.Table.Write(ctx, append(ops, row.Save())...)
	})
}

// inheritWebhooks copies those of a rescan's source, unless they are disabled or wait for an owner. A deleted source has none.
func (s Service) inheritWebhooks(ctx context.Context, caller account.Caller, sourceID string) (copies []ShownWebhook, _ error) {
	row, err := s.webhooksOf(ctx, caller, sourceID)
	check := account.CheckMakers(s.Ports, caller.AccountID)
	for _, w := range row.Value {
		waiting, err := check.Waiting(ctx, w.makers())
		if err != nil {
			return nil, err
		}
		if w.DisabledAt == nil && waiting == "" {
			w.Makers = w.makers()
			w.ID, w.CreatedAt = ids.New(webhookPrefix), s.Now()
			copies = append(copies, ShownWebhook{Webhook: w})
		}
	}
	return copies, problem.UnlessMissing(err)
}
