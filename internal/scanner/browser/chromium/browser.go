// Package chromium is the browser port on a local Chromium process.
//
// Each job has a browser context of its own, whose only way out is a loopback
// proxy that hands every request to the job's gate.
package chromium

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
)

const (
	defaultJobs = 4
	defaultIdle = 30 * time.Second
)

// Options adjust a Browser. The zero value is ready to use.
type Options struct {
	// Jobs is how many run at once. The default is four.
	Jobs int
	// Idle is how long the process outlives its last job. The default is 30 seconds.
	Idle time.Duration
	// Cache outlives the Browser, and serves all its jobs, which must then be
	// one user's. By default each user's files are kept apart, until the process stops.
	Cache *Cache
	// Logger is told once if Chromium runs without its sandbox. It may be nil.
	Logger *slog.Logger
}

// Browser implements browser.Port. Its process starts with the first job.
type Browser struct {
	path    string
	options Options
	slots   chan struct{}
	// mu guards the rest. It is held while a process starts or stops.
	mu      sync.Mutex
	process *process
	cache   *Cache
	running int
	idle    *time.Timer
	closed  bool
	warned  bool
}

// New returns a Browser that runs the program at path.
func New(path string, options Options) *Browser {
	return &Browser{path: path, options: options, slots: make(chan struct{}, cmp.Or(options.Jobs, defaultJobs))}
}

// Run implements browser.Port.
func (b *Browser) Run(ctx context.Context, g *gate.Gate, job browser.Job) (browser.Result, error) {
	select {
	case b.slots <- struct{}{}:
		defer func() { <-b.slots }()
	case <-ctx.Done():
		return browser.Result{}, context.Cause(ctx)
	}
	result, began, err := b.attempt(ctx, g, job)
	if !began && ctx.Err() == nil {
		// The process may have died or hung since its last job. Nothing was sent yet.
		result, began, err = b.attempt(ctx, g, job)
	}
	switch {
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case !began:
		return result, fmt.Errorf("%w: %s", browser.ErrUnavailable, err.Error())
	default:
		return result, err
	}
}

func (b *Browser) attempt(ctx context.Context, g *gate.Gate, job browser.Job) (result browser.Result, began bool, err error) {
	p, cache, err := b.acquire(ctx)
	if err != nil {
		return result, false, err
	}
	defer b.release()
	return runJob(ctx, p, g, job, cache.forUser(g.Session()))
}

func (b *Browser) acquire(ctx context.Context) (*process, *Cache, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, nil, errClosed
	}
	if b.process == nil || !b.process.alive() {
		b.stop()
		p, err := launch{path: b.path, unsandboxed: b.warnUnsandboxed}.start(ctx)
		if err != nil {
			return nil, nil, err
		}
		b.process, b.cache = p, cmp.Or(b.options.Cache, &Cache{byUser: true})
	}
	b.running++
	return b.process, b.cache, nil
}

func (b *Browser) warnUnsandboxed(reason string) {
	if b.options.Logger != nil && !b.warned {
		b.warned = true
		b.options.Logger.Warn("Chromium did not start with its sandbox, so pages run without it, as an unprivileged user. "+
			"Allow unprivileged user namespaces, or install Chromium's setuid sandbox", "cause", reason)
	}
}

func (b *Browser) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running--
	if b.idle != nil {
		b.idle.Stop()
	}
	b.idle = time.AfterFunc(cmp.Or(b.options.Idle, defaultIdle), func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.running == 0 {
			b.stop()
		}
	})
}

func (b *Browser) stop() {
	if b.process != nil {
		b.process.stop()
		b.process, b.cache = nil, nil
	}
}

// Close implements browser.Port. Jobs that are running end with what they have seen.
func (b *Browser) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.stop()
}
