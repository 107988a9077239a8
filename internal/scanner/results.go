package scanner

import (
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/phase/coverage"
)

// Progress counts the work so far. PhaseDone is that of the phase that ran
// last; during a crawl it is an estimate, and may fall.
func (s *Scan) Progress() outcome.Progress {
	s.runner.Lock()
	defer s.runner.Unlock()
	p := outcome.Progress{Requests: s.target.Gate.Requests(), ModelTokens: s.team.Usage().TotalTokens}
	s.recon.Progress(&p)
	p.TestsCompleted, p.TestsTotal = s.discovery.CountTests()
	p.ProofsReplayed, p.ProofsTotal = s.validation.CountProofs()
	switch {
	case !s.recon.Over():
	case slices.Index(spec.Phases, s.state.Phase) < s.state.Finished:
		p.PhaseDone = 1
	case s.state.Phase == spec.Discovery:
		p.PhaseDone = float64(p.TestsCompleted) / float64(max(1, p.TestsTotal))
	default:
		p.PhaseDone = float64(p.ProofsReplayed) / float64(max(1, p.ProofsTotal))
	}
	return p
}

// Findings lists what has been validated so far. The list only grows, holds
// each identity once, and a finding does not change after it has appeared.
func (s *Scan) Findings() []outcome.Finding {
	s.runner.Lock()
	defer s.runner.Unlock()
	return append([]outcome.Finding{}, s.state.Findings...)
}

// Unconfirmed lists the replayed deviations from rules that no user vouches for. None of them is a finding.
func (s *Scan) Unconfirmed() []outcome.Unconfirmed {
	s.runner.Lock()
	defer s.runner.Unlock()
	return s.validation.Unconfirmed()
}

// Retests lists the results for recalled findings so far. The list only grows,
// holds each key once, and a result does not change after it has appeared. When
// validation has ended, every recalled key has one.
func (s *Scan) Retests() []outcome.Retest {
	s.runner.Lock()
	defer s.runner.Unlock()
	return append([]outcome.Retest{}, s.state.Retests...)
}

// Endpoints lists the surface found so far, shallowest first.
func (s *Scan) Endpoints() []outcome.Endpoint {
	s.runner.Lock()
	surface := s.recon.Surface()
	s.runner.Unlock()
	return coverage.Endpoints(s.target, surface)
}

// Coverage says what has been tested so far, what has not, and why. Its lists are never nil.
func (s *Scan) Coverage() outcome.Coverage {
	s.runner.Lock()
	defer s.runner.Unlock()
	return s.report().Coverage()
}

// Inputs gives the ledger: what has become of each input so far, for each class.
func (s *Scan) Inputs() []outcome.InputCoverage {
	s.runner.Lock()
	defer s.runner.Unlock()
	return s.report().Inputs()
}

func (s *Scan) report() coverage.Report {
	return coverage.Report{
		Target: s.target, Status: &s.state.Status, Surface: &s.state.Surface, Found: &s.state.Result, Discovery: s.discovery,
		Leads: s.state.Leads, Agents: s.agents,
	}
}

// Transcript lists what the agents and their model have said and done so far.
func (s *Scan) Transcript() []outcome.Turn { return s.team.Transcript() }

// RequestLog lists what has been sent so far, in this step and earlier ones.
func (s *Scan) RequestLog() outcome.RequestLog { return s.target.Gate.RequestLog() }
