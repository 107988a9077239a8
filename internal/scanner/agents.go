package scanner

import (
	"context"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/gate"
)

// whyNoAgents is "" in a scan that has them.
func whyNoAgents(cfg spec.Scan, env Env) string {
	switch {
	case cfg.DryRun:
		return dryRunProbesNothing
	case env.Model == nil:
		return "No model is configured: set ASSAY_MODEL_PROVIDER and ASSAY_MODEL."
	case cfg.HiddenFromModel:
		return "The target lets no model see it: set its allow_model ceiling."
	case cfg.Type == spec.Network:
		return "A scan of type network tests no web application: use type web or full."
	default:
		return ""
	}
}

// agentStage is the work of some agents. Running out of time ends them, and not the phase.
func (s *Scan) agentStage(share float64, caps gate.Caps, roles ...agent.Role) stage {
	return stage{share: share, caps: caps, pending: func() []unit { return s.pendingMoves(roles) }, cutShort: func() {
		for _, role := range roles {
			s.team.Stop(role, "Its share of the scan's time or requests is spent. Raise limits.max_duration_seconds or limits.max_requests, or use a deeper mode.")
		}
	}}
}

func (s *Scan) pendingMoves(roles []agent.Role) []unit {
	if s.state.Failure != "" || s.state.Opening {
		return nil
	}
	var units []unit
	bench := s.bench()
	for _, role := range roles {
		move, pending := s.team.Next(role, bench)
		if !pending {
			continue
		}
		units = append(units, unit{
			alone:  move.UsesTarget,
			giveUp: func(reason error) { s.team.Stop(role, "It could not go on: "+explain(reason)+". Scan again.") },
			run: func(ctx context.Context) (func(), error) {
				commit, err := move.Run(ctx)
				if err != nil {
					return nil, err
				}
				return func() { s.take(commit()) }, nil
			},
		})
	}
	return units
}

func (s *Scan) bench() agent.Bench {
	bench := agent.Bench{
		Env: s.partEnv(), Technologies: s.state.Technologies, Leads: slices.Clone(s.state.Leads),
		Checks: slices.DeleteFunc(slices.Clone(s.checks), func(c check.Check) bool { return s.unmetNeed(c) != "" }),
	}
	if crawled := s.state.Crawl; crawled != nil {
		bench.Env.Survey.Routes, bench.Technologies, bench.Fetcher = s.routes(), crawled.Notes.Technologies, new(s.fetcher(s.users[0]))
	}
	for _, key := range s.candidateKeys() {
		if id := s.state.Candidates[key].Identity.Check; !slices.Contains(bench.Suspected, id) {
			bench.Suspected = append(bench.Suspected, id)
		}
	}
	return bench
}

func (s *Scan) take(gains agent.Gains) {
	proved := s.provedIdentities()
	s.addCandidates(slices.DeleteFunc(gains.Candidates, func(c check.Candidate) bool { return proved[c.Identity] }))
	for _, page := range gains.Pages {
		// Access checks go by who was led where, which a model's choice of address must not alter.
		if page.Route != nil && slices.ContainsFunc(s.users, func(u *user) bool { return knows(s.crawlOf(u), *page.Route) }) {
			page.Route = nil
		}
		s.state.Crawl.Extend(page)
	}
}

func knows(crawled *crawl.State, route crawl.Route) bool {
	return crawled != nil && crawled.Knows(route)
}
