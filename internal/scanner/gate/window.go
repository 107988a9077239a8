package gate

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	narrowestWindow, firstWindow, widestWindow = 2, 8, 64
	// queuedLatency is that of a reply which has probably waited behind others.
	queuedLatency = 1500 * time.Millisecond
	// promptLatency is too short to be worth a narrower window.
	promptLatency = 100 * time.Millisecond
	// windowGrowth is what each prompt reply adds.
	windowGrowth = 0.25
)

// window bounds the probes in flight. A rate alone does not: a target that
// serves fewer requests than it gets queues them until each is too late.
type window struct {
	mu       sync.Mutex
	width    float64
	inFlight int
	// fastest tells a queue from a target that is always slow, and recent is a moving average.
	fastest, recent time.Duration
	// narrow is that average while the window is narrow. If a wider one multiplies it, the target serves no more for that.
	narrow  time.Duration
	lastCut time.Time
	// waiting are served in order, so that work which began first ends first. Each is closed when it is given room.
	waiting []chan struct{}
}

func newWindow() *window { return &window{width: firstWindow} }

func (w *window) size() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return int(w.width)
}

// enter waits for room. After a nil error, leave must be called.
func (w *window) enter(ctx context.Context) error {
	given := make(chan struct{})
	w.mu.Lock()
	w.waiting = append(w.waiting, given)
	w.serve()
	w.mu.Unlock()
	select {
	case <-given:
		return nil
	case <-ctx.Done():
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	at := slices.Index(w.waiting, given)
	if at < 0 {
		return nil
	}
	w.waiting = slices.Delete(w.waiting, at, at+1)
	return context.Cause(ctx)
}

// serve needs the lock.
func (w *window) serve() {
	for len(w.waiting) > 0 && w.inFlight < int(w.width) {
		close(w.waiting[0])
		w.waiting, w.inFlight = w.waiting[1:], w.inFlight+1
	}
}

// leave takes the probe's latency, or 0 if it has none.
func (w *window) leave(latency time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.serve()
	w.inFlight--
	if latency == 0 {
		return
	}
	if w.fastest == 0 || latency < w.fastest {
		w.fastest = latency
	}
	if w.recent += (latency - w.recent) / 8; w.width < firstWindow+2 {
		w.narrow += (latency - w.narrow) / 8
	}
	switch queued := max(queuedLatency, latencyGrowth*w.fastest); {
	case latency > queued && time.Since(w.lastCut) >= cooldown:
		w.width, w.lastCut = max(narrowestWindow, w.width/2), time.Now()
	case w.recent > promptLatency && w.recent > 3*w.narrow && w.width > firstWindow:
		w.width -= windowGrowth
	case w.recent < queued/3 && (w.recent < promptLatency || w.recent < 2*w.narrow):
		w.width = min(widestWindow, w.width+windowGrowth)
	}
}
