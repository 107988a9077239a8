package gate

import (
	"compress/gzip"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/health"
)

func dialLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	if !strings.HasPrefix(address, "127.0.0.1:") {
		return nil, fmt.Errorf("test dialer: %s is not loopback", address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func config(target string) spec.Scan {
	return spec.Scan{ID: "scan_1", Target: target, Writes: spec.WritesCareful,
		Limits: spec.Limits{RequestsPerSecond: 10_000, MaxRequests: 1000}}
}

func newGate(t *testing.T, cfg spec.Scan) *Gate {
	t.Helper()
	g, err := New(cfg, Options{Dial: dialLoopback, Version: "1.2"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func serveTLS(t *testing.T) *httptest.Server {
	t.Helper()
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func get(t *testing.T, g *Gate, address string) *endpoint.Response {
	t.Helper()
	resp, err := g.Send(t.Context(), endpoint.Request{Method: http.MethodGet, URL: address})
	if err != nil {
		t.Fatal(err)
	}
	return resp
}

func TestRequestsAreSentAsWrittenAndNameTheScan(t *testing.T) {
	target := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(http.StatusFound)
		fmt.Fprint(w, r.RequestURI, " ", r.UserAgent(), " ", r.Header.Get(spec.ScanHeader))
	})
	g := newGate(t, config(target))
	for written, sent := range map[string]string{
		`/a/../b/./%2e%2E%2f<x>?q=<'">&r=%zz`: `/a/../b/./%2e%2E%2f<x>?q=<'">&r=%zz`, "//a//b": "//a//b", "/a b?é#c": "/a%20b?%C3%A9", "": "/",
	} {
		if resp := get(t, g, target+written); resp.Status != http.StatusFound || resp.Text() != sent+" Assay/1.2 (security scan) scan_1" {
			t.Errorf("%s: %d %s", written, resp.Status, resp.Body)
		}
	}
}

func TestRefusedRequestsOpenNoConnectionAndAreListed(t *testing.T) {
	var dialed []string
	cfg := config("http://shop.invalid/")
	cfg.Instructions = "Do not test /billing"
	g, _ := New(cfg, Options{Dial: func(_ context.Context, _, address string) (net.Conn, error) {
		dialed = append(dialed, address)
		return nil, &netguard.RefusedError{Host: "shop.invalid", Reason: "a private address"}
	}})
	for address, rule := range map[string]Rule{
		"http://other.invalid/": RuleScope, "http://shop.invalid/a/..%2FBilling?x=1": RuleScope, `http://shop.invalid\@other.invalid/`: RuleScope,
		"file:///etc/hosts": RuleScope, "http://shop.invalid/logout": RuleWrites, "http://shop.invalid/": RuleAddress,
	} {
		_, err := g.Send(t.Context(), endpoint.Request{URL: address})
		if refusal, ok := errors.AsType[*RefusedError](err); !ok || refusal.Rule != rule {
			t.Errorf("%s: %v", address, err)
		}
	}
	excluded := outcome.Blocked{Method: "GET", URL: "http://shop.invalid/a/..%2FBilling", Rule: "scope",
		Reason: "the path is excluded", Count: 1}
	if !slices.Equal(dialed, []string{"shop.invalid:80"}) || !slices.Contains(g.Activity().Blocked, excluded) {
		t.Errorf("dialed %v, listed %+v", dialed, g.Activity().Blocked)
	}
}

func TestTheBudgetHoldsUnderConcurrencyAndWritesAreCounted(t *testing.T) {
	var received, spent atomic.Int64
	target := serve(t, func(http.ResponseWriter, *http.Request) { received.Add(1) })
	cfg := config(target)
	cfg.Writes = spec.WritesAll
	g := newGate(t, cfg)
	g.LimitRequests(10)
	var wg sync.WaitGroup
	for i := range 30 {
		wg.Go(func() {
			if _, err := g.Send(t.Context(),
				endpoint.Request{Method: http.MethodPost, URL: fmt.Sprintf("%s/notes?n=%d", target, i)}); errors.Is(err, ErrBudgetSpent) {
				spent.Add(1)
			}
		})
	}
	wg.Wait()
	if writes := g.Activity().Writes; received.Load() != 10 || spent.Load() != 20 ||
		!slices.Equal(writes, []outcome.Write{{Method: "POST", URL: target + "/notes", Count: 10, Effect: outcome.Change}}) {
		t.Errorf("received %d, refused %d, writes %v", received.Load(), spent.Load(), writes)
	}
}

func TestRepliesAreBounded(t *testing.T) {
	target := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var out io.Writer = w
		switch r.URL.Path {
		case "/headers":
			w.Header().Set("X-Big", strings.Repeat("a", 2*maxHeaderBytes))
			return
		case "/drip":
			fmt.Fprint(w, "first")
			_ = http.NewResponseController(w).Flush()
			fallthrough
		case "/silent":
			<-r.Context().Done()
			return
		case "/bomb":
			w.Header().Set("Content-Encoding", "gzip")
			out = gzip.NewWriter(w)
		}
		for zeros := make([]byte, 1<<16); r.Context().Err() == nil; {
			_, _ = out.Write(zeros)
		}
	})
	g := newGate(t, config(target))
	for _, path := range []string{"/endless", "/bomb"} {
		if resp := get(t, g, target+path); !resp.Truncated || len(resp.Body) != MaxBodyBytes {
			t.Errorf("%s: %d bytes, truncated %t", path, len(resp.Body), resp.Truncated)
		}
	}
	if _, err := g.Send(t.Context(), endpoint.Request{URL: target + "/headers"}); err == nil {
		t.Error("huge headers were accepted")
	}
	g.wire.replyTimeout = time.Second
	if resp := get(t, g, target+"/drip"); !resp.Truncated || resp.Text() != "first" {
		t.Errorf("drip: %q, truncated %t", resp.Body, resp.Truncated)
	}
	g.wire.replyTimeout = 10 * time.Millisecond
	if _, err := g.Send(t.Context(), endpoint.Request{URL: target + "/silent"}); !errors.Is(err, health.ErrLate) {
		t.Errorf("silent: %v", err)
	}
}

func TestThrottlingSlowsDownAndIsNeverAReply(t *testing.T) {
	var received atomic.Int64
	target := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch n := received.Add(1); {
		case r.Method == http.MethodPost:
			w.WriteHeader(http.StatusServiceUnavailable)
		case n == 1 || r.URL.Path == "/always":
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	g := newGate(t, config(target))
	if resp := get(t, g, target); resp.Status != http.StatusOK || g.Rate() >= 10_000 {
		t.Errorf("status %d at rate %f", resp.Status, g.Rate())
	}
	if _, err := g.Send(t.Context(), endpoint.Request{Method: http.MethodPost, URL: target + "/search", Body: []byte("q=a")}); err != nil ||
		received.Load() != 3 {
		t.Errorf("a write was repeated after 503, or failed: %v", err)
	}
	if _, err := g.Send(t.Context(), endpoint.Request{URL: target + "/always"}); !errors.Is(err, ErrThrottled) {
		t.Errorf("got %v", err)
	}
}

func TestTLS(t *testing.T) {
	server := serveTLS(t)
	cfg := config(server.URL)
	if _, err := newGate(t, cfg).Send(t.Context(), endpoint.Request{URL: server.URL}); !IsUntrustedCertificate(err) {
		t.Errorf("got %v", err)
	}
	cfg.TLS.CAPEM = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	if resp := get(t, newGate(t, cfg), server.URL); !resp.CustomCA || resp.InsecureTLS {
		t.Errorf("%+v", resp)
	}
}

func TestText(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/html; charset=iso-8859-1", "caf\xe9", "café"},
		{"text/html", `<meta charset="shift_jis">` + "\x93\xfa", `<meta charset="shift_jis">日`},
		{"", "\xff\xfeh\x00i\x00", "hi"},
		{"application/json", strings.Repeat(" ", 2000) + "é", strings.Repeat(" ", 2000) + "é"},
	} {
		if got := (&endpoint.Response{Header: http.Header{"Content-Type": {c.contentType}}, Body: []byte(c.body)}).Text(); got != c.want {
			t.Errorf("%q read as %q", c.body, got)
		}
	}
}

func TestReach(t *testing.T) {
	var received atomic.Int64
	plain := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		received.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	secure := serveTLS(t).URL
	for target, want := range map[string]string{
		plain: "", plain + "/billing": "", secure: "",
		strings.Replace(secure, "https", "http", 1):                                        "speaks HTTPS",
		strings.Replace(plain, "http", "https", 1):                                         "does not speak HTTPS",
		serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }): "closed the connection",
	} {
		cfg := config(target)
		cfg.Scope.Exclude = []string{"/billing"}
		if err := Reach(t.Context(), cfg, dialLoopback); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", target, err, want)
		}
	}
	if received.Load() != 1 {
		t.Errorf("%d requests arrived, want 1", received.Load())
	}
}
