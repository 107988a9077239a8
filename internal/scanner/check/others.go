package check

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
)

// MaxOthers bounds the further claims of a proof.
const MaxOthers = 40

// OtherClaim is a proof's flaw on another screen or route. Its claim has no Others and no SiteState.
type OtherClaim struct {
	Kind    string `json:"kind"`
	Version int    `json:"version"`
	Claim   Claim  `json:"claim"`
	// Tentative and Suspected are those of its candidate.
	Tentative bool `json:"tentative,omitempty"`
	Suspected bool `json:"suspected,omitempty"`
	// LoggedIn is added when the claim becomes part of a finding's proof.
	LoggedIn bool `json:"logged_in,omitempty"`
}

// Proof gives the proof of that claim alone.
func (o OtherClaim) Proof() outcome.Proof {
	return outcome.Proof{Kind: o.Kind, Version: o.Version, Params: o.Claim.Encode()}
}

// Alone gives the claim without what it holds for a whole proof.
func (c Claim) Alone() Claim {
	c.Others, c.Partial, c.SiteState, c.Secrets, c.SealedSecrets = nil, false, SiteState{}, nil, nil
	return c
}

// claims gives the candidate's own claim, which the caller has decoded, and then its others.
func (c Candidate) claims(claim Claim) []OtherClaim {
	own := OtherClaim{Kind: c.Proof.Kind, Version: c.Proof.Version, Claim: claim.Alone(), Tentative: c.Tentative, Suspected: c.Suspected}
	return append([]OtherClaim{own}, claim.Others...)
}

// ledBy gives the candidate with these claims, of which the first is its own.
func (c Candidate) ledBy(claims []OtherClaim, partial bool) Candidate {
	own := claims[0]
	own.Claim.Others, own.Claim.Partial = claims[1:], partial
	c.Proof, c.Tentative, c.Suspected = own.Proof(), own.Tentative, own.Suspected
	return c
}

// Fallbacks gives the candidate as led by each of its other claims that is more than a suspicion.
func (c Candidate) Fallbacks() []Candidate {
	var fallbacks []Candidate
	claim := c.Claim()
	claims := c.claims(claim)
	for i, other := range claims {
		if i > 0 && !other.Suspected {
			fallback := c.ledBy(slices.Concat(claims[i:i+1], claims[:i], claims[i+1:]), claim.Partial)
			fallback.URL = other.Claim.Template.URL
			fallbacks = append(fallbacks, fallback)
		}
	}
	return fallbacks
}

// withClaimsOf adds another candidate's claims. The best of each listed place comes first. Any room that
// is left goes to those with another query, since a screen may be chosen by more than a command.
func (c Candidate) withClaimsOf(own Claim, other Candidate, theirs Claim) Candidate {
	all := slices.Concat(c.claims(own), other.claims(theirs))
	slices.SortFunc(all[1:], compareClaims)
	var firsts, variants []OtherClaim
	screens, queries := map[string]bool{}, map[[2]string]bool{}
	for _, each := range all {
		screen := screenOf(each.Claim)
		_, query, _ := strings.Cut(each.Claim.Template.URL, "?")
		if each.Claim.Input.Name != "" {
			_, query, _ = strings.Cut(each.Claim.Probe("").URL, "?")
		}
		if !screens[screen] {
			firsts = append(firsts, each)
		} else if !queries[[2]string{screen, query}] {
			variants = append(variants, each)
		}
		screens[screen], queries[[2]string{screen, query}] = true, true
	}
	kept := slices.Concat(firsts, variants)
	return c.ledBy(kept[:min(len(kept), 1+MaxOthers)], own.Partial || theirs.Partial || len(firsts) > 1+MaxOthers)
}

// compareClaims puts first the claim that should lead a proof.
func compareClaims(a, b OtherClaim) int {
	order := cmp.Or(falseFirst(a.Suspected, b.Suspected), cmp.Compare(a.Claim.Template.URL, b.Claim.Template.URL), cmp.Compare(a.Kind, b.Kind))
	if order != 0 {
		return order
	}
	return cmp.Or(bytes.Compare(a.Claim.Encode(), b.Claim.Encode()), falseFirst(a.Tentative, b.Tentative))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
