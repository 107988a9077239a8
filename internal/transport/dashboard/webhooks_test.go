package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/notify/webhook"
)

func TestAWebhookIsAddedResentToAndDeleted(t *testing.T) {
	local, receiver := harness.StartLocal(t, harness.AllowEgress), harness.NewReceiver(t, nil)
	d := desk{t: t, local: local, base: strings.TrimSuffix(local.URL, "/v1")}.of(local.NewUser())
	d.see("/settings/webhooks", "no deliveries")
	tab := "/scans/" + d.scan() + "/webhooks"
	d.see(tab, "no webhooks")
	form := url.Values{"url": {deskMarkup}, "events": {"scan.completed"}, "nonce": {"one"}}
	d.expect(d.Post(tab, form), http.StatusBadRequest, "http or https address", `value="scan.completed" checked`)
	form.Set("url", receiver.URL+"/in?token=hidden-token")
	page := d.expect(d.Post(tab, form), http.StatusOK, "whsec_", "/in?token=***")
	d.act(tab, form, "is added")
	if strings.Contains(page, "hidden-token") || strings.Contains(d.see(tab), "whsec_") {
		t.Error("a secret is shown again")
	}

	hook := d.find(page, `/webhooks/(wh_\w+)/delete`)
	resend := "/settings/webhooks/" + d.user.AwaitDelivery(hook, webhook.Delivered).ID + "/resend"
	d.see("/settings/webhooks?status=delivered", "scan.completed to 127.0.0.1", "answered 200", resend)
	d.of(local.NewUser()).expectMissing(form, "GET "+tab, "POST "+tab, "POST "+tab+"/"+hook+"/delete")
	d.act(resend, nil, "posted again")
	receiver.Await(2)
	d.user.AwaitDelivery(hook, webhook.Delivered)
	d.act(tab+"/"+hook+"/delete", nil, "no webhooks")
	d.expect(d.Post(resend, nil), http.StatusBadRequest, "the webhook was deleted")
}
