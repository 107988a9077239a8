package gate

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// sentIn counts what 20 workers send in a span of the bubble's fake time.
func sentIn(p *pacer, span, latency time.Duration) int64 {
	ctx, cancel := context.WithTimeout(context.Background(), span)
	defer cancel()
	var sent atomic.Int64
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() {
			for p.wait(ctx) == nil {
				sent.Add(1)
				time.Sleep(latency)
				p.observe(latency)
			}
		})
	}
	wg.Wait()
	return sent.Load()
}

func TestThePaceStaysJustUnderItsShareOfTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, scans := range []int64{1, 4} {
			p := newPacer(100)
			p.share(int(scans))
			if sent := sentIn(p, 10*time.Second, 100*time.Millisecond); sent > 1000/scans || sent < 950/scans {
				t.Errorf("%d requests as one of %d scans", sent, scans)
			}
		}
	})
}

func TestRetryAfterPausesEveryWorkerAndTheRateRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPacer(100)
		p.backOff(retryAfter(http.Header{"Retry-After": {"5"}}))
		if sent := sentIn(p, 4*time.Second, 0); sent != 0 || p.rate() != 50 {
			t.Errorf("%d requests during the pause, then a rate of %f", sent, p.rate())
		}
		if sentIn(p, 10*time.Second, 0); p.rate() != 100 {
			t.Errorf("the rate stayed at %f", p.rate())
		}
	})
}

func TestRisingLatencyLowersTheRateButSteadyLatencyDoesNot(t *testing.T) {
	rising, steady := newPacer(100), newPacer(100)
	rising.observe(20 * time.Millisecond)
	for range 10 {
		rising.observe(3 * time.Second)
		steady.observe(3 * time.Second)
	}
	if rising.rate() >= 100 || steady.rate() != 100 {
		t.Errorf("rising: %f, steady: %f", rising.rate(), steady.rate())
	}
}
