package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
)

// awaitWebhooks keeps the command's own service up until the events of the scan that it ran,
// whose id sorts after began, have each had an attempt, and says which did not arrive.
// That changes no exit code, which is the verdict on the target.
func (c connection) awaitWebhooks(ctx context.Context, env Env, s service.Service, operator account.Caller, began string) {
	// An interrupt cancels the scan, and that is an event too.
	ctx, out := context.WithoutCancel(ctx), env.printer(env.Stderr)
	left, attempted, err := firstAttempts(ctx, s, operator, began)
	if err != nil {
		out.line("Webhooks may not have been delivered: %s", err)
		return
	}
	for _, d := range left {
		out.line("Not delivered: %s to %s: %s", d.Event.Kind, d.Host, cmp.Or(d.Reason, "no attempt was finished"))
	}
	if !attempted {
		out.line("Stopped waiting for webhooks, and some events may not have been posted.")
	}
	if !slices.ContainsFunc(left, func(d webhook.Delivery) bool { return d.Status == webhook.Pending }) {
		return
	}
	if c.data == "" {
		out.line("There will be no retry; with --data, assay serve could make them later.")
	} else {
		out.line("Retries follow while assay serve runs on %s.", c.data)
	}
}

func firstAttempts(ctx context.Context, s service.Service, operator account.Caller, began string) (left []webhook.Delivery,
	attempted bool, _ error) {
	latest, err := s.Scans.List(ctx, operator, scan.Filter{}, table.Window{Page: 1, Limit: 1})
	if err != nil || len(latest.Items) == 0 || latest.Items[0].ID < began {
		return nil, true, err
	}
	id := latest.Items[0].ID
	if row, err := s.Scans.WebhookRow(ctx, operator.AccountID, id); err != nil || len(row.Value) == 0 {
		return nil, true, err
	}
	// Attempts run side by side, and each ends well within the deadline.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		left, attempted, err = s.Webhooks.Undelivered(ctx, operator.AccountID, id)
		if err != nil || attempted || time.Now().After(deadline) {
			return left, attempted, err
		}
	}
}
