package proxy

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"assay/internal/scanmodel/scope"
)

// tlsHandshake is the first byte of a TLS connection. A ws: socket asks for a
// tunnel too, and speaks plain HTTP in it.
const tlsHandshake = 0x16

// tunnels is a listener whose connections are the insides of CONNECT requests.
type tunnels struct {
	address net.Addr
	opened  chan net.Conn
	closed  chan struct{}
	once    sync.Once
}

// tunnel is a connection whose requests are all for one origin.
type tunnel struct {
	net.Conn
	origin string
}

type originKey struct{}

func withTunnel(ctx context.Context, conn net.Conn) context.Context {
	if t, ok := conn.(*tunnel); ok {
		return context.WithValue(ctx, originKey{}, t.origin)
	}
	return ctx
}

func newTunnels(address net.Addr) *tunnels {
	return &tunnels{address: address, opened: make(chan net.Conn), closed: make(chan struct{})}
}

func (t *tunnels) Addr() net.Addr { return t.address }

func (t *tunnels) Accept() (net.Conn, error) {
	select {
	case conn := <-t.opened:
		return conn, nil
	case <-t.closed:
		return nil, net.ErrClosed
	}
}

func (t *tunnels) Close() error {
	t.once.Do(func() { close(t.closed) })
	return nil
}

func (t *tunnels) open(w http.ResponseWriter, r *http.Request) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	drop := func() { _ = conn.Close() }
	// A browser opens tunnels that it never uses.
	defer context.AfterFunc(r.Context(), drop)()
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n") // A failure shows in the read.
	first, err := buffered.Peek(1)
	if err != nil {
		drop()
		return
	}
	inside, scheme := net.Conn(peeked{conn, buffered.Reader}), "http"
	if first[0] == tlsHandshake {
		inside, scheme = tls.Server(inside, &tls.Config{
			MinVersion:     tls.VersionTLS12,
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return throwawayCertificate() },
		}), "https"
	}
	select {
	case t.opened <- &tunnel{inside, scope.Origin(&url.URL{Scheme: scheme, Host: r.Host})}:
	case <-t.closed:
		drop()
	}
}

// peeked gives back the bytes that were read ahead.
type peeked struct {
	net.Conn
	reader *bufio.Reader
}

func (p peeked) Read(b []byte) (int, error) { return p.reader.Read(b) }

// throwawayCertificate stands for every host. The browser is told to accept
// any certificate; it is the gate that verifies the target's.
var throwawayCertificate = sync.OnceValues(func() (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		DNSNames: []string{"assay.invalid"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		return nil, err
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, nil
})
