package scanner

import (
	"time"

	"assay/internal/scanner/phase"
)

// What later work is taken to cost, when a stage asks for more than its share. Each
// is about twice the usual, since the stage goes on to find more for that work to do.
const (
	requestsPerInput, requestsPerRoute, requestsPerForm, requestsPerProof = 30, 4, 60, 40
	// lastRequests are for the checks that run last, and retestRequests for earlier findings, which are not known yet.
	lastRequests, retestRequests = 200, 200
	// A proof may wait for a delay or a browser, beside others.
	waitPerProof, leastWait = time.Second, 10 * time.Second
)

// extension gives nil in a scan with agents, which have their own use for what is left.
func (s *Scan) extension(upTo float64, reserve func() phase.Cost) *phase.Extension {
	if s.agents.On() {
		return nil
	}
	return &phase.Extension{UpTo: upTo, Reserve: reserve}
}

func (s *Scan) costOfValidation() phase.Cost {
	proofs := len(s.state.Candidates)
	return phase.Cost{Requests: retestRequests + requestsPerProof*proofs, Waiting: leastWait + time.Duration(proofs)*waitPerProof}
}

// costAfterProbes counts on the checks that run last to read each page again, and to store probes in each form and look for them.
func (s *Scan) costAfterProbes() phase.Cost {
	requests := lastRequests + len(s.state.Routes)
	for _, route := range s.state.Routes {
		if route.NotTested == "" && route.MayWrite() {
			requests += requestsPerForm
		}
	}
	return s.costOfValidation().Plus(phase.Cost{Requests: requests})
}

func (s *Scan) costAfterCrawl() phase.Cost {
	cost := s.costAfterProbes()
	for _, route := range s.recon.Surface().Routes {
		if route.NotTested == "" {
			cost.Requests += requestsPerRoute + requestsPerInput*len(route.Parameters())
		}
	}
	return cost
}
