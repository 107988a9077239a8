package discover

import (
	"net/http"
	"slices"

	"assay/internal/scanner/check"
)

// landmark is a page kept for recognising its origin later.
type landmark struct {
	// Route indexes state.Routes, where the shallowest come first.
	Route int `json:"route"`
	check.ReferencePage
}

// noteLandmark keeps the shallowest working pages of each origin, whatever the
// order in which they are visited.
func (p *Phase) noteLandmark(route int, claim check.Claim) {
	t := claim.Template
	if t.Method != http.MethodGet || t.Token != nil || t.SignIn || t.As != "" || claim.Baseline.Status != http.StatusOK || claim.Digest.Len() == 0 {
		return
	}
	kept := p.state.Landmarks[t.Origin()]
	kept = append(kept, landmark{route, check.ReferencePage{URL: t.URL, Baseline: claim.Baseline, Digest: claim.Digest}})
	slices.SortFunc(kept, func(a, b landmark) int { return a.Route - b.Route })
	p.state.Landmarks[t.Origin()] = kept[:min(len(kept), check.MaxReferencePages)]
}
