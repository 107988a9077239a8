package discover

import (
	"net/http"
	"slices"

	"assay/internal/scanner/check"
)

const maxSections = 300

// referencePage is a page kept for recognising its origin later.
type referencePage struct {
	// Route indexes the routes, of which the shallowest come first.
	Route int `json:"route"`
	check.ReferencePage
}

// noteReferencePage keeps the shallowest working pages of each origin and section, whatever the
// order in which they are visited.
func (p *Phase) noteReferencePage(route int, claim check.Claim) {
	t := claim.Template
	if t.Method != http.MethodGet || t.Token != nil || t.SignIn || t.As != "" || claim.Baseline.Status != http.StatusOK ||
		claim.Digest.Len() == 0 {
		return
	}
	page := referencePage{route, check.ReferencePage{URL: t.URL, Baseline: claim.Baseline, Digest: claim.Digest}}
	for _, key := range []string{t.Origin(), check.Section(t)} {
		kept, known := p.state.ReferencePages[key]
		if key == "" || (!known && key != t.Origin() && len(p.state.ReferencePages) >= maxSections) {
			continue
		}
		kept = append(slices.DeleteFunc(slices.Clone(kept), func(r referencePage) bool { return r.Route == route }), page)
		slices.SortFunc(kept, func(a, b referencePage) int { return a.Route - b.Route })
		p.state.ReferencePages[key] = kept[:min(len(kept), check.MaxReferencePages)]
	}
}

// PagesOf gives the reference pages of an origin, or of a check.Section.
func (r *Result) PagesOf(key string) (pages []check.ReferencePage) {
	for _, kept := range r.ReferencePages[key] {
		pages = append(pages, kept.ReferencePage)
	}
	return pages
}
