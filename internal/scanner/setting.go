package scanner

import (
	"net/http"
	"slices"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/proof"
)

// landmark is a page kept for recognising its origin later.
type landmark struct {
	// Route indexes state.Routes, where the shallowest come first.
	Route int `json:"route"`
	check.Landmark
}

// noteLandmark keeps the shallowest working pages of each origin, whatever the
// order in which they are visited.
func (s *Scan) noteLandmark(route int, claim check.Claim) {
	t := claim.Template
	if t.Method != http.MethodGet || t.Token != nil || t.SignIn || t.As != "" || claim.Usual.Status != http.StatusOK || claim.Marks.Len() == 0 {
		return
	}
	kept := s.state.Landmarks[t.Origin()]
	kept = append(kept, landmark{route, check.Landmark{URL: t.URL, Usual: claim.Usual, Marks: claim.Marks}})
	slices.SortFunc(kept, func(a, b landmark) int { return a.Route - b.Route })
	s.state.Landmarks[t.Origin()] = kept[:min(len(kept), check.MaxLandmarks)]
}

// prover gathers what the scan knows of an origin. It takes the lock.
func (s *Scan) prover(u *user, sender gate.Sender, origin string) proof.Prover {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := u.loginState()
	p := proof.Prover{
		Sender: sender, Env: s.checkEnv(u), Redactor: s.gate.Redactor(),
		Setting:     check.Setting{Witness: monitor.Witness{URL: state.Witness, Member: state.Member}},
		Credentials: u.keeper != nil, LoginLost: state.Lost, Firewall: s.state.Firewall.blocksNearlyAll(),
	}
	if state.StrangerBody != 0 {
		// A later scan cannot use a witness that differs only in its content.
		p.Setting.Witness = monitor.Witness{}
	}
	for _, kept := range s.state.Landmarks[origin] {
		p.Setting.Landmarks = append(p.Setting.Landmarks, kept.Landmark)
	}
	return p
}
