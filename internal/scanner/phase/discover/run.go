package discover

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/phase"
)

// checkRun runs one check on what a task has prepared.
type checkRun func(check.Check) ([]check.Candidate, error)

func (p *Phase) runTask(ctx context.Context, index int, t task) (commit func(), err error) {
	u := p.target.Users[0]
	if t.onRoute() {
		u = p.target.Users.Of(p.surface.Routes[t.route].As)
	}
	probes, began := &probeCounter{next: u.Sender}, u.Period()
	checks := p.checksFor(t)
	env := p.target.CheckEnv(u)
	env.Sender, env.Surface = probes, p.surface.Survey()
	test, page, prepareErr := p.prepare(ctx, env, t)
	if prepareErr != nil {
		test = func(check.Check) ([]check.Candidate, error) { return nil, prepareErr }
	}
	found, failures, stop := p.runChecks(ctx, checks, test, t.site != "")
	isCapped, cappedErr := t.onRoute() && p.capped[t.route], prepareErr
	if isCapped && stop == nil && prepareErr == nil {
		var more []check.Candidate
		more, cappedErr = p.probeCapped(ctx, env, page)
		found, stop = append(found, more...), phase.Interruption(ctx, cappedErr)
	}
	if stop != nil {
		return func() { p.state.Candidates.Add(found) }, stop
	}
	return func() {
		p.state.Candidates.Add(found)
		if p.triesAgain(strconv.Itoa(index), failures...) {
			return
		}
		for i, c := range checks {
			p.state.Tallies.Count(c.ID, failures[i])
		}
		if isCapped {
			p.countCapped(cappedErr)
		}
		if u.Keeper != nil && !p.redone.has(index) {
			p.unconfirmed = append(p.unconfirmed, finishedTask{index, u, began, u.Period()})
		}
		if t.onRoute() {
			p.state.Firewall.add(p.surface.Routes[t.route], t.input, probes)
		}
		if page != nil {
			p.noteReferencePage(t.route, page.Claim)
		}
		if page != nil && page.Access != nil {
			p.noteAccess(*page.Access)
		}
		p.state.TasksDone.set(index)
	}, nil
}

// prepare sends the requests that a task's checks share, and gives the
// function that runs one check on them. An endpoint's task also gives its visit.
func (p *Phase) prepare(ctx context.Context, env check.Env, t task) (checkRun, *check.Visit, error) {
	if t.service != nil {
		return func(c check.Check) ([]check.Candidate, error) {
			return c.Service(ctx, env, p.target.Config.Target, *t.service)
		}, nil, nil
	}
	if t.site != "" {
		return func(c check.Check) ([]check.Candidate, error) { return c.Site(ctx, env, t.site) }, nil, nil
	}
	template := p.surface.Routes[t.route].Template
	if t.input == (endpoint.Input{}) {
		visit, err := check.Fetch(ctx, env, template)
		if err == nil {
			if visit.Route = p.surface.Routes[t.route]; t.route < len(p.surface.Seen) {
				visit.Seen = p.surface.Seen[t.route]
			}
		}
		return func(c check.Check) ([]check.Candidate, error) { return c.Endpoint(ctx, env, visit) }, visit, err
	}
	screening, err := check.Screen(ctx, env, template, t.input)
	return func(c check.Check) ([]check.Candidate, error) { return c.Input(ctx, env, screening) }, nil, err
}

// runChecks gives the checks' candidates and each one's error, or else why the work was stopped.
// They run in turn unless together is set, as it is for an origin: its checks are
// long, and in one line they would outlast all other work on a small site.
func (p *Phase) runChecks(
	ctx context.Context, checks []check.Check, test checkRun, together bool,
) (found []check.Candidate, failures []error, stop error) {
	candidates, failures := make([][]check.Candidate, len(checks)), make([]error, len(checks))
	run := func(i int) {
		failures[i] = p.target.Recover(func() (err error) {
			candidates[i], err = test(checks[i])
			return err
		})
	}
	var running sync.WaitGroup
	for i := range checks {
		if together {
			running.Go(func() { run(i) })
		} else if run(i); phase.Interruption(ctx, failures[i]) != nil {
			break
		}
	}
	running.Wait()
	for _, failure := range failures {
		stop = cmp.Or(stop, phase.Interruption(ctx, failure))
	}
	return slices.Concat(candidates...), failures, stop
}
