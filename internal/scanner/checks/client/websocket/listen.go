package websocket

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const (
	firstWait, nextWait = 2 * time.Second, 200 * time.Millisecond
	maxMessages         = 5
)

// handshake carries one opening request through the gate, and keeps the exchange.
type handshake struct {
	// ctx bounds the stream, which outlives the opening request.
	ctx      context.Context
	gate     *gate.Gate
	exchange check.Exchange
	err      error
}

func (h *handshake) RoundTrip(r *http.Request) (*http.Response, error) {
	h.exchange.Request.Header = r.Header.Clone()
	reply, stream, err := h.gate.Upgrade(h.ctx, h.exchange.Request)
	if h.exchange.Reply, h.err = reply, err; err != nil {
		return nil, err
	}
	if stream == nil {
		// With no header, the client follows no redirect.
		return &http.Response{StatusCode: http.StatusForbidden, Body: io.NopCloser(http.NoBody)}, nil
	}
	return &http.Response{StatusCode: reply.Status, Header: reply.Header, Body: stream}, nil
}

// listen opens a socket and says nothing on it. The reply's body is the first
// messages, one to a line, and is empty if the socket was refused.
func listen(ctx context.Context, env check.Env, address, origin string, anonymous bool) (check.Exchange, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	h := &handshake{ctx: ctx, gate: env.User.Gate}
	h.exchange.Request = endpoint.Request{Method: http.MethodGet, URL: address, Anonymous: anonymous, Probe: true}
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{ //nolint:bodyclose // Dial owns the body.
		HTTPClient: &http.Client{Transport: h}, HTTPHeader: http.Header{"Origin": {origin}}, //nolint:forbidigo // Its transport is the gate.
	})
	switch {
	case h.err != nil:
		return h.exchange, h.err
	case h.exchange.Reply == nil:
		return h.exchange, err
	}
	h.exchange.Reply.Body = nil
	if conn != nil {
		h.exchange.Reply.Body = firstMessages(ctx, conn)
		_ = conn.CloseNow() // Nothing more is wanted of it.
	}
	return h.exchange, nil
}

func firstMessages(ctx context.Context, conn *websocket.Conn) []byte {
	var messages [][]byte
	for wait := firstWait; len(messages) < maxMessages; wait = nextWait {
		waiting, cancel := context.WithTimeout(ctx, wait)
		_, message, err := conn.Read(waiting)
		cancel()
		if err != nil {
			break
		}
		messages = append(messages, message)
	}
	return bytes.Join(messages, []byte("\n"))
}
