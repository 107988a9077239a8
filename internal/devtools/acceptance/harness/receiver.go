package harness

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/transport/api/wire"
)

// Posted is a request that a Receiver got.
type Posted struct {
	// ID is the header webhook-id, and Event the body's event.
	ID, Event, URI string
	Header         http.Header
	Body           []byte
}

// Receiver is the far end of webhooks.
type Receiver struct {
	URL string

	t      testing.TB
	mu     sync.Mutex
	posted []Posted
}

// NewReceiver starts one that notes each request and then has answer, or if that is nil a 200, answer it.
func NewReceiver(t testing.TB, answer http.HandlerFunc) *Receiver {
	r := &Receiver{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // One that was cut short has no event, which a test notices.
		var named struct{ Event string }
		_ = json.Unmarshal(body, &named)
		r.mu.Lock()
		r.posted = append(r.posted, Posted{request.Header.Get("Webhook-Id"), named.Event, request.RequestURI, request.Header, body})
		if r.mu.Unlock(); answer != nil {
			answer(w, request)
		}
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// Posted gives the requests so far.
func (r *Receiver) Posted() []Posted {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posted)
}

// Await waits for at least count requests.
func (r *Receiver) Await(count int) []Posted {
	r.t.Helper()
	Eventually(r.t, "the webhook's events arrive", func() bool { return len(r.Posted()) >= count })
	return r.Posted()
}

// AddWebhook registers an address for the events, or for all.
func (u User) AddWebhook(scanID, url string, events ...string) wire.Webhook {
	u.T.Helper()
	return Data[wire.Webhook](u.Do("POST /scans/"+scanID+"/webhooks", scan.WebhookRequest{URL: url, Events: events}).Is(201))
}

// Deliveries lists those that match a query, such as "scan_id=ID".
func (u User) Deliveries(query string) []wire.WebhookDelivery {
	u.T.Helper()
	return Data[[]wire.WebhookDelivery](u.Get("/webhooks/deliveries?limit=100&" + query))
}

// AwaitDelivery waits until a webhook's newest delivery has the status, after at least one attempt.
func (u User) AwaitDelivery(webhookID string, status webhook.Status) wire.WebhookDelivery {
	u.T.Helper()
	var list []wire.WebhookDelivery
	Eventually(u.T, "a delivery is "+string(status), func() bool {
		list = u.Deliveries("webhook_id=" + webhookID)
		return len(list) > 0 && list[0].Status == status && len(list[0].Attempts) > 0
	})
	return list[0]
}
