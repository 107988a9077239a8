package scanner

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/portscan"
)

// task is one unit of discovery: a service, an origin, an endpoint, or one input of an endpoint.
type task struct {
	// service or site is set for the first two; route indexes state.Routes for the others.
	service *portscan.Service
	site    string
	route   int
	// input is zero for an endpoint's task.
	input endpoint.Input
	// round orders the tasks breadth first.
	round int
}

func (t task) onRoute() bool { return t.site == "" && t.service == nil }

// ambientRound puts headers and cookies after every route's own inputs.
const ambientRound = 1 << 16

// planDiscovery lists the tasks, and rules out the routes that the present
// scope and write policy refuse. Those keep their tasks' places, so that a
// narrower configuration does not shift the record of what is done.
func (s *Scan) planDiscovery() {
	s.tasks, s.parts, s.capped = nil, nil, map[int]bool{}
	if s.state.Crawl != nil {
		return
	}
	for i := range s.state.Routes {
		route := &s.state.Routes[i]
		probe := route.Request()
		probe.Probe = true
		if g := s.userOf(route.As).gate; route.NotTested == "" {
			if refusal := g.Decline(probe); refusal != nil {
				route.NotTested = refusal.Reason
			} else if g.Capped(probe) {
				s.capped[i] = true
			}
		}
		s.tasks = append(s.tasks, task{route: i})
		for n, in := range route.Inputs {
			if in.In == endpoint.Header || in.In == endpoint.Cookie {
				n += ambientRound
			}
			s.tasks = append(s.tasks, task{route: i, input: in, round: n + 1})
		}
	}
	slices.SortStableFunc(s.tasks, func(a, b task) int { return cmp.Compare(a.round, b.round) })
	sites := make([]task, len(s.state.Sites))
	for i, address := range s.state.Sites {
		sites[i].site = address
	}
	for i := range s.state.Services {
		sites = append(sites, task{service: &s.state.Services[i]})
	}
	s.tasks = append(sites, s.tasks...)
	s.planParts()
}

// sites gives the address at which each origin in scope is checked.
func (s *Scan) sites() []string {
	addresses := []string{s.cfg.Target}
	for _, origin := range s.gate.Scope().Origins()[1:] {
		addresses = append(addresses, origin+"/")
	}
	return addresses
}

func (s *Scan) isRunnable(t task) bool {
	if s.cfg.DryRun || !t.onRoute() {
		return !s.cfg.DryRun
	}
	// The endpoint's task tests the inputs of a creating form.
	return s.state.Routes[t.route].NotTested == "" && (!s.capped[t.route] || t.input == endpoint.Input{})
}

func (s *Scan) checksFor(t task) []check.Check {
	return slices.DeleteFunc(slices.Clone(s.checks), func(c check.Check) bool {
		switch {
		case s.unmetNeed(c) != "":
			return true
		case t.service != nil:
			return c.Service == nil
		case t.site != "":
			return c.Site == nil
		case c.SiteWide && s.state.Routes[t.route].As != "":
			// A site-wide proof asks for all of its pages as one user.
			return true
		case t.input == endpoint.Input{}:
			return c.Endpoint == nil
		default:
			return c.Input == nil
		}
	})
}

func (s *Scan) pendingTasks() []unit {
	s.reopenLapsed()
	// Most headers cost only their screening, so theirs are the units that fill the end best.
	var focused, others, headers []unit
	inFocus := s.covering(s.plan.Focus...)
	for i, t := range s.tasks {
		if s.state.TasksDone.has(i) || !s.isRunnable(t) {
			continue
		}
		units := &others
		if len(s.plan.Focus) > 0 && t.onRoute() && inFocus(s.state.Routes[t.route]) {
			units = &focused
		} else if t.input.In == endpoint.Header {
			units = &headers
		}
		*units = append(*units, unit{
			usesToken: t.onRoute() && s.state.Routes[t.route].Token != nil,
			run:       func(ctx context.Context) (func(), error) { return s.runTask(ctx, i, t) },
			giveUp: func(reason error) {
				for _, c := range s.checksFor(t) {
					s.count(c.ID, reason)
				}
				s.state.TasksDone.set(i)
			},
		})
	}
	return slices.Concat(focused, s.pendingParts(false), others, headers)
}

