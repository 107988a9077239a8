package scanner

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// host maps the ports of a made-up host to the test's own listeners. Any other port is closed.
type host struct {
	mu    sync.Mutex
	ports map[string]string
}

func (h *host) env() Env {
	return Env{Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		h.mu.Lock()
		listener := h.ports[strings.TrimPrefix(address, "host.invalid:")]
		h.mu.Unlock()
		switch listener {
		case "":
			return nil, syscall.ECONNREFUSED
		case "forbidden":
			return nil, &netguard.RefusedError{Host: address, Reason: "it is not allowed"}
		default:
			return new(net.Dialer).DialContext(ctx, network, listener)
		}
	}}
}

// lineServer greets, and answers each line by its first word, or else as answers[""].
func lineServer(t *testing.T, greeting string, answers map[string]string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer func() { _ = conn.Close() }()
				_, _ = io.WriteString(conn, greeting)
				lines := bufio.NewReader(conn)
				for first, err := lines.Peek(1); err == nil && first[0] >= ' '; first, err = lines.Peek(1) {
					line, _ := lines.ReadString('\n')
					word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
					answer, known := answers[word]
					if !known {
						answer = answers[""]
					}
					_, _ = io.WriteString(conn, answer+"\r\n")
				}
			}()
		}
	}()
	return listener.Addr().String()
}

func tlsServer(t *testing.T, oldest uint16) string {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(echoSite))
	server.TLS, server.Config.ErrorLog = &tls.Config{MinVersion: oldest}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestANetworkScanProvesOpenServicesAndSeesThemFixed(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	web := strings.TrimPrefix(serve(t, echoSite), "http://")
	machine := &host{ports: map[string]string{
		"21":    lineServer(t, "220 (vsFTPd 3.0.5)\r\n", map[string]string{"USER": "331 Go on", "PASS": "230 Welcome", "": "530 No"}),
		"22":    lineServer(t, "SSH-2.0-OpenSSH_9.2p1 Debian\r\n", nil),
		"23":    lineServer(t, "\xff\xfd\x18", nil),
		"80":    web,
		"443":   tlsServer(t, tls.VersionTLS10),
		"5432":  "forbidden",
		"6379":  lineServer(t, "", map[string]string{"PING": "+PONG", "": "-ERR unknown command"}),
		"41211": lineServer(t, "", map[string]string{"version": "VERSION 1.6.18", "": "ERROR"}),
	}}
	cfg := config("http://host.invalid")
	cfg.Type, cfg.Ports = spec.Network, []uint16{41211}
	s := finish(t, openIn(t, machine.env(), cfg))
	wantComplete(t, s)
	wantFindings(t, s, []string{
		"cleartext-service TCP / port 21", "cleartext-service TCP / port 23", "tls-certificate TCP / port 443",
		"unprotected-service TCP / port 21", "unprotected-service TCP / port 41211", "unprotected-service TCP / port 6379",
		"weak-tls TCP / port 443",
	})
	var services []string
	for _, e := range s.Endpoints() {
		services = append(services, e.Path)
	}
	if want := []string{"FTP", "SSH", "Telnet", "HTTP", "HTTP over TLS", "Redis", "Memcached"}; !slices.Equal(services, want) {
		t.Errorf("services: %v", services)
	}
	if got := s.Progress().Technologies; !slices.Equal(got, []string{"vsFTPd 3.0.5", "OpenSSH 9.2p1"}) {
		t.Errorf("products: %v", got)
	}
	wantClass(t, s, "reflected_xss", outcome.Skipped)
	wantClass(t, s, "exposed_services", outcome.Tested)

	machine.mu.Lock()
	machine.ports = map[string]string{
		"21":    lineServer(t, "220 FTP ready\r\n", map[string]string{"AUTH": "234 Go on", "": "530 No"}),
		"80":    web,
		"443":   tlsServer(t, tls.VersionTLS12),
		"6379":  lineServer(t, "", map[string]string{"": "-NOAUTH Authentication required."}),
		"41211": "forbidden",
	}
	machine.mu.Unlock()
	results, err := Replay(t.Context(), cfg, machine.env(), earlierOf(t, s, ""), 1)
	if err != nil {
		t.Fatal(err)
	}
	for i, f := range s.Findings() {
		want := outcome.Fixed
		if f.Check == "tls-certificate" {
			want = outcome.Vulnerable
		} else if f.Input.Name == "41211" {
			want = outcome.Inconclusive
		}
		if results[i].Result != want {
			t.Errorf("%s: %+v, want %s", f.Title, results[i], want)
		}
	}

	cfg.Type = spec.Full
	s = finish(t, openIn(t, machine.env(), cfg))
	wantComplete(t, s)
	if found(s, "unprotected-service") || found(s, "cleartext-service") || found(s, "weak-tls") ||
		!found(s, "tls-certificate") || !found(s, "reflected-xss") {
		t.Errorf("a full scan of the mended host: %v", identities(s.Findings()))
	}
}

func TestANetworkScanWithNoOpenPortFails(t *testing.T) {
	cfg := config("http://host.invalid")
	cfg.Type = spec.Network
	if err := runPhases(t, openIn(t, new(host).env(), cfg), spec.Phases...); err == nil ||
		!strings.Contains(err.Error(), "no permitted port") {
		t.Error(err)
	}
}

func openIn(t *testing.T, env Env, cfg spec.Scan) *Scan {
	t.Helper()
	s, err := Open(cfg, env, nil, Spent{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}
