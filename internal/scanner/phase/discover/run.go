package discover

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/memory"
	"assay/internal/scanner/phase"
)

// taskResult is what one run of a task gave.
type taskResult struct {
	checks []check.Check
	// failures has each check's error.
	failures []error
	found    []check.Candidate
	// visit is set for an endpoint, and capped too if it is a creating form.
	visit  *check.Visit
	capped *cappedResult
	// judged is set for an input.
	judged acceptance
}

func (p *Phase) taskUnit(index int, t task, group *headerGroup) phase.Unit {
	t.group = group
	run := phase.Repeating(gate.RepeatProbes, func(ctx context.Context) (func(), error) { return p.runTask(ctx, index, t) })
	if t.site != "" {
		run = p.target.ThenCheckHealth(t.site, run)
	}
	// A creating form has no records to spare for a second run.
	if !t.onRoute() || !p.capped[t.route] {
		run = p.target.RedoneAfterOutage(run)
	}
	giveUp := func(reason error) {
		for _, c := range p.checksFor(t) {
			p.state.Tallies.Count(c.ID, reason)
		}
		if t.onRoute() && (t.number != wholeRoute || p.capped[t.route]) {
			p.setGaps(t.route, t.number, []Gap{gapOf(reason)})
		}
		p.state.TasksDone.set(index)
	}
	return phase.Unit{Run: run, GiveUp: giveUp, UsesToken: t.onRoute() && p.surface.Routes[t.route].Token != nil}
}

func (p *Phase) runTask(ctx context.Context, index int, t task) (commit func(), err error) {
	u := p.target.Users[0]
	if t.onRoute() {
		u = p.target.Users.Of(p.surface.Routes[t.route].As)
	}
	probes, began := &probeCounter{next: u.Sender}, u.Period()
	env := p.target.CheckEnv(u)
	env.Sender, env.Surface = probes, p.survey()

	r := &taskResult{checks: p.checksFor(t)}
	switch {
	case len(r.checks) == 0 && !p.isNeededWithoutChecks(t):
	case t.service != nil:
		p.runChecks(ctx, r, false, func(c check.Check) ([]check.Candidate, error) {
			return c.Service(ctx, env, p.target.Config.Target, *t.service)
		})
	case t.site != "":
		// An origin's checks are long, and in one line they would outlast all other work on a small site.
		together := !memory.HoldOf(ctx).IsHeavy()
		p.runChecks(ctx, r, together, func(c check.Check) ([]check.Candidate, error) { return c.Site(ctx, env, t.site) })
	case t.input == endpoint.Input{}:
		p.testEndpoint(ctx, env, t, r)
	default:
		p.testInput(ctx, env, t, r)
	}
	if stop := r.interruption(ctx); stop != nil {
		return func() { p.state.Candidates.Add(r.found) }, stop
	}
	return func() {
		p.state.Candidates.Add(r.found)
		if p.triesAgain(strconv.Itoa(index), r.mayGoBetter(p, t)) {
			return
		}
		if u.Keeper != nil && !p.redone.has(index) {
			p.unconfirmed = append(p.unconfirmed, finishedTask{index, u, began, u.Period()})
		}
		if t.onRoute() {
			p.state.Firewall.add(p.surface.Routes[t.route], t.input, probes)
		}
		p.record(t, r)
		p.state.TasksDone.set(index)
	}, nil
}

// isNeededWithoutChecks reports whether a task serves other checks than its own: an endpoint that
// only reads gives their proofs a reference page, and that of a creating form tests its inputs.
func (p *Phase) isNeededWithoutChecks(t task) bool {
	if !t.onRoute() || t.number != wholeRoute {
		return false
	}
	return !p.surface.Routes[t.route].MayWrite() || p.capped[t.route] && p.probesCapped()
}

func (p *Phase) record(t task, r *taskResult) {
	for i, c := range r.checks {
		p.state.Tallies.Count(c.ID, r.failures[i])
	}
	if t.input != (endpoint.Input{}) {
		p.setGaps(t.route, t.number, gapsOf(r.checks, r.failures, r.found, r.judged.refusal))
		p.noteAcceptance(t.route, r.judged)
		if t.input.In == endpoint.Cookie && (r.judged.readsCookie || len(r.found) > 0) {
			p.state.ReadCookies.set(p.taskIndex[inputKey(t.route, t.number)])
		}
	}
	if r.capped != nil {
		p.recordCapped(t.route, r)
	}
	if r.visit != nil {
		p.noteReferencePage(t.route, r.visit.Claim)
	}
	if r.visit != nil && r.visit.Access != nil {
		p.noteAccess(*r.visit.Access)
	}
}

