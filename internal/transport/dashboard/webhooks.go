package dashboard

import (
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

const deliveriesPath = "/settings/webhooks"

func webhookRoutes() []route {
	return []route{
		{pattern: "GET /settings/webhooks", serve: listDeliveries},
		{pattern: "POST /settings/webhooks/{id}/resend", serve: orAgain(resendDelivery, listDeliveries)},
		{pattern: "GET /scans/{id}/webhooks", serve: listWebhooks},
		{pattern: "POST /scans/{id}/webhooks", serve: orAgain(addWebhook, listWebhooks)},
		{pattern: "POST /scans/{id}/webhooks/{webhook}/delete", serve: orAgain(deleteWebhook, listWebhooks)},
	}
}

func listDeliveries(c *call) (reply, error) {
	filter := webhook.Filter{ScanID: c.query("scan_id"), WebhookID: c.query("webhook_id"), Status: webhook.Status(c.query("status"))}
	list, err := c.Webhooks.Deliveries(c.ctx, c.caller, filter, c.window())
	return show("deliveries", "Webhook deliveries", struct {
		table.List[webhook.Delivery]
		Filter webhook.Filter
	}{list, filter}), err
}

func resendDelivery(c *call) (reply, error) {
	resent, err := c.Webhooks.Resend(c.ctx, c.caller, c.path("id"))
	return done(deliveriesPath+"?scan_id="+resent.Event.ScanID, "resent"), err
}

type webhooksTab struct {
	Webhooks []scan.ShownWebhook
	// Added is set only in the answer to the form that made it.
	Added  *scan.ShownWebhook
	Events []Option
}

func listWebhooks(c *call) (reply, error) { return listWebhooksWith(c, nil) }

func listWebhooksWith(c *call, added *scan.ShownWebhook) (reply, error) {
	s, err := c.Scans.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	list, err := c.Scans.Webhooks(c.ctx, c.caller, s.ID, first(scan.MaxWebhooks))
	tab := webhooksTab{Webhooks: list.Items, Added: added}
	tab.Events = lists.Map(scan.WebhookEvents, func(event string) Option { return Option{event, event} })
	return show("webhooks", "Webhooks of "+titleOf(s), tabOf(s, tab)), err
}

func addWebhook(c *call) (reply, error) {
	request := scan.WebhookRequest{URL: c.posted("url"), Events: c.request.PostForm["events"], Secret: c.request.PostForm.Get("secret")}
	added, err := c.Scans.AddWebhook(c.ctx, nonceCaller(c), c.path("id"), request)
	if err != nil || added.Secret == "" && len(added.Warnings) == 0 {
		return done("/scans/"+added.ScanID+"/webhooks", "added"), err
	}
	return listWebhooksWith(c, &added)
}

func deleteWebhook(c *call) (reply, error) {
	return done("/scans/"+c.path("id")+"/webhooks", "deleted"), c.Scans.DeleteWebhook(c.ctx, c.caller, c.path("id"), c.path("webhook"))
}
