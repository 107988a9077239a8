package chromium

import (
	"cmp"
	"context"
	"errors"
	"time"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/proxy"
	"assay/internal/scanner/gate"
)

const (
	defaultTimeout  = time.Minute
	defaultRequests = 1000
)

// failure ends a job short. Its text is a clause that is safe to show.
type failure string

func (t failure) Error() string { return string(t) }

const (
	errOutOfTime    failure = "the time for the page ran out"
	errTooMany      failure = "the page made too many requests"
	errUnresponsive failure = "the page stopped responding"
	errCrashed      failure = "the page crashed the browser"
	errNoPage       failure = "no page was open"
)

// runJob does a job in a new browser context of p. If began is false, p was of
// no use, and nothing was sent.
func runJob(ctx context.Context, p *process, g *gate.Gate, job browser.Job, files userCache) (_ browser.Result, began bool, _ error) {
	working, end := context.WithCancelCause(ctx)
	defer end(nil)
	defer context.AfterFunc(p.ctx, func() { end(errCrashed) })()

	record := newRecorder()
	traffic := newTraffic(g, record, files, cmp.Or(job.MaxRequests, defaultRequests), end)
	jobProxy, err := proxy.Start(working, traffic)
	if err != nil {
		return browser.Result{}, false, err
	}
	defer jobProxy.Close()
	t, err := openTab(working, p, jobProxy, traffic, job.Marker)
	if err != nil {
		if ctx.Err() == nil {
			p.stop()
		}
		return browser.Result{}, false, err
	}
	defer t.close()

	// The time to start a process is not the page's.
	deadline := time.AfterFunc(cmp.Or(job.Timeout, defaultTimeout), func() { end(errOutOfTime) })
	defer deadline.Stop()
	err = t.perform(working, job.Actions)
	end(err)
	if err != nil || !errors.Is(context.Cause(working), context.Canceled) {
		err = context.Cause(working)
	}
	jobProxy.Close()
	if traffic.tracer.Load() == nil {
		t.keepCookies()
	}

	result := record.finish()
	if errors.Is(err, gate.ErrBudgetSpent) {
		return result, true, gate.ErrBudgetSpent
	}
	if err != nil {
		why, _ := errors.AsType[failure](err)
		result.Failure = string(cmp.Or(why, "the browser lost the page"))
	}
	return result, true, nil
}

func (t *tab) perform(ctx context.Context, actions []browser.Action) error {
	for _, action := range actions {
		var err error
		switch {
		case action.Open != nil:
			err = t.open(ctx, action.Open.URL)
		case action.Probe != nil:
			err = t.probe(ctx, *action.Probe)
		case t.opened == "":
			err = errNoPage
		case action.Explore != nil:
			err = t.explore(ctx, *action.Explore)
		case action.SignIn != nil && len(action.SignIn.Steps) > 0:
			err = t.followSteps(ctx, *action.SignIn)
		case action.SignIn != nil:
			err = t.signIn(ctx, *action.SignIn)
		default:
			err = failure("the job has an action that this browser does not know")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
