// Package proxy is the loopback HTTP proxy of one browser job. It connects to
// nothing itself: it opens every tunnel, and hands each request to a handler.
package proxy

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	// Username goes with a proxy's Password.
	Username = "assay"

	headerTimeout = 30 * time.Second
)

// Proxy serves only a client that knows its password, since the handler adds
// a user's credentials and any local process can reach a loopback port.
type Proxy struct {
	Password string

	handler  http.Handler
	listener net.Listener
	tunnels  *tunnels
	server   *http.Server

	mu     sync.Mutex
	closed bool
	active sync.WaitGroup
}

// Start listens on a free loopback port. The handler gets requests whose
// RequestURI is an absolute URL as the client wrote it, and whose context ends with ctx.
func Start(ctx context.Context, handler http.Handler) (*Proxy, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listening for the browser: %w", err)
	}
	p := &Proxy{Password: rand.Text(), handler: handler, listener: listener, tunnels: newTunnels(listener.Addr())}
	p.server = &http.Server{
		Handler:           http.HandlerFunc(p.serve),
		ReadHeaderTimeout: headerTimeout,
		ErrorLog:          log.New(io.Discard, "", 0),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ConnContext:       withTunnel,
	}
	for _, l := range []net.Listener{listener, p.tunnels} {
		go func() { _ = p.server.Serve(l) }() // It returns once the server is closed.
	}
	return p, nil
}

// URL is the proxy's address.
func (p *Proxy) URL() string { return "http://" + p.listener.Addr().String() }

// Close drops every connection and waits for the handlers. A handler that has
// taken over its connection must return when the context given to Start ends.
func (p *Proxy) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	_ = p.server.Close() // Nothing is left to do about a listener that fails to close.
	p.active.Wait()
}

func (p *Proxy) enter() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.active.Add(1)
	}
	return !p.closed
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	if !p.enter() {
		panic(http.ErrAbortHandler)
	}
	defer p.active.Done()

	origin, tunnelled := r.Context().Value(originKey{}).(string)
	switch {
	case tunnelled && strings.HasPrefix(r.RequestURI, "/"):
		r.RequestURI = origin + r.RequestURI
		p.handler.ServeHTTP(w, r)
	case tunnelled:
		w.WriteHeader(http.StatusBadRequest)
	case !p.authorised(r):
		w.Header().Set("Proxy-Authenticate", `Basic realm="assay"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		p.tunnels.open(w, r)
	case r.URL.IsAbs():
		r.Header.Del("Proxy-Authorization")
		p.handler.ServeHTTP(w, r)
	default:
		w.WriteHeader(http.StatusBadRequest)
	}
}

func (p *Proxy) authorised(r *http.Request) bool {
	want := "Basic " + base64.StdEncoding.EncodeToString([]byte(Username+":"+p.Password))
	return subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(want)) == 1
}
