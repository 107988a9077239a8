package gate

import (
	"context"
	"testing"
	"time"
)

func pass(t *testing.T, w *window, times int, latency time.Duration) {
	t.Helper()
	for range times {
		if err := w.enter(t.Context()); err != nil {
			t.Fatal(err)
		}
		w.leave(latency)
	}
}

func TestTheWindowNarrowsForAQueueAndNotForASlowTarget(t *testing.T) {
	slow, queueing := newWindow(), newWindow()
	pass(t, slow, 100, 3*time.Second)
	pass(t, queueing, 300, time.Millisecond)
	pass(t, queueing, 1, 3*time.Second)
	if slow.size() < firstWindow || queueing.size() != widestWindow/2 {
		t.Errorf("%d for a slow target, %d for a queue", slow.size(), queueing.size())
	}
}

func TestAFullWindowAdmitsNoMore(t *testing.T) {
	w := newWindow()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for i := range firstWindow + 1 {
		if err := w.enter(ended); (err != nil) != (i == firstWindow) {
			t.Errorf("probe %d: %v", i+1, err)
		}
	}
}

func TestTheWindowGrowsOnlyWhileTheTargetServesMoreForIt(t *testing.T) {
	distant, busy := newWindow(), newWindow()
	for range 1000 {
		pass(t, distant, 1, 200*time.Millisecond)
		pass(t, busy, 1, time.Duration(busy.size())*15*time.Millisecond)
	}
	if distant.size() != widestWindow || busy.size() > 3*firstWindow {
		t.Errorf("%d for a distant target, %d for one that serves a request at a time", distant.size(), busy.size())
	}
}
