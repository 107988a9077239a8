package gate

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/practice/challengelab"
)

func TestAClientCertificateIsOfferedOnlyInScope(t *testing.T) {
	var offered atomic.Int32
	start := func() string {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			offered.Add(int32(len(r.TLS.PeerCertificates)))
		}))
		server.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
		server.StartTLS()
		t.Cleanup(server.Close)
		return server.URL
	}
	cfg, provider := config(start()), start()
	var err error
	if cfg.TLS, err = challengelab.ClientCertificate(); err != nil {
		t.Fatal(err)
	}
	cfg.TLS.Insecure = true
	if err := Reach(t.Context(), cfg, dialLoopback); err != nil || offered.Swap(0) != 1 {
		t.Errorf("the test that the target answers offered none, and gave %v", err)
	}
	g, err := New(cfg, Options{Dial: dialLoopback, DialAssets: dialLoopback})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	login := g.ForLogin(g.NewSession(nil), provider)
	if !get(t, login, cfg.Target).ClientCertificate || offered.Swap(0) != 1 {
		t.Error("the target was offered none")
	}
	if get(t, login, provider).ClientCertificate || offered.Load() != 0 {
		t.Error("the identity provider was offered it")
	}
	if g.assetWire.transport.TLSClientConfig.GetClientCertificate != nil {
		t.Error("other sites would be offered it")
	}
}
