package scanner

import (
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/crawl"
)

// Progress counts the work so far. PhaseDone is that of the phase that ran
// last; during a crawl it is an estimate, and may fall.
func (s *Scan) Progress() outcome.Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := outcome.Progress{
		Requests: s.gate.Requests(), EndpointsDiscovered: len(s.state.Routes) + len(s.state.Services), Technologies: append([]string{}, s.state.Technologies...),
		ProofsReplayed: s.state.Replayed + len(s.state.Retests), ModelTokens: s.team.Usage().TotalTokens,
	}
	p.ProofsTotal = p.ProofsReplayed + len(s.state.Candidates) + s.awaited
	p.TestsCompleted, p.TestsTotal = s.countTests()
	switch crawled := s.state.Crawl; {
	case crawled != nil:
		p.PhaseDone, p.EndpointsDiscovered = crawled.Done(), len(crawled.Routes)
		p.Technologies = append(p.Technologies, crawled.Notes.Technologies...)
	case slices.Index(spec.Phases, s.state.Phase) < s.state.Finished:
		p.PhaseDone = 1
	case s.state.Phase == spec.Discovery:
		p.PhaseDone = float64(p.TestsCompleted) / float64(max(1, p.TestsTotal))
	default:
		p.PhaseDone = float64(p.ProofsReplayed) / float64(max(1, p.ProofsTotal))
	}
	return p
}

// countTests counts one test for each check that a task runs.
func (s *Scan) countTests() (completed, total int) {
	type sort struct{ service, site, input, other bool }
	perTask := map[sort]int{}
	for i, t := range s.tasks {
		kind := sort{t.service != nil, t.site != "", t.input.In != "", t.onRoute() && s.state.Routes[t.route].As != ""}
		if _, known := perTask[kind]; !known {
			perTask[kind] = len(s.checksFor(t))
		}
		if s.state.TasksDone.has(i) {
			completed += perTask[kind]
		} else if s.isRunnable(t) {
			total += perTask[kind]
		}
	}
	for _, p := range s.parts {
		if s.state.PartsDone[p.key()] {
			completed++
		} else {
			total++
		}
	}
	return completed, completed + total
}

// Findings lists what has been validated so far. The list only grows, holds
// each identity once, and a finding does not change after it has appeared.
func (s *Scan) Findings() []outcome.Finding {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]outcome.Finding{}, s.state.Findings...)
}

// Transcript lists what the agents and their model have said and done so far.
func (s *Scan) Transcript() []outcome.Turn { return s.team.Transcript() }

// Endpoints lists the surface found so far, shallowest first.
func (s *Scan) Endpoints() []outcome.Endpoint {
	s.mu.Lock()
	routes, sightings, services := s.routes(), s.state.Sightings, s.serviceEndpoints()
	s.mu.Unlock()
	redactor := s.gate.Redactor()
	endpoints := make([]outcome.Endpoint, len(routes))
	for i, route := range routes {
		inputs := make([]outcome.Input, len(route.Inputs))
		for j, in := range route.Inputs {
			inputs[j] = outcome.Input{In: string(in.In), Name: redactor.Secrets(in.Name)}
		}
		endpoints[i] = outcome.Endpoint{
			Method: route.Method, URL: redactor.Text(route.URL), Path: redactor.Secrets(route.Route),
			Inputs: inputs, Status: route.Baseline.Status, NotTested: route.NotTested, SeenBy: []string{s.users[0].name},
		}
		endpoints[i].Effect = s.gate.Judge(route.Request()).Effect
		if refusal := s.holdOf(route); refusal != nil {
			endpoints[i].AllowWrite = refusal.AllowWrite
		}
		endpoints[i].Operation = redactor.Secrets(route.Operation)
		if i < len(sightings) {
			endpoints[i].SeenBy = seenBy(sightings[i])
		}
	}
	return append(endpoints, services...)
}

func (s *Scan) routes() []crawl.Route {
	if s.state.Crawl != nil {
		return s.state.Crawl.Surface(s.gate.Session().Acquired())
	}
	return s.state.Routes
}
