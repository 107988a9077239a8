package gate

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
)

func TestWritesThatFailBesideOthersAreSentAlone(t *testing.T) {
	var database sync.Mutex
	cfg := config(serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if !database.TryLock() {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		defer database.Unlock()
		time.Sleep(2 * time.Millisecond)
	}))
	cfg.Writes = spec.WritesAll
	g := newGate(t, cfg)
	const workers, each = 8, 10
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for range each {
				resp, err := g.Send(t.Context(), endpoint.Request{Method: http.MethodPut, URL: cfg.Target + "/notes/1", Probe: true})
				if err != nil || resp.Status != http.StatusOK {
					t.Errorf("got %+v, %v", resp, err)
				}
			}
		})
	}
	running.Wait()
	if repeats := g.Requests() - workers*each; repeats > 2*workers {
		t.Errorf("%d writes were sent twice", repeats)
	}
}
