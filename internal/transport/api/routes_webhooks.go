package api

import (
	"context"

	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func webhookRoutes(s service.Service) []route {
	const webhooks, deliveries = "/scans/{scan_id}/webhooks", "/webhooks/deliveries"
	op := func(method, path, id, summary string) Operation {
		return Operation{Method: method, Path: Prefix + path, Group: Scans, ID: id, Summary: summary}
	}
	create := op("POST", webhooks, "createWebhook", "Have a scan's events posted to an address, the earlier ones too")
	create.creates = true

	return []route{
		one(create, func(ctx context.Context, c call[none, scan.WebhookRequest]) (wire.Webhook, error) {
			made, err := s.Scans.AddWebhook(ctx, c.caller, c.path("scan_id"), c.body)
			return wire.WebhookOf(made), err
		}),
		many(op("GET", webhooks, "listWebhooks", "List a scan's webhooks, newest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[wire.Webhook], error) {
				list, err := s.Scans.Webhooks(ctx, c.caller, c.path("scan_id"), window)
				return table.Convert(list, wire.WebhookOf), err
			}),
		one(op("GET", webhooks+"/{webhook_id}", "getWebhook", "Read a webhook"), func(ctx context.Context, c plain) (wire.Webhook, error) {
			found, err := s.Scans.Webhook(ctx, c.caller, c.path("scan_id"), c.path("webhook_id"))
			return wire.WebhookOf(found), err
		}),
		one(op("DELETE", webhooks+"/{webhook_id}", "deleteWebhook", "Delete a webhook, and keep the log of its deliveries"),
			func(ctx context.Context, c plain) (wire.Deleted, error) {
				id := c.path("webhook_id")
				return wire.Deleted{ID: id, Deleted: true}, s.Scans.DeleteWebhook(ctx, c.caller, c.path("scan_id"), id)
			}),
		many(op("GET", deliveries, "listWebhookDeliveries", "List the deliveries of the last 30 days, newest first"),
			func(ctx context.Context, c call[webhook.Filter, none], window table.Window) (table.List[wire.WebhookDelivery], error) {
				list, err := s.Webhooks.Deliveries(ctx, c.caller, c.query, window)
				return table.Convert(list, wire.WebhookDeliveryOf), err
			}),
		one(op("GET", deliveries+"/{delivery_id}", "getWebhookDelivery", "Read a delivery and its attempts"),
			func(ctx context.Context, c plain) (wire.WebhookDelivery, error) {
				found, err := s.Webhooks.Delivery(ctx, c.caller, c.path("delivery_id"))
				return wire.WebhookDeliveryOf(found), err
			}),
		one(op("POST", deliveries+"/{delivery_id}/resend", "resendWebhookDelivery", "Post a delivery again, with the same event id"),
			func(ctx context.Context, c plain) (wire.WebhookDelivery, error) {
				resent, err := s.Webhooks.Resend(ctx, c.caller, c.path("delivery_id"))
				return wire.WebhookDeliveryOf(resent), err
			}),
	}
}
