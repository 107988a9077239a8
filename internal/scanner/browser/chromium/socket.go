package chromium

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/endpoint"
)

const (
	maxMessages = 10
	// replyWait is how long a page is taken to be waiting for the answer to what it said on a socket.
	replyWait = 300 * time.Millisecond
)

// relaySocket joins a page's WebSocket to the target's, until either ends.
func (t *traffic) relaySocket(w http.ResponseWriter, r *http.Request, req endpoint.Request) {
	socket := browser.Socket{URL: "ws" + strings.TrimPrefix(req.URL, "http")}
	for protocol := range strings.FieldsFuncSeq(r.Header.Get("Sec-Websocket-Protocol"), func(c rune) bool { return c == ',' || c == ' ' }) {
		socket.Protocols = append(socket.Protocols, protocol)
	}
	defer func() { t.record.addSocket(socket) }()

	// Compressed messages could be neither read nor left out.
	req.Header.Del("Sec-Websocket-Extensions")
	req.Header.Set("Connection", "Upgrade")
	req.Header.Set("Upgrade", "websocket")
	if t.gate.Decline(req) != nil || t.spend() != nil {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	reply, upstream, err := t.gate.Upgrade(r.Context(), req)
	if t.noteFailure(err); upstream == nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer func() { _ = upstream.Close() }()
	downstream, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	closeBoth := func() { _, _ = downstream.Close(), upstream.Close() }
	defer context.AfterFunc(r.Context(), closeBoth)()

	// A failed write shows in the reads that follow.
	expect := func() { t.expectMessage(socket.URL) }
	expect()
	_, _ = io.WriteString(downstream, "HTTP/1.1 101 Switching Protocols\r\n")
	_ = reply.Header.Write(downstream)
	_, _ = io.WriteString(downstream, "\r\n")

	var directions sync.WaitGroup
	directions.Go(func() {
		defer closeBoth()
		copyMessages(upstream, buffered, func() bool { return !t.cause().dropMessages }, func(text string) {
			if len(socket.Sent) < maxMessages {
				socket.Sent = append(socket.Sent, text)
				expect()
			}
		})
	})
	directions.Go(func() {
		defer closeBoth()
		copyMessages(downstream, upstream, func() bool { return true }, func(text string) {
			if len(socket.Received) < maxMessages {
				socket.Received = append(socket.Received, text)
				t.activity.touch()
			}
		})
	})
	directions.Wait()
}

// expectMessage keeps the page from counting as idle for a moment.
func (t *traffic) expectMessage(address string) {
	id := t.newID()
	t.activity.begin(id, http.MethodGet, address, network.ResourceTypeWebSocket)
	time.AfterFunc(replyWait, func() { t.activity.end(id) })
}
