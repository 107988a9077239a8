// Package bookshop is a small bookshop with known flaws, for tests and the
// demo. Beside each flaw stands a sound twin that does the same job safely, so
// a scanner that reports too much fails as surely as one that reports too
// little. The site listens on loopback only and never touches the file system.
package bookshop

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// Options configure a Site. The zero value gives the flawed site on a free port.
type Options struct {
	// Sound mends every flaw, so that a scan reports nothing at all.
	Sound bool
	// Listen is a loopback IP address and a port. The default is 127.0.0.1:0.
	Listen string
	// Wrap, if set, stands before the site, as a meter does.
	Wrap func(http.Handler) http.Handler
}

// Request is one entry of the site's log.
type Request struct {
	Method string
	// Path is decoded; Query is as it was sent.
	Path   string
	Query  string
	Header http.Header
}

// Site is a running bookshop. Its methods are safe for concurrent use.
type Site struct {
	// URL is the site's origin, with no trailing slash.
	URL string
	// Token is a bearer token for the members' area.
	Token string
	// Cookie is a Cookie header's value for the members' area.
	Cookie string

	server *http.Server
	store  *store

	mu        sync.Mutex
	open      map[place]bool
	requests  []Request
	damage    []string
	delay     time.Duration
	loggedOut bool
}

// Start runs a site until Close. It refuses any address but loopback.
func Start(options Options) (*Site, error) {
	address, err := netip.ParseAddrPort(cmp.Or(options.Listen, "127.0.0.1:0"))
	if err != nil || !address.Addr().IsLoopback() {
		return nil,
			fmt.Errorf("the practice site is flawed on purpose and listens only on a loopback IP address and port, not on %q", options.Listen)
	}
	ctx := context.Background()
	books, err := OpenMemory(ctx)
	if err != nil {
		return nil, fmt.Errorf("open the practice database: %w", err)
	}
	if _, err := books.ExecContext(ctx, schema); err != nil {
		books.Close()
		return nil, fmt.Errorf("fill the practice database: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address.String())
	if err != nil {
		books.Close()
		return nil, err
	}

	site := &Site{
		URL:    "http://" + listener.Addr().String(),
		Token:  rand.Text(),
		Cookie: memberCookie + "=" + rand.Text(),
		store:  &store{conn: books},
		open:   map[place]bool{},
	}
	for _, flaw := range Expected() {
		site.open[place{flaw.Check, flaw.Route}] = !options.Sound
	}
	handler := site.observed(site.routes())
	if options.Wrap != nil {
		handler = options.Wrap(handler)
	}
	site.server = &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = site.server.Serve(listener) }()
	return site, nil
}

// Close stops the site. It may be called more than once.
func (s *Site) Close() {
	_ = s.server.Close()
	s.store.conn.Close()
}

// Mend fixes the flaws that Expected lists under check and route. It panics
// when there is none, since a misspelt name would void the caller's test.
func (s *Site) Mend(check, route string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.open[place{check, route}]; !known {
		panic(fmt.Sprintf("practice: no %s flaw at %s", check, route))
	}
	s.open[place{check, route}] = false
}

// Requests returns every request received so far, oldest first.
func (s *Site) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Damage lists what visitors did that a careful scan never does.
func (s *Site) Damage() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.damage)
}

// SetDelay makes each later request wait before it is answered.
func (s *Site) SetDelay(delay time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.delay = delay
}

func (s *Site) flawed(check, route string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open[place{check, route}]
}

func (s *Site) suffer(damage string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.damage = append(s.damage, damage)
}

// observed logs and delays each request before next answers it.
func (s *Site) observed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, Request{r.Method, r.URL.Path, r.URL.RawQuery, r.Header.Clone()})
		delay := s.delay
		s.mu.Unlock()

		select {
		case <-time.After(delay):
			r.Body = http.MaxBytesReader(w, r.Body, 64<<10)
			next.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
}