// runTask reads state.Routes without the lock, since they do not change during discovery.
func (s *Scan) runTask(ctx context.Context, index int, t task) (commit func(), err error) {
	u := s.users[0]
	if t.onRoute() {
		u = s.userOf(s.state.Routes[t.route].As)
	}
	probes, began := &probeCounter{next: u.sender}, u.period()
	checks := s.checksFor(t)
	env := s.checkEnv(u)
	env.Sender, env.Survey = probes, s.survey()
	test, page, prepareErr := s.prepare(ctx, env, t)
	if prepareErr != nil {
		test = func(check.Check) ([]check.Candidate, error) { return nil, prepareErr }
	}
	found, failures, stop := s.runChecks(ctx, checks, test, t.site != "")
	isCapped, cappedErr := t.onRoute() && s.capped[t.route], prepareErr
	if isCapped && stop == nil && prepareErr == nil {
		var more []check.Candidate
		more, cappedErr = s.probeCapped(ctx, env, page)
		found, stop = append(found, more...), interruption(ctx, cappedErr)
	}
	if stop != nil {
		return func() { s.addCandidates(found) }, stop
	}
	return func() {
		s.addCandidates(found)
		if s.triesAgain(strconv.Itoa(index), failures...) {
			return
		}
		for i, c := range checks {
			s.count(c.ID, failures[i])
		}
		if isCapped {
			s.countCapped(cappedErr)
		}
		if u.keeper != nil && !s.redone.has(index) {
			s.unconfirmed = append(s.unconfirmed, finishedTask{index, u, began, u.period()})
		}
		if t.onRoute() {
			s.state.Firewall.add(s.state.Routes[t.route], t.input, probes)
		}
		if page != nil {
			s.noteLandmark(t.route, page.Claim)
		}
		if page != nil && page.Access != nil {
			s.noteAccess(*page.Access)
		}
		s.state.TasksDone.set(index)
	}, nil
}

// prepare sends the requests that a task's checks share, and gives the
// function that runs one check on them. An endpoint's task also gives its visit.
func (s *Scan) prepare(ctx context.Context, env check.Env, t task) (func(check.Check) ([]check.Candidate, error), *check.Visit, error) {
	if t.service != nil {
		return func(c check.Check) ([]check.Candidate, error) { return c.Service(ctx, env, s.cfg.Target, *t.service) }, nil, nil
	}
	if t.site != "" {
		return func(c check.Check) ([]check.Candidate, error) { return c.Site(ctx, env, t.site) }, nil, nil
	}
	template := s.state.Routes[t.route].Template
	if t.input == (endpoint.Input{}) {
		visit, err := check.Fetch(ctx, env, template)
		if err == nil {
			if visit.Route = s.state.Routes[t.route]; t.route < len(s.state.Sightings) {
				visit.Seen = s.state.Sightings[t.route]
			}
		}
		return func(c check.Check) ([]check.Candidate, error) { return c.Endpoint(ctx, env, visit) }, visit, err
	}
	screening, err := check.Screen(ctx, env, template, t.input)
	return func(c check.Check) ([]check.Candidate, error) { return c.Input(ctx, env, screening) }, nil, err
}

func (s *Scan) addCandidates(candidates []check.Candidate) {
	for _, c := range candidates {
		id := c.Identity
		key := strings.Join([]string{id.Check, id.Origin, id.Route, id.Method, id.Input.In, id.Input.Name}, "\n")
		if earlier, known := s.state.Candidates[key]; known {
			c = check.Merge(earlier, c)
		}
		s.state.Candidates[key] = c
	}
}

func (s *Scan) finishDiscovery(budgetSpent bool) {
	s.foldAmbientCandidates()
	if budgetSpent {
		s.warn(budgetWarning("The budget was spent before every input had been tested."))
	}
	for _, t := range s.state.Tallies {
		if t.Ran > 0 {
			return
		}
	}
	if len(s.state.Candidates) == 0 && !budgetSpent && !s.cfg.DryRun {
		s.state.Failure = "Nothing could be tested: no check got an answer from the target. Scan again when the application is up."
	}
}
