package network_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/config/network"
	"assay/internal/scanner/gate"
)

func serve(t *testing.T, config *tls.Config) *checktest.Target {
	t.Helper()
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.TLS, server.Config.ErrorLog = config, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return checktest.Open(t, spec.Scan{Target: server.URL, Type: spec.Web, TLS: spec.TLS{Insecure: true}})
}

func TestOldVersionInWebScan(t *testing.T) {
	checktest.Expect(t, serve(t, &tls.Config{MinVersion: tls.VersionTLS10}).Site(network.HTTPSProtocol()), true)
	checktest.Expect(t, serve(t, &tls.Config{MinVersion: tls.VersionTLS12}).Site(network.HTTPSProtocol()), false)
}

func TestAcceptedCertificateCountsOnlyWhenExpired(t *testing.T) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, left := range []time.Duration{time.Hour, -time.Hour} {
		template := &x509.Certificate{NotAfter: time.Now().Add(left)}
		der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
		if err != nil {
			t.Fatal(err)
		}
		target := serve(t, &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}})
		checktest.Expect(t, target.Site(network.HTTPSCertificate()), left < 0)
	}
}

// The test's dialer reaches only its own server, whatever the gate decides.
func TestWebScanReachesNoOtherPortOrHost(t *testing.T) {
	target := serve(t, nil)
	for _, address := range []string{target.URL, "https://other.invalid"} {
		u, err := url.Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		_, err = target.Gate.ToOrigin(u).Connect(t.Context(), 443)
		if _, refused := errors.AsType[*gate.RefusedError](err); !refused {
			t.Errorf("port 443 of %s: %v", address, err)
		}
	}
}
