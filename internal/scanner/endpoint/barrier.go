package endpoint

import (
	"context"
	"sync/atomic"
	"time"
)

// barrierPatience is how long a request waits for the others. It covers their turns at a rate of a few a second.
const barrierPatience = 3 * time.Second

// Barrier makes a few requests leave at the same moment, once each has had its turn in the scan's pace.
type Barrier struct {
	awaited atomic.Int64
	open    chan struct{}
	// missed is set once a request has left without the others.
	missed atomic.Bool
}

// NewBarrier makes one for so many requests.
func NewBarrier(requests int) *Barrier {
	b := &Barrier{open: make(chan struct{})}
	b.awaited.Store(int64(requests))
	return b
}

// Wait returns when all the requests are ready, or it has given up on them.
func (b *Barrier) Wait(ctx context.Context) {
	if b.awaited.Add(-1) == 0 {
		close(b.open)
	}
	if b.missed.Load() {
		return
	}
	select {
	case <-b.open:
	case <-ctx.Done():
	case <-time.After(barrierPatience):
		b.missed.Store(true)
	}
}

// Met reports whether the requests left together.
func (b *Barrier) Met() bool { return b.awaited.Load() <= 0 && !b.missed.Load() }
