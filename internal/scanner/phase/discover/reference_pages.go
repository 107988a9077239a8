package discover

import (
	"net/http"
	"slices"

	"assay/internal/scanner/check"
)

// referencePage is a page kept for recognising its origin later.
type referencePage struct {
	// Route indexes the routes, of which the shallowest come first.
	Route int `json:"route"`
	check.ReferencePage
}

// noteReferencePage keeps the shallowest working pages of each origin, whatever the
// order in which they are visited.
func (p *Phase) noteReferencePage(route int, claim check.Claim) {
	t := claim.Template
	if t.Method != http.MethodGet || t.Token != nil || t.SignIn || t.As != "" || claim.Baseline.Status != http.StatusOK ||
		claim.Digest.Len() == 0 {
		return
	}
	kept := p.state.ReferencePages[t.Origin()]
	kept = append(kept, referencePage{route, check.ReferencePage{URL: t.URL, Baseline: claim.Baseline, Digest: claim.Digest}})
	slices.SortFunc(kept, func(a, b referencePage) int { return a.Route - b.Route })
	p.state.ReferencePages[t.Origin()] = kept[:min(len(kept), check.MaxReferencePages)]
}
