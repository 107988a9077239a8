package cli_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"assay/internal/devtools/practice/challengelab"
	"assay/internal/devtools/slow"
	"assay/internal/platform/netguard/proxytest"
	"assay/internal/platform/porttest"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/browser/chromium"
	"assay/internal/transport/api/wire"
)

// proxiedShell may scan example.com, which only the proxy can reach.
func proxiedShell(t *testing.T, site http.Handler) (shell, *proxytest.Proxy) {
	s, proxy := newShell(t), proxytest.Start(t, "ann:proxy-secret", site)
	s.world.SetHost("example.com", "10.0.0.5")
	s.env["ASSAY_ALLOW_TARGET"], s.env["ASSAY_RATE"], s.env["ASSAY_MODE"] = "example.com", "5000", "quick"
	s.env["ASSAY_PROXY"], s.env["ASSAY_PROXY_CA"] = "http://ann:proxy-secret@"+proxy.Address, writeFile(t, "ca.der", string(proxy.CA))
	return s, proxy
}

func (s shell) dialledOnly(address string) {
	s.t.Helper()
	if dialled := slices.Compact(s.world.Dialed()); !slices.Equal(dialled, []string{address}) {
		s.t.Errorf("dialled %q, want only %s", dialled, address)
	}
}

func TestAScanThroughAProxyKeepsItsScopeAndDoesNotJudgeTheProxysTLS(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := http.NewServeMux()
	site.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<html><a href="/?q=one">a</a><a href="/billing">b</a><a href="https://other.example.com/">c</a>`, r.FormValue("q"))
	})
	site.HandleFunc("/billing", func(http.ResponseWriter, *http.Request) { t.Error("an excluded path was requested") })
	s, proxy := proxiedShell(t, site)
	s.world.SetHost("other.example.com", "10.0.0.6")
	scanned := s.run("scan", "https://example.com", "--exclude", "/billing", "--format", "json").
		exits(0, `"reflected-xss"`, "went through the operator's proxy", "may answer a TLS handshake itself")
	if output := scanned.stdout + scanned.stderr; strings.Contains(output, "proxy-secret") || strings.Contains(output, `"https-protocol"`) {
		t.Errorf("the output has the proxy's password or its TLS:\n%s", output)
	}
	s.run("replay", writeFile(t, "result.json", scanned.stdout)).exits(3, "vulnerable")
	if s.dialledOnly(proxy.Address); !slices.Equal(proxy.Tunnels(), []string{"10.0.0.5:443"}) {
		t.Errorf("the tunnels led to %q", proxy.Tunnels())
	}
}

func TestAFindingOfTLSIsNotRetestedThroughAProxy(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Welcome") }))
	site.Config.ErrorLog, site.TLS = log.New(io.Discard, "", 0), &tls.Config{MinVersion: tls.VersionTLS10}
	site.StartTLS()
	t.Cleanup(site.Close)
	s, _ := proxiedShell(t, site.Config.Handler)
	direct := shell{t, maps.Clone(s.env), s.world}
	direct.env["ASSAY_PROXY"], direct.env["ASSAY_PROXY_CA"] = "", ""
	s.world.Route("10.0.0.5:443", site.Listener.Addr().String())
	config := writeFile(t, "assay.yaml", "tls: {insecure: true}")
	scanned := direct.run("scan", "https://example.com", "--config", config, "--format", "json", "--allow-incomplete").exits(0)
	findings := decode[scanResult](t, scanned.stdout).Findings
	weak := slices.IndexFunc(findings, func(f wire.FindingDetail) bool { return f.Check == "https-protocol" })
	if weak < 0 {
		t.Fatalf("the old protocol was not found:\n%s", scanned.stderr)
	}
	s.run("replay", writeFile(t, "result.json", scanned.stdout), "--config", config, "--finding", findings[weak].ID).
		exits(4, "inconclusive", "operator's proxy")
}

func TestTheBrowserAndItsWebSocketsGoThroughTheProxy(t *testing.T) {
	browsertest.Chromium(t)
	t.Parallel()
	var called, upgraded atomic.Bool
	site := http.NewServeMux()
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><div id="app"></div><script>
			new WebSocket("wss://" + location.host + atob("L2xpdmU="))
			fetch(atob("L2J5LXNjcmlwdA=="))</script>`)
	})
	site.HandleFunc("/live", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			upgraded.Store(true)
			<-conn.CloseRead(r.Context()).Done()
		}
	})
	site.HandleFunc("/by-script", func(http.ResponseWriter, *http.Request) { called.Store(true) })
	s, proxy := proxiedShell(t, site)
	s.env["ASSAY_BROWSER"] = porttest.Must(chromium.Find(os.Getenv))
	s.run("scan", "https://example.com", "--dry-run").exits(0)
	if s.dialledOnly(proxy.Address); !called.Load() || !upgraded.Load() {
		t.Errorf("the script's call arrived: %t, and its socket: %t", called.Load(), upgraded.Load())
	}
}

func TestWhatAProxyCannotCarryIsRefusedWithTheReason(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const target = "https://example.com"
	s, proxy := proxiedShell(t, http.NotFoundHandler())
	client := porttest.Must(challengelab.ClientCertificate())
	s.env["CERT"], s.env["KEY"] = client.ClientCertPEM, client.ClientKeyPEM
	for config, reason := range map[string]string{
		"type: network": "every port", "type: full": "every port", "proxy: http://10.0.0.9": "proxy",
		"authentication: {type: ntlm, username: a, password: b}":                            "logged-in connection",
		"identities: [{name: bob, authentication: {type: ntlm, username: a, password: b}}]": "logged-in connection",
		`tls: {client_cert_pem: "${CERT}", client_key_pem: "${KEY}"}`:                       "give the certificate to the proxy",
	} {
		s.run("scan", target, "--config", writeFile(t, "assay.yaml", config)).exits(2, reason)
	}
	s.run("scan", target, "--proxy-ca", writeFile(t, "ca.pem", "no certificate")).exits(2, "--proxy-ca", "holds no certificate")
	s.run("serve", "--data", t.TempDir(), "--proxy", "socks5://10.0.0.2").exits(2, "--proxy must look like")
	s.run("scan", target, "--proxy=").exits(2, "need --proxy")
	if len(s.world.Dialed()) > 0 {
		t.Errorf("dialled %q", s.world.Dialed())
	}
	other := writeFile(t, "other.pem", client.ClientKeyPEM+client.ClientCertPEM)
	s.run("scan", target, "--proxy-ca", other).exits(1, "not trusted", "--proxy-ca")
	login := writeFile(t, "assay.yaml", "authentication: {type: bearer, token: a-token}")
	s.run("login", target, "--config", login, "--proxy", proxy.Address).exits(1, "proxy (--proxy) asks for a user name")
	s.dialledOnly(proxy.Address)
}

func TestAProxyThatIsDownIsNotPassedBy(t *testing.T) {
	t.Parallel()
	s, _ := proxiedShell(t, http.NotFoundHandler())
	s.run("scan", "http://example.com", "--proxy", "10.0.0.2:3128").exits(1, "proxy (--proxy) cannot be reached")
	s.dialledOnly("10.0.0.2:3128")
}

func TestTheUsualProxyVariablesAreIgnored(t *testing.T) {
	s := newShell(t)
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY"} {
		s.env[name] = "http://10.0.0.2:3128"
	}
	s.world.SetHost("example.com", "10.0.0.5")
	s.run("scan", "http://example.com", "--allow-target", "example.com").exits(1)
	s.dialledOnly("10.0.0.5:80")
}
