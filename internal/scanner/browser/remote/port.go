// Package remote is the browser port across a call to another process, which
// gets a job and a lease on the gate, and knows nothing else of the scan.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
)

const (
	// Format is the version of Request and Response. A scan keeps the code that it
	// began with, so it may meet a newer browser.
	Format = 1
	// LongestJob caps a job's timeout. A call cannot be recalled, so it is also
	// how long a browser may go on after its scan was cancelled.
	LongestJob = 2 * time.Minute

	defaultTimeout  = time.Minute
	defaultRequests = 500
	// Each lease takes half of the rate that is left, so more would starve the crawl.
	maxCalls = 2
)

// ErrNotBegun marks the error of a call that the other side never took up.
var ErrNotBegun = errors.New("the job was not begun")

// Request is what the other side gets. It holds one user's secrets.
type Request struct {
	Format int         `json:"format"`
	Job    browser.Job `json:"job"`
	Lease  gate.Lease  `json:"lease"`
}

// Response is the answer to a request.
type Response struct {
	Result  browser.Result `json:"result"`
	Receipt gate.Receipt   `json:"receipt"`
	// Spent says that the lease's requests ran out.
	Spent bool `json:"spent,omitempty"`
	// Unavailable says why the job was not begun.
	Unavailable string `json:"unavailable,omitempty"`
}

// Call delivers a request at most once, and waits for its response.
type Call func(ctx context.Context, request Request) (Response, error)

// Port implements browser.Port.
type Port struct {
	call  Call
	slots chan struct{}
}

// New returns a port that runs its jobs through call.
func New(call Call) *Port { return &Port{call: call, slots: make(chan struct{}, maxCalls)} }

// Run implements browser.Port.
func (p *Port) Run(ctx context.Context, g *gate.Gate, job browser.Job) (browser.Result, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return browser.Result{}, context.Cause(ctx)
	}
	job.MaxRequests = cmp.Or(job.MaxRequests, defaultRequests)
	job.Timeout = min(cmp.Or(job.Timeout, defaultTimeout), LongestJob)
	if deadline, set := ctx.Deadline(); set {
		job.Timeout = min(job.Timeout, max(time.Until(deadline), time.Millisecond))
	}
	lease := g.Lend(job.MaxRequests)
	if lease.Requests == 0 {
		g.Settle(lease, gate.Receipt{})
		return browser.Result{}, gate.ErrBudgetSpent
	}

	response, err := p.call(ctx, Request{Format: Format, Job: job, Lease: lease})
	if errors.Is(err, ErrNotBegun) {
		response = Response{Unavailable: err.Error()}
	} else if err != nil {
		response = Response{Receipt: lease.Forfeit(), Result: browser.Result{Failure: "the browser gave no answer"}}
	}
	g.Settle(lease, response.Receipt)
	switch {
	case ctx.Err() != nil:
		return response.Result, context.Cause(ctx)
	case response.Unavailable != "":
		return browser.Result{}, fmt.Errorf("%w: %s", browser.ErrUnavailable, response.Unavailable)
	case response.Spent && !canLend(g):
		return response.Result, gate.ErrBudgetSpent
	case response.Spent:
		response.Result.Failure = "the page made too many requests"
	}
	return response.Result, nil
}

// canLend tells a spent lease from a spent budget.
func canLend(g *gate.Gate) bool {
	lease := g.Lend(1)
	g.Settle(lease, gate.Receipt{})
	return lease.Requests > 0
}

// Close implements browser.Port. The other side keeps nothing to close.
func (p *Port) Close() {}
