package cli_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/devtools/practice/challengelab"
	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
)

func TestAScanAndItsReplayPresentAClientCertificate(t *testing.T) {
	slow.Test(t)
	client, other := porttest.Must(challengelab.ClientCertificate()), porttest.Must(challengelab.ClientCertificate())
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `<html><a href="/?q=one">search</a>`, r.FormValue("q"))
	}))
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.TLS = &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	site.TLS.ClientCAs.AppendCertsFromPEM([]byte(client.ClientCertPEM))
	site.StartTLS()
	t.Cleanup(site.Close)

	s := newShell(t)
	config := writeFile(t, "assay.yaml", "tls:\n  insecure: true\n  client_cert_pem: ${CERT}\n  client_key_pem: ${KEY}\n")
	scan := func(cert, key string) ran {
		s.env["CERT"], s.env["KEY"] = cert, key
		return s.run("scan", site.URL, "--config", config, "--mode", "quick", "--rate", "5000", "--format", "json", "--fail-on", "medium")
	}
	scan(client.ClientKeyPEM, client.ClientKeyPEM).exits(2, "tls.client_cert_pem", "holds no certificate")
	scan(client.ClientCertPEM, other.ClientKeyPEM).exits(2, "tls.client_key_pem", "must be the private key")
	scan(client.ClientCertPEM, strings.ReplaceAll(client.ClientKeyPEM, "PRIVATE", "ENCRYPTED PRIVATE")).exits(2, "is encrypted")
	scan(other.ClientCertPEM, other.ClientKeyPEM).exits(4, "client certificate")
	result := scan(client.ClientCertPEM, client.ClientKeyPEM).exits(3, "$ASSAY_TARGET_CERT_KEY_FILE")
	if strings.Contains(result.stdout+result.stderr, strings.Split(client.ClientKeyPEM, "\n")[1]) {
		t.Error("the result has the key")
	}
	s.run("replay", writeFile(t, "result.json", result.stdout), "--config", config).exits(3, "vulnerable")
}
