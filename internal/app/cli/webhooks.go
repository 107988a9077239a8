package cli

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/scan"
	"assay/internal/transport/api/wire"
)

const deliveriesPath = "/webhooks/deliveries"

func webhooksCommand(env Env) *cobra.Command {
	return group("webhooks", "Have a scan's events posted to an address, and see what arrived",
		addWebhookCommand(env),
		listing[wire.Webhook]{
			use: "list SCAN", short: "List a scan's webhooks, newest first", header: "ID STATE URL EVENTS",
			path: "/scans/%s/webhooks",
			row: func(w wire.Webhook) []string {
				return []string{w.ID, either(w.DisabledAt == nil, "active", "disabled"), w.URL, strings.Join(w.Events, ",")}
			},
		}.command(env),
		deleteCommand(env, "delete SCAN WEBHOOK", "Delete a webhook, and keep the log of its deliveries", "/scans/%s/webhooks/%s"),
		listing[wire.WebhookDelivery]{
			use: "deliveries", short: "List the deliveries of the last 30 days, newest first", path: deliveriesPath,
			header: "ID CREATED EVENT HOST STATUS ATTEMPTS",
			filters: map[string]string{"scan_id": "only those of this `SCAN`", "webhook_id": "only those to this `WEBHOOK`",
				"status": "pending, delivered, failed or skipped"},
			row: func(d wire.WebhookDelivery) []string {
				return []string{d.ID, moment(d.CreatedAt), string(d.Event), d.Host, string(d.Status), strconv.Itoa(len(d.Attempts))}
			},
		}.command(env),
		apiCommand(env, "delivery DELIVERY", "Show a delivery and its attempts", get[wire.WebhookDelivery](deliveriesPath+"/%s"), printDelivery),
		apiCommand(env, "resend DELIVERY", "Post a delivery again, with the same event id",
			send[wire.WebhookDelivery](http.MethodPost, deliveriesPath+"/%s/resend", nil), printDelivery))
}

func addWebhookCommand(env Env) *cobra.Command {
	var request scan.WebhookRequest
	conn := &connection{}
	cmd := apiCommandOver(env, conn, "add SCAN URL", "Register a webhook, which gets the scan's earlier events too",
		func(c call) (wire.Webhook, error) {
			request.URL = c.args[1]
			return ask[wire.Webhook](c, http.MethodPost, "/scans/%s/webhooks", request)
		}, func(out printer, w wire.Webhook) {
			out.table([][]string{{"Webhook", w.ID}, {"URL", w.URL}, {"Events", strings.Join(w.Events, ", ")}})
			if w.Secret != "" {
				out.line("Its secret, shown only once: %s", w.Secret)
			}
			printWarnings(out, w.Warnings)
		})
	cmd.Flags().StringSliceVar(&request.Events, "event", nil,
		"post this `EVENT`; repeatable (default all): "+strings.Join(scan.WebhookEvents, ", "))
	cmd.Flags().StringVar(&request.Secret, "webhook-secret", "", "sign with this `SECRET` (default a new one, shown once)")
	fromEnvironment(cmd, "webhook-secret")
	conn.egressFlag(cmd, webhookEgress)
	return cmd
}

const webhookEgress = "when ASSAY_URL is not set: let webhooks reach"

// printWebhookNotes holds back a generated secret, since a scan's output tends to end up in a pipeline's log.
func printWebhookNotes(out printer, webhooks []wire.Webhook) {
	for _, w := range webhooks {
		if printWarnings(out, w.Warnings); w.Secret != "" {
			out.line("The webhook %s was given no secret, so its receiver cannot verify what it gets", w.ID)
		}
	}
}

func printDelivery(out printer, d wire.WebhookDelivery) {
	rows := [][]string{
		{"Delivery", d.ID},
		{"Event", string(d.Event) + ", " + d.EventID},
		{"Scan", d.ScanID},
		{"Webhook", d.WebhookID + " at " + d.Host},
		{"Status", strings.TrimSuffix(string(d.Status)+": "+d.Reason, ": ")},
	}
	for _, attempt := range d.Attempts {
		rows = append(rows,
			[]string{"Attempt", moment(attempt.At) + ": " + cmp.Or(attempt.Error, "the receiver answered "+strconv.Itoa(attempt.StatusCode))})
	}
	out.facts(append(rows, []string{"Next attempt", momentOr(d.NextAttemptAt, "")}))
}
