package proxy_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"assay/internal/scanner/browser/proxy"
)

func TestOnlyAClientWithThePasswordIsServed(t *testing.T) {
	var served atomic.Int32
	p, err := proxy.Start(t.Context(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		served.Add(1)
		fmt.Fprint(w, r.RequestURI, r.Header.Get("Proxy-Authorization"))
	}))
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	named := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the proxy made a connection") }))
	defer named.Close()
	get := func(user *url.Userinfo, address string) string {
		transport := &http.Transport{
			Proxy:           http.ProxyURL(&url.URL{Scheme: "http", Host: p.URL()[len("http://"):], User: user}),
			TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		}
		defer transport.CloseIdleConnections()
		reply, err := (&http.Client{Transport: transport}).Get(address)
		if err != nil {
			return ""
		}
		defer func() { _ = reply.Body.Close() }()
		body, _ := io.ReadAll(reply.Body)
		return string(body)
	}

	for _, scheme := range []string{"http", "https"} {
		address := scheme + "://" + named.Listener.Addr().String() + "/a%2Fb?c=d"
		before := served.Load()
		for _, stranger := range []*url.Userinfo{nil, url.UserPassword(proxy.Username, "another")} {
			if get(stranger, address); served.Load() != before {
				t.Errorf("%s was served to %v", address, stranger)
			}
		}
		if got := get(url.UserPassword(proxy.Username, p.Password), address); got != address {
			t.Errorf("the handler got %q, want %q", got, address)
		}
	}
}
