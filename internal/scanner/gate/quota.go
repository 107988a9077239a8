package gate

import (
	"context"
	"net/http/httptrace"
	"sync"
	"time"
)

const (
	// quotaSpan is how long a request holds its place once it has arrived.
	quotaSpan = time.Duration(headroom * float64(time.Second))
	// longestTransit is how late a request is taken to arrive at worst. A reply
	// that is later than that is slow by itself, and must not lower the rate.
	longestTransit = 80 * time.Millisecond
)

// quota bounds the requests that reach the target in any one second. Even spacing
// alone does not: requests that a handshake or a busy machine held up arrive
// together with those that follow them.
type quota struct {
	mu   sync.Mutex
	held int
	// fastest is the shortest wait for a reply. Any longer one may have been spent on the way there.
	fastest time.Duration
	// freed is set while someone waits, and closed when a place is given back.
	freed chan struct{}
}

// place is one request's part of the quota. It gives itself back.
type place struct {
	quota *quota
	timer *time.Timer
	// written is guarded by the quota's lock.
	written time.Time
}

// take waits until fewer than limit places are held.
func (q *quota) take(ctx context.Context, limit func() int) (*place, error) {
	for {
		most := limit()
		q.mu.Lock()
		if q.held < most {
			q.held++
			q.mu.Unlock()
			return &place{quota: q, timer: time.AfterFunc(longestTransit+quotaSpan, q.free)}, nil
		}
		if q.freed == nil {
			q.freed = make(chan struct{})
		}
		freed := q.freed
		q.mu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (q *quota) free() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.held--
	if q.freed != nil {
		close(q.freed)
		q.freed = nil
	}
}

// following gives the context of the place's request, from which it learns when that arrived.
func (p *place) following(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: p.wrote, GotFirstResponseByte: p.answered})
}

func (p *place) wrote() {
	p.quota.mu.Lock()
	defer p.quota.mu.Unlock()
	p.written = time.Now()
	p.holdFor(longestTransit + quotaSpan)
}

func (p *place) answered() {
	q := p.quota
	q.mu.Lock()
	defer q.mu.Unlock()
	waited := time.Since(p.written)
	if q.fastest == 0 || waited < q.fastest {
		q.fastest = waited
	}
	if waited-q.fastest < longestTransit && q.fastest < quotaSpan {
		p.holdFor(quotaSpan - q.fastest)
	}
}

// holdFor needs the quota's lock. It takes the place again if that was given back too soon.
func (p *place) holdFor(span time.Duration) {
	if !p.timer.Reset(span) {
		p.quota.held++
	}
}
