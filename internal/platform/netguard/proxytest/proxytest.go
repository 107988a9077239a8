// Package proxytest is an intercepting HTTP proxy for tests. It never connects to the address that
// it is asked for: a handler plays every target.
package proxytest

import (
	"crypto/tls"
	"encoding/base64"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Proxy takes CONNECT requests only. In a tunnel to port 443 it speaks TLS, as example.com and its subdomains.
type Proxy struct {
	// Address is its HOST:PORT on loopback, and CA the authority of its certificate, in DER.
	Address string
	CA      []byte

	front   *httptest.Server
	mu      sync.Mutex
	tunnels []string
}

// Start runs a proxy until the test ends. Unless login is "", it demands that USER:PASSWORD.
func Start(t testing.TB, login string, targets http.Handler) *Proxy {
	plain, secure := httptest.NewServer(targets), httptest.NewUnstartedServer(targets)
	secure.Config.ErrorLog, secure.TLS = log.New(io.Discard, "", 0), &tls.Config{MinVersion: tls.VersionTLS10}
	secure.StartTLS()
	p := &Proxy{CA: secure.Certificate().Raw}
	p.front = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		p.tunnels = append(p.tunnels, r.RequestURI)
		p.mu.Unlock()
		switch {
		case r.Method != http.MethodConnect:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case login != "" && r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(login)):
			w.WriteHeader(http.StatusProxyAuthRequired)
		case strings.HasSuffix(r.RequestURI, ":443"):
			join(w, secure)
		default:
			join(w, plain)
		}
	}))
	p.Address = p.front.Listener.Addr().String()
	for _, server := range []*httptest.Server{plain, secure, p.front} {
		t.Cleanup(server.Close)
	}
	return p
}

func join(w http.ResponseWriter, server *httptest.Server) {
	inner, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer func() { _ = inner.Close() }()
	outer, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(outer, "HTTP/1.1 200 Connection established\r\n\r\n")
	go func() {
		_, _ = io.Copy(outer, inner)
		_ = outer.Close()
	}()
	_, _ = io.Copy(inner, outer)
}

// Tunnels lists the distinct addresses that it was asked for, sorted.
func (p *Proxy) Tunnels() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(p.tunnels)))
}
