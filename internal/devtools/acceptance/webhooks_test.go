package acceptance_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/slow"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func expectSigned(t *testing.T, posted harness.Posted, secret string, library *standardwebhooks.Webhook) {
	t.Helper()
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(regexp.MustCompile(`,"signature":"[^"]*"`).ReplaceAll(posted.Body, nil))
	if !bytes.HasSuffix(posted.Body, fmt.Appendf(nil, `,"signature":"sha256=%x"}`, mac.Sum(nil))) {
		t.Errorf("the body does not end in its signature: %s", posted.Body)
	}
	porttest.OK(t, library.Verify(posted.Body, posted.Header))
}

func TestWebhooksGetSignedEventsEarlyOrLateAndAgain(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, early, late := harness.Start(t).NewUser(), harness.NewReceiver(t, nil), harness.NewReceiver(t, nil)
	request := harness.NewLeakySite(t, harness.Leaks{}).Scan("")
	request.Webhooks = []scan.WebhookRequest{{URL: early.URL + "/hooks?team=web"}}
	created := harness.Data[wire.CreatedScan](user.Do("POST /scans", request).Is(201))
	id, first := user.Await(created.ID, scan.Completed).ID, created.Webhooks[0]
	made := user.Report(report.Request{ScanID: id, Format: report.JSON})

	const secret = "a secret of my own"
	second := harness.Data[wire.Webhook](user.Do("POST /scans/"+id+"/webhooks",
		scan.WebhookRequest{URL: late.URL, Events: []string{" Scan.Completed", "scan.completed"}, Secret: secret}).Is(201))
	completed := late.Await(1)[0]
	expectSigned(t, completed, secret, porttest.Must(standardwebhooks.NewWebhookRaw([]byte(secret))))
	var events []string
	for _, posted := range early.Await(3) {
		events = append(events, posted.Event)
		expectSigned(t, posted, first.Secret, porttest.Must(standardwebhooks.NewWebhook(first.Secret)))
		if posted.URI != "/hooks?team=web" || (posted.ID == completed.ID) != (posted.Event == "scan.completed") ||
			bytes.Contains(posted.Body, []byte(`"report_id":"`+made.ID)) != (posted.Event == "report.completed") {
			t.Errorf("%s got %s: %s", posted.URI, posted.ID, posted.Body)
		}
	}
	if slices.Sort(events); !slices.Equal(events, []string{"report.completed", "scan.completed", "scan.started"}) {
		t.Errorf("the events were %v", events)
	}
	if shown := harness.Data[wire.Webhook](user.Get("/scans/" + id + "/webhooks/" + first.ID)); shown.URL != request.Webhooks[0].URL ||
		shown.Secret+second.Secret != "" {
		t.Errorf("the webhooks are shown as %+v and %+v", shown, second)
	}

	delivery := user.AwaitDelivery(second.ID, webhook.Delivered)
	user.Do("POST /webhooks/deliveries/"+delivery.ID+"/resend", nil).Is(200)
	if again := late.Await(2)[1]; again.ID != delivery.EventID || !bytes.Equal(again.Body, completed.Body) {
		t.Errorf("%s was resent as %s: %s", delivery.EventID, again.ID, again.Body)
	}

	user.Do("DELETE /scans/"+id+"/webhooks/"+first.ID, nil).Is(200)
	rescan := harness.Data[wire.Scan](user.Do("POST /scans/"+id+"/rescan", nil).Is(201))
	if inherited := harness.Data[[]wire.Webhook](user.Get("/scans/" + rescan.ID + "/webhooks")); len(inherited) != 1 ||
		inherited[0].URL != late.URL {
		t.Errorf("the rescan has %+v", inherited)
	}
	ofRescan := late.Await(3)[2]
	if expectSigned(t, ofRescan, secret,
		porttest.Must(standardwebhooks.NewWebhookRaw([]byte(secret)))); !bytes.Contains(ofRescan.Body, []byte(rescan.ID)) {
		t.Errorf("the rescan's event is %s", ofRescan.Body)
	}
	user.Do("DELETE /scans/"+id, nil).Is(200)
	user.Get("/webhooks/deliveries/"+delivery.ID).Refused(404, problem.NotFound)
}

func TestABadReceiverDelaysNoScanAndNoOtherDelivery(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, sound, beyond := harness.Start(t).NewUser(), harness.NewReceiver(t, nil), harness.NewReceiver(t, nil)
	slow := harness.NewReceiver(t, func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })
	down := harness.NewReceiver(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	moved := harness.NewReceiver(t, http.RedirectHandler(beyond.URL, http.StatusTemporaryRedirect).ServeHTTP)
	request := harness.NewLeakySite(t, harness.Leaks{}).Scan("")
	request.Webhooks = []scan.WebhookRequest{{URL: slow.URL}, {URL: down.URL}, {URL: moved.URL}, {URL: sound.URL}}
	created := harness.Data[wire.CreatedScan](user.Do("POST /scans", request).Is(201))

	user.Await(created.ID, scan.Completed)
	slow.Await(2)
	sound.Await(2)
	if held := user.Deliveries("status=pending&webhook_id=" + created.Webhooks[0].ID); len(held) != 2 {
		t.Errorf("the slow receiver's deliveries are %+v", held)
	}
	for i, words := range map[int]string{1: "without a valid HTTP answer", 2: "307 Temporary Redirect, and redirects are not followed"} {
		if d := user.AwaitDelivery(created.Webhooks[i].ID, webhook.Pending); !strings.Contains(d.Attempts[0].Error, words) ||
			d.NextAttemptAt == nil {
			t.Errorf("want %q, got %+v", words, d)
		}
	}
	if len(beyond.Posted()) > 0 {
		t.Error("a redirect was followed")
	}
	user.Do("DELETE /scans/"+created.ID, nil).Is(200) // Retries would reach ports that later tests may have.
}