func (p *Phase) testEndpoint(ctx context.Context, env check.Env, t task, r *taskResult) {
	route := p.surface.Routes[t.route]
	visit, err := check.Fetch(ctx, env, route.Template)
	if err == nil && p.capped[t.route] {
		visit, err = withUniqueValues(ctx, env, route, visit)
	}
	if err != nil {
		if r.failAll(err); p.capped[t.route] {
			r.capped = &cappedResult{failure: err}
		}
		return
	}
	if r.visit, visit.Route = visit, route; t.route < len(p.surface.Seen) {
		visit.Seen = p.surface.Seen[t.route]
	}
	p.runChecks(ctx, r, false, func(c check.Check) ([]check.Candidate, error) { return c.Endpoint(ctx, env, visit) })
	if p.capped[t.route] && r.interruption(ctx) == nil {
		p.probeCapped(ctx, env, r)
	}
}

func (p *Phase) testInput(ctx context.Context, env check.Env, t task, r *taskResult) {
	route := p.surface.Routes[t.route]
	screening, sender, err := t.group.screen(ctx, env, p.target.Users.Of(route.As), route.Template, t.input)
	if err != nil {
		r.failAll(err)
		return
	}
	env.Sender = sender
	p.runInputChecks(ctx, env, r, screening)
	if r.interruption(ctx) != nil {
		return
	}
	if r.judged, err = p.judgeInput(ctx, env, route, screening, sender); err != nil {
		r.failAll(err)
	}
}

// runInputChecks gives a candidate for each of the inputs that the screening probes together.
func (p *Phase) runInputChecks(ctx context.Context, env check.Env, r *taskResult, s *check.Screening) {
	var proved []string
	p.runChecks(ctx, r, false, func(c check.Check) ([]check.Candidate, error) {
		if slices.ContainsFunc(c.YieldsTo, func(id string) bool { return slices.Contains(proved, id) }) {
			return nil, check.Skipped("Another flaw of the input would answer these probes too, or run them. Mend it, and scan again.")
		}
		found, err := c.Input(ctx, env, s)
		if len(found) > 0 && !found[0].Suspected {
			proved = append(proved, c.ID)
		}
		if together := s.Claim.Template.Together; len(found) > 0 && len(together) > 0 {
			found = found[0].Split(together)
		}
		return found, err
	})
}

// runChecks runs the task's checks in turn, until one is interrupted, or else all together.
func (p *Phase) runChecks(ctx context.Context, r *taskResult, together bool, test func(check.Check) ([]check.Candidate, error)) {
	candidates := make([][]check.Candidate, len(r.checks))
	r.failures = make([]error, len(r.checks))
	run := func(i int) {
		r.failures[i] = p.target.Recover(func() (err error) {
			candidates[i], err = test(r.checks[i])
			return err
		})
	}
	var running sync.WaitGroup
	for i := range r.checks {
		if together {
			running.Go(func() { run(i) })
		} else if run(i); phase.Interruption(ctx, r.failures[i]) != nil {
			break
		}
	}
	running.Wait()
	r.found = slices.Concat(candidates...)
}

func (r *taskResult) failAll(err error) { r.failures = slices.Repeat([]error{err}, len(r.checks)) }

// interruption says why the task was stopped, or is nil.
func (r *taskResult) interruption(ctx context.Context) (stop error) {
	for _, failure := range r.failures {
		stop = cmp.Or(stop, phase.Interruption(ctx, failure))
	}
	if r.capped != nil {
		stop = cmp.Or(stop, phase.Interruption(ctx, r.capped.failure))
	}
	return stop
}

// mayGoBetter reports whether the target was late, or a route that worked in the crawl has only just failed.
func (r *taskResult) mayGoBetter(p *Phase, t task) bool {
	if slices.ContainsFunc(r.failures, gate.IsLate) {
		return true
	}
	if r.judged.refusal == nil || !r.judged.refusal.Incomplete || r.judged.refusal == &turnedDown {
		return false
	}
	route := p.surface.Routes[t.route]
	return !route.SignIn && RefusalByStatus(route, route.Baseline.Status) == nil
}
