package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

// Everywhere is the route of a site-wide fault.
const Everywhere = "*"

// MaxPlaces bounds the routes that a site-wide fault lists, and the pages that its proof tries.
const MaxPlaces = 100

// Identity is what makes two candidates, or two findings, the same. It is
// comparable, and does not depend on the order of a crawl.
type Identity struct {
	Origin string        `json:"origin"`
	Check  string        `json:"check"`
	Method string        `json:"method"`
	Route  string        `json:"route"`
	Input  outcome.Input `json:"input"`
}

// Candidate is a suspected flaw with the proof that will decide it. It survives
// a trip through JSON, and holds nothing of a reply.
type Candidate struct {
	Identity Identity `json:"identity"`
	// URL is one real address where the flaw shows, without the probe.
	URL string `json:"url"`
	// Places are the routes of a fault that has several: the first hundred, sorted.
	Places []string      `json:"places,omitempty"`
	Proof  outcome.Proof `json:"proof"`
	// Tentative is set when the flaw may be in another input of the request instead. A failed proof is then no lead.
	Tentative bool `json:"tentative,omitempty"`
	// Suspected is set when the search met a flaw that it could not prove, so that a lead is expected.
	Suspected bool `json:"suspected,omitempty"`
}

// NewCandidate makes the candidate for a flaw at the claim's route and input.
func NewCandidate(checkID string, kind Kind, claim Claim) Candidate {
	t := claim.Template
	return Candidate{
		Identity: Identity{
			Origin: t.Origin(), Check: checkID, Method: t.Method, Route: t.RouteOf(claim.Input),
			Input: outcome.Input{In: string(claim.Input.In), Name: claim.Input.Name},
		},
		URL:   t.URL,
		Proof: outcome.Proof{Kind: kind.Name, Version: kind.Version, Params: claim.Encode()},
	}
}

// Split gives a candidate for each of the inputs that were probed together. Validation finds which have the flaw.
func (c Candidate) Split(inputs []endpoint.Input) []Candidate {
	claim := c.Claim()
	candidates := make([]Candidate, len(inputs))
	for i, in := range inputs {
		claim.Input = in
		candidates[i] = NewCandidate(c.Identity.Check, Kind{Name: c.Proof.Kind, Version: c.Proof.Version}, claim)
		candidates[i].Tentative = len(inputs) > 1
	}
	return candidates
}

// NewSiteWide makes the candidate for one place of a site-wide fault.
func NewSiteWide(checkID string, kind Kind, claim Claim) Candidate {
	if claim.Template.Method == http.MethodGet && claim.Template.Token == nil {
		claim.Pages = []string{claim.Template.URL}
		claim.PageClaims = map[string]PageClaim{claim.Template.URL: {claim.Technique, claim.Baseline}}
	}
	c := NewCandidate(checkID, kind, claim)
	c.Identity.Method, c.Identity.Route = http.MethodGet, Everywhere
	c.Places = []string{claim.Template.Route}
	return c
}

// Encode gives the claim as a proof's params.
func (c Claim) Encode() json.RawMessage {
	c.Template.Inputs = nil
	params, _ := json.Marshal(c) // Strings, numbers and their containers always encode.
	return params
}

// Merge joins two candidates that have one Identity. Any order or grouping of
// merges gives the same result, and merging a candidate again changes nothing.
func Merge(a, b Candidate) Candidate {
	claim, pagesA := splitPages(a)
	claimB, pagesB := splitPages(b)
	if compareClaims(b.claims(claimB)[0], a.claims(claim)[0]) < 0 {
		a, b, claim, claimB = b, a, claimB, claim
	}
	merged := a
	merged.Places = firstOfUnion(a.Places, b.Places)
	if a.Identity.Route != Everywhere {
		if screenA, screenB := screenOf(claim), screenOf(claimB); screenA != screenB {
			merged.Places = firstOfUnion(merged.Places, []string{screenA, screenB})
		}
		return merged.withClaimsOf(claim, b, claimB)
	}
	claim.Pages = firstOfUnion(slices.Collect(maps.Keys(pagesA)), slices.Collect(maps.Keys(pagesB)))
	if len(claim.Pages) == 0 {
		return merged
	}
	claim.PageClaims = map[string]PageClaim{}
	for _, page := range claim.Pages {
		seen, inA := pagesA[page]
		if other, inB := pagesB[page]; !inA || (inB && fmt.Sprint(other) < fmt.Sprint(seen)) {
			seen = other
		}
		claim.PageClaims[page] = seen
	}
	merged.Proof.Params = claim.Encode()
	return merged
}

func splitPages(c Candidate) (claim Claim, pages map[string]PageClaim) {
	_ = json.Unmarshal(c.Proof.Params, &claim) // Validation reports params that do not decode.
	pages = make(map[string]PageClaim, len(claim.Pages))
	for _, page := range claim.Pages {
		pages[page] = cmp.Or(claim.PageClaims[page], PageClaim{claim.Technique, claim.Baseline})
	}
	claim.Pages, claim.PageClaims = nil, nil
	return claim, pages
}

// screenOf gives a claim's route with the commands that choose its screen, but for the input itself.
func screenOf(claim Claim) string {
	t := claim.Template
	t.Inputs = slices.DeleteFunc(t.Parameters(), func(in endpoint.Input) bool { return in == claim.Input })
	return strings.TrimSuffix(t.Route+"?"+crawl.Route{Template: t}.Commands(), "?")
}

// Covering gives the candidate that also stands for other, which is the same flaw on another route.
func (c Candidate) Covering(other Candidate) Candidate {
	c.Places = firstOfUnion(slices.Concat(c.Places, other.Places), []string{c.Identity.Route, other.Identity.Route})
	return c.withClaimsOf(c.Claim(), other, other.Claim())
}

// Claim gives the params of the candidate's proof, without its pages.
func (c Candidate) Claim() Claim {
	claim, _ := splitPages(c)
	return claim
}

// UsesToken reports whether a request of the proof needs a fresh anti-forgery token.
func (c Candidate) UsesToken() bool {
	return slices.ContainsFunc(c.claims(c.Claim()), func(each OtherClaim) bool { return each.Claim.Template.Token != nil })
}

// As names the identity that the proof's request is sent as.
func (c Candidate) As() string { return c.Claim().Template.As }

func firstOfUnion(a, b []string) []string {
	union := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
	return union[:min(len(union), MaxPlaces)]
}

// Lead records that the candidate did not become a finding. The caller redacts it.
func (c Candidate) Lead(reason string) outcome.Lead {
	return outcome.Lead{
		Check: c.Identity.Check, Method: c.Identity.Method, URL: c.URL,
		Parameter: c.Identity.Input.Name, Reason: reason,
	}
}
