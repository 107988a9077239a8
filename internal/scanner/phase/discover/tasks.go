package discover

import (
	"cmp"
	"net/http"
	"slices"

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
	// input is zero for an endpoint's task, and number is then wholeRoute instead of the input's index.
	input  endpoint.Input
	number int
	// round fixes the task's index, by which a checkpoint knows it.
	round int
	// group is set for a common header, when its task is handed out.
	group *headerGroup
}

func (t task) onRoute() bool { return t.site == "" && t.service == nil }

const wholeRoute = -1

// headerRound puts headers and cookies after every route's own inputs.
const headerRound = 1 << 16

// Plan lists the work, once the surface is final. Routes that are not tested keep
// their tasks' places, so that a narrower configuration does not shift the record of what is done.
func (p *Phase) Plan() {
	for _, address := range p.surface.Sites {
		p.tasks = append(p.tasks, task{site: address})
	}
	for i := range p.surface.Services {
		p.tasks = append(p.tasks, task{service: &p.surface.Services[i]})
	}
	working := map[string]bool{}
	for i, route := range p.surface.Routes {
		if status := route.Baseline.Status; status != 0 && status < http.StatusBadRequest {
			working[route.Origin()+route.Route] = true
		}
		probe := route.Request()
		probe.Probe = true
		if route.NotTested == "" && p.target.Users.Of(route.As).Gate.Capped(probe) {
			p.capped[i] = true
		}
		p.tasks = append(p.tasks, task{route: i, number: wholeRoute})
		for n, in := range route.Inputs {
			round := n + 1
			if !isParameter(in) {
				round += headerRound
			}
			p.tasks = append(p.tasks, task{route: i, input: in, number: n, round: round})
		}
	}
	p.isOnePage = len(working) == 1
	slices.SortStableFunc(p.tasks, func(a, b task) int { return cmp.Compare(a.round, b.round) })
	for i, t := range p.tasks {
		if t.onRoute() {
			p.taskIndex[inputKey(t.route, t.number)] = i
		}
	}
	p.planOrder()
	p.planParts()
}

// earlyRoutes is the number of routes on which a header or a cookie has its turn among the first inputs.
// Code that reads one is often shared by all pages.
const earlyRoutes = 2

// planOrder gives every screen's first input a turn before any screen's second, however many templates a screen has.
func (p *Phase) planOrder() {
	passes, counts := make([]int, len(p.tasks)), map[string]int{}
	firstRoutes := p.firstRoutes()
	for i, t := range p.tasks {
		p.order, passes[i] = append(p.order, i), t.round
		switch {
		case t.round > 0 && t.round < headerRound && p.isRunnable(t):
			screen := p.surface.Routes[t.route].Script() + " " + p.surface.Routes[t.route].Commands()
			counts[screen]++
			passes[i] = counts[screen]
		case t.round > headerRound && slices.Contains(firstRoutes[t.input], t.route):
			passes[i] = 1
		case t.round > headerRound:
			passes[i] = headerRound + t.route // They share a screening.
		}
	}
	slices.SortStableFunc(p.order, func(a, b int) int { return cmp.Compare(passes[a], passes[b]) })
}

// firstRoutes gives the earlyRoutes of each header and cookie.
func (p *Phase) firstRoutes() map[endpoint.Input][]int {
	first := map[endpoint.Input][]int{}
	for i, route := range p.surface.Routes {
		for _, in := range route.Inputs {
			if !isParameter(in) && len(first[in]) < earlyRoutes && p.isRunnable(task{route: i, input: in}) {
				first[in] = append(first[in], i)
			}
		}
	}
	return first
}

func (p *Phase) isRunnable(t task) bool {
	if p.target.Config.DryRun || !t.onRoute() {
		return !p.target.Config.DryRun
	}
	// The endpoint's task tests the inputs of a creating form.
	return p.surface.Routes[t.route].NotTested == "" && (!p.capped[t.route] || t.input == endpoint.Input{})
}

func (p *Phase) checksFor(t task) []check.Check {
	return slices.DeleteFunc(slices.Clone(p.target.Checks), func(c check.Check) bool {
		switch {
		case p.target.UnmetNeed(c) != "":
			return true
		case t.service != nil:
			return c.Service == nil
		case t.site != "":
			return c.Site == nil
		case c.SiteWide && p.surface.Routes[t.route].As != "":
			// A site-wide proof asks for all of its pages as one user.
			return true
		case t.input == endpoint.Input{}:
			return c.Endpoint == nil
		default:
			return c.Input == nil || (c.Applies != nil && !c.Applies(p.surface.Routes[t.route].Template, t.input))
		}
	})
}
