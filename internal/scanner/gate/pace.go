package gate

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

const (
	maxRetries    = 3
	shortestPause = 100 * time.Millisecond
	longestPause  = time.Minute
	// headroom allows for small differences between this clock and the target's.
	headroom = 1.01
	// The rate is halved at most once per cooldown, since one overload shows
	// in every request then in flight.
	cooldown      = time.Second
	lowestShare   = 1.0 / 32
	recovery      = 1.05
	slowLatency   = time.Second
	latencyGrowth = 4
)

// pacer spaces requests evenly, with no bursts, and slows down for an overloaded target.
type pacer struct {
	mu        sync.Mutex
	permitted float64
	scans     int
	// lent is the part of the rate that unsettled leases hold.
	lent float64
	// health scales the rate, from lowestShare to 1.
	health      float64
	next        time.Time
	pausedUntil time.Time
	lastCut     time.Time
	// recent and usual are a fast and a slow moving average of latency.
	recent, usual time.Duration
	quota         quota
}

func newPacer(perSecond int) *pacer {
	return &pacer{permitted: float64(perSecond), scans: 1, health: 1}
}

func (p *pacer) share(scans int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.scans = max(1, scans)
}

func (p *pacer) rate() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.rateLocked()
}

func (p *pacer) latency() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.recent
}

func (p *pacer) shareLocked() float64 { return p.permitted / float64(p.scans) * (1 - p.lent) }

// rateLocked does not back off below one request a second.
func (p *pacer) rateLocked() float64 {
	shared := p.shareLocked()
	return max(shared*p.health, min(shared, 1))
}

// lend gives away half of what is left of the rate, until repay.
func (p *pacer) lend() (part, rate float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	part, rate = (1-p.lent)/2, p.rateLocked()/2
	p.lent += part
	return part, rate
}

func (p *pacer) repay(part float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent = max(0, p.lent-part)
}

// reserve takes the first free moment from now on.
func (p *pacer) reserve(now time.Time) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	slot := slices.MaxFunc([]time.Time{now, p.next, p.pausedUntil}, time.Time.Compare)
	p.next = slot.Add(time.Duration(headroom * float64(time.Second) / p.rateLocked()))
	return slot
}

// turn returns when a request may be sent.
func (p *pacer) turn(ctx context.Context) (*place, error) {
	for {
		if err := p.wait(ctx); err != nil {
			return nil, err
		}
		if taken, err := p.quota.take(ctx, p.perSecond); err != nil || !p.paused() {
			return taken, err
		}
	}
}

// perSecond is the most that one second may hold, whatever the target's health.
// It rounds down, so that the shares of several scans add up to no more than the whole.
func (p *pacer) perSecond() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(1, int(p.shareLocked()))
}

// wait returns at a request's moment in the even spacing.
func (p *pacer) wait(ctx context.Context) error {
	for ctx.Err() == nil {
		if delay := time.Until(p.reserve(time.Now())); delay > 0 {
			select {
			case <-time.After(delay):
			case <-ctx.Done():
			}
		}
		// A pause that began during the wait voids the reservation.
		if ctx.Err() == nil && !p.paused() {
			return nil
		}
	}
	return context.Cause(ctx)
}

func (p *pacer) paused() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Now().Before(p.pausedUntil)
}

// backOff halves the rate and sends nothing for the length of the pause.
func (p *pacer) backOff(pause time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
	if until := time.Now().Add(min(pause, longestPause)); until.After(p.pausedUntil) {
		p.pausedUntil = until
	}
}

func (p *pacer) cut() {
	if now := time.Now(); now.Sub(p.lastCut) >= cooldown {
		p.health, p.lastCut = max(lowestShare, p.health/2), now
	}
}

// observe slows down while latency rises, and otherwise recovers.
func (p *pacer) observe(latency time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.usual == 0 {
		p.recent, p.usual = latency, latency
	}
	p.recent += (latency - p.recent) / 8
	p.usual += (latency - p.usual) / 128
	if latency > slowLatency && p.recent > slowLatency && p.recent > latencyGrowth*p.usual {
		p.cut()
	} else if time.Since(p.lastCut) >= cooldown {
		p.health = min(1, p.health*recovery)
	}
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}
