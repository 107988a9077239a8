package api

import (
	"context"

	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func webhookRoutes(s service.Service) []route {
	const webhooks, deliveries = "/scans/{scan_id}/webhooks", "/webhooks/deliveries"
	at := section{Scans, ""}

	return []route{
		byIDAndBody(at.creation(webhooks, "createWebhook", "Have a scan's events posted to an address, the earlier ones too"),
			s.Scans.AddWebhook, wire.WebhookOf),
		listByID(at.op("GET", webhooks, "listWebhooks", "List a scan's webhooks, newest first"), s.Scans.Webhooks, wire.WebhookOf),
		one(at.op("GET", webhooks+"/{webhook_id}", "getWebhook", "Read a webhook"),
			func(ctx context.Context, c plain) (wire.Webhook, error) {
				found, err := s.Scans.Webhook(ctx, c.caller, c.path("scan_id"), c.path("webhook_id"))
				return wire.WebhookOf(found), err
			}),
		one(at.op("DELETE", webhooks+"/{webhook_id}", "deleteWebhook", "Delete a webhook, and keep the log of its deliveries"),
			func(ctx context.Context, c plain) (wire.Deleted, error) {
				id := c.path("webhook_id")
				return wire.Deleted{ID: id, Deleted: true}, s.Scans.DeleteWebhook(ctx, c.caller, c.path("scan_id"), id)
			}),
		listByFilter(at.op("GET", deliveries, "listWebhookDeliveries", "List the deliveries of the last 30 days, newest first"),
			s.Webhooks.Deliveries, wire.WebhookDeliveryOf),
		byID(at.op("GET", deliveries+"/{delivery_id}", "getWebhookDelivery", "Read a delivery and its attempts"),
			s.Webhooks.Delivery, wire.WebhookDeliveryOf),
		byID(at.op("POST", deliveries+"/{delivery_id}/resend", "resendWebhookDelivery", "Post a delivery again, with the same event id"),
			s.Webhooks.Resend, wire.WebhookDeliveryOf),
	}
}
