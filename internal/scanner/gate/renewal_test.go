package gate

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
)

// The site knows only its newest cookie, and replaces any other after a costly check.
func TestALoginCookieThatAProbeRenewsIsKeptAndTheChainEnds(t *testing.T) {
	var mu sync.Mutex
	newest := 1
	value := func(n int) string { return fmt.Sprintf("a1b2c3d4e5f6a7b8c9d0-%06d", n) }
	target := serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Header.Get("Cookie") != "remembered="+value(newest) {
			newest++
			w.Header().Set("Set-Cookie", "remembered="+value(newest))
		}
	})
	g := newGate(t, config(target))
	g.session.Load(session.Saved{Cookies: []session.Cookie{{Name: "remembered", Value: value(0), Host: "127.0.0.1", Path: "/", Login: true}}})
	const workers, each = 8, 100
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for range each {
				if _, err := g.Send(t.Context(), endpoint.Request{URL: target + "/", Probe: true}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	if newest > workers*each/4 {
		t.Errorf("%d of %d requests had an outdated cookie", newest, workers*each)
	}

	before := g.session.Renewals()
	if _, err := g.Send(t.Context(), endpoint.Request{URL: target + "/", Probe: true, Header: http.Header{"Cookie": {"remembered=x"}},
		Original: &endpoint.Request{Method: http.MethodGet, URL: target + "/"}}); err != nil || g.session.Renewals() != before {
		t.Errorf("the login that answered a changed cookie was kept: %v", err)
	}
}
