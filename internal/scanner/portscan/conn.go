package portscan

import (
	"context"
	"crypto/tls"
	"net"
	"slices"
	"time"

	"assay/internal/scanner/gate"
)

const (
	maxAnswer = 8 << 10
	// A server that speaks first does so within greetingWait; any other gets answerWait for its answer.
	greetingWait = 1500 * time.Millisecond
	answerWait   = 3 * time.Second
	// pause is the silence that ends an answer.
	pause = 100 * time.Millisecond
)

// Conn is one connection to a service.
type Conn struct{ net.Conn }

// Open connects, inside TLS if config is set. A failed handshake gives a *HandshakeError.
func Open(ctx context.Context, network gate.Connector, port uint16, config *tls.Config) (Conn, error) {
	conn, err := network.Connect(ctx, port)
	if err != nil || config == nil {
		return Conn{conn}, err
	}
	secured := tls.Client(conn, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		_ = conn.Close() // The handshake's error is the one that matters.
		if ctx.Err() != nil {
			return Conn{}, context.Cause(ctx)
		}
		return Conn{}, &HandshakeError{err}
	}
	return Conn{secured}, nil
}

// HandshakeError says that a port is open, but did not agree to the TLS that was offered.
type HandshakeError struct{ cause error }

func (e *HandshakeError) Error() string { return "the TLS handshake failed" }

func (e *HandshakeError) Unwrap() error { return e.cause }

// AnyTLS accepts every version, cipher and certificate, since it is used to look at them.
func AnyTLS(host string) *tls.Config {
	config := &tls.Config{ServerName: host, InsecureSkipVerify: true, MinVersion: tls.VersionTLS10}
	for _, suite := range slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites()) {
		config.CipherSuites = append(config.CipherSuites, suite.ID)
	}
	return config
}

// Disconnect closes the connection.
func (l Conn) Disconnect() { _ = l.Close() }

// TLS gives the state of a connection that was opened inside TLS.
func (l Conn) TLS() tls.ConnectionState {
	if secured, ok := l.Conn.(*tls.Conn); ok {
		return secured.ConnectionState()
	}
	return tls.ConnectionState{}
}

// Greeting gives what the server says unasked, or "".
func (l Conn) Greeting() string { return l.listen(greetingWait) }

// Ask sends words and gives the answer, or "" if there is none.
func (l Conn) Ask(words string) string {
	if _, err := l.Write([]byte(words)); err != nil {
		return ""
	}
	return l.listen(answerWait)
}

func (l Conn) listen(wait time.Duration) string {
	answer, length := make([]byte, maxAnswer), 0
	for end := time.Now().Add(wait + time.Second); length < maxAnswer && time.Now().Before(end); wait = pause {
		_ = l.SetReadDeadline(time.Now().Add(wait)) // The read fails if this does.
		n, err := l.Read(answer[length:])
		if length += n; err != nil {
			break
		}
	}
	return string(answer[:length])
}
