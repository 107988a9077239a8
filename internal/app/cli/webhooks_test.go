package cli_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/transport/api/wire"
)

func TestAnEventArrivesWithTheSameIDAfterAKill(t *testing.T) {
	t.Parallel()
	data, killed := t.TempDir(), make(chan struct{})
	receiver := harness.NewReceiver(t, func(http.ResponseWriter, *http.Request) {
		select {
		case <-killed:
		case <-t.Context().Done():
		}
	})
	user, kill := startServer(t, data, "", "--allow-egress", "127.0.0.1")
	request := harness.NewLeakySite(t, harness.Leaks{}).Scan("")
	request.Webhooks = []scan.WebhookRequest{{URL: receiver.URL, Events: []string{"scan.completed"}}}
	hook := harness.Data[wire.CreatedScan](user.Do("POST /scans", request)).Webhooks[0]
	unanswered := receiver.Await(1)[0]
	kill()
	close(killed)

	restarted, _ := startServer(t, data, user.Key, "--allow-egress", "127.0.0.1")
	if again := receiver.Await(2)[1]; again.ID != unanswered.ID || restarted.AwaitDelivery(hook.ID, webhook.Delivered).EventID != again.ID {
		t.Errorf("%s came again as %s", unanswered.ID, again.ID)
	}
}

func TestAScanInProcessPostsItsOwnEventsAndLeavesOthersAlone(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var mended atomic.Bool
	sound, failing := harness.NewReceiver(t, nil), harness.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	sh, data, site := newShell(t), t.TempDir(), harness.NewLeakySite(t, harness.Leaks{})
	sh.env["HOOK"] = sound.URL
	config := writeFile(t, "assay.yaml", fmt.Sprintf("webhooks:\n- url: ${HOOK}\n- url: %s\n  events: scan.completed\n", failing.URL))
	args := []string{"scan", site.URL, "--mode", "quick", "--rate", "5000", "--data", data}
	if refused := sh.run(append(args, "--config", config)...); refused.code == 0 ||
		!strings.Contains(refused.stderr, "--allow-egress 127.0.0.1:") {
		t.Errorf("without the allowance it said %s", refused.stderr)
	}
	sh.run(append(args, "--config", config, "--allow-egress", "127.0.0.1")...).exits(0,
		"Not delivered: scan.completed to 127.0.0.1:", "503", "assay serve", "no secret")
	if len(sound.Posted()) != 2 {
		t.Errorf("%d events had arrived at its exit", len(sound.Posted()))
	}

	pending := decode[[]wire.WebhookDelivery](t,
		sh.run("webhooks", "deliveries", "--status", "pending", "--data", data, "--format", "json").exits(0).stdout)[0]
	sh.run("webhooks", "resend", pending.ID, "--data", data).exits(0, pending.EventID)
	mended.Store(true)
	sh.run(args...).exits(0)
	if after := decode[wire.WebhookDelivery](t, sh.run("webhooks", "delivery", pending.ID, "--data", data,
		"--format", "json").stdout); after.Status != webhook.Pending || len(after.Attempts) != len(pending.Attempts) {
		t.Errorf("a later scan touched the delivery: %+v", after)
	}

	sh.run("webhooks", "add", pending.ScanID, sound.URL+"/more", "--event", "scan.failed,finding.high",
		"--allow-egress", "127.0.0.1", "--data", data).exits(0, "whsec_")
	sh.run("webhooks", "list", pending.ScanID, "--data", data).exits(0, sound.URL+"/more", "scan.failed,finding.high")
	sh.run("webhooks", "delete", pending.ScanID, pending.WebhookID, "--data", data).exits(0, "Deleted")
	sh.run("webhooks", "deliveries", "--scan", pending.ScanID, "--data", data).exits(0, pending.ID, "delivered")
}
