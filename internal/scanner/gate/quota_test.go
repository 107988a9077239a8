package gate

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// journey gives the times that a request, sent at some moment of a run, waits before
// it is written, takes to reach the target, and is worked on there.
type journey func(at time.Duration) (connecting, transit, work time.Duration)

// arrivals gives the moments at which 50 workers' requests reach the target, in ten seconds of the bubble's fake time.
func arrivals(p *pacer, travel journey) []time.Duration {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	began := time.Now()
	var arrived []time.Duration
	var mu sync.Mutex
	var wg sync.WaitGroup
	for range 50 {
		wg.Go(func() {
			for place, err := p.turn(ctx); err == nil; place, err = p.turn(ctx) {
				connecting, transit, work := travel(time.Since(began))
				time.Sleep(connecting)
				place.wrote()
				time.Sleep(transit)
				mu.Lock()
				arrived = append(arrived, time.Since(began))
				mu.Unlock()
				time.Sleep(work)
				place.answered()
			}
		})
	}
	wg.Wait()
	slices.Sort(arrived)
	return arrived
}

func TestNoSecondAtTheTargetHoldsMoreThanTheRate(t *testing.T) {
	const rate, ms = 100, time.Millisecond
	// heldUp delays what is sent in the span before the third second until then.
	heldUp := func(at, span time.Duration) time.Duration {
		if left := 3*time.Second - at; left > 0 && left < span {
			return left
		}
		return 0
	}
	for name, travel := range map[string]journey{
		"steady":             func(time.Duration) (_, _, _ time.Duration) { return 0, 0, 20 * ms },
		"slow":               func(time.Duration) (_, _, _ time.Duration) { return 0, 100 * ms, 300 * ms },
		"handshakes":         func(at time.Duration) (_, _, _ time.Duration) { return heldUp(at, 400*ms), 0, 20 * ms },
		"a stall on the way": func(at time.Duration) (_, _, _ time.Duration) { return 0, heldUp(at, 90*ms), 20 * ms },
	} {
		synctest.Test(t, func(t *testing.T) {
			arrived := arrivals(newPacer(rate), travel)
			if len(arrived) < 9*rate {
				t.Errorf("%s: only %d requests in ten seconds", name, len(arrived))
			}
			wantAtMost(t, name, rate, arrived)
		})
	}
}

func TestScansOfOneTargetKeepToItsRateTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rate, scans = 10, 4
		each := make([][]time.Duration, scans)
		var wg sync.WaitGroup
		for i := range each {
			p := newPacer(rate)
			p.share(scans)
			wg.Go(func() {
				each[i] = arrivals(p, func(time.Duration) (_, _, _ time.Duration) { return 0, 0, time.Millisecond })
			})
		}
		wg.Wait()
		wantAtMost(t, "four scans", rate, slices.Sorted(slices.Values(slices.Concat(each...))))
	})
}

func wantAtMost(t *testing.T, name string, rate int, arrived []time.Duration) {
	t.Helper()
	for i := rate; i < len(arrived); i++ {
		if arrived[i]-arrived[i-rate] <= time.Second {
			t.Fatalf("%s: over %d requests in the second from %s", name, rate, arrived[i-rate])
		}
	}
}

func TestALaterStepKeepsItsDistanceFromTheLastRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, began := &Gate{shared: &shared{pace: newPacer(2)}}, time.Now()
		g.Restore(Activity{Requests: 7})
		if _, err := g.pace.turn(t.Context()); err != nil || time.Since(began) < time.Second/2 {
			t.Errorf("its first request went after %s: %v", time.Since(began), err)
		}
	})
}
