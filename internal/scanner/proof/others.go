package proof

import (
	"slices"

	"assay/internal/scanner/check"
)

// maxOthersBytes keeps a proof with many large forms small enough to store.
const maxOthersBytes = 64 << 10

// PlacesLeftOut is why a Partial proof cannot show a fix.
const PlacesLeftOut = "The flaw was seen in more places than its proof can hold, so not all were tried. " +
	"If a scan of them finds nothing, " + markFixed + "."

// Partial reports whether the finding lists a place for which its proof has no claim.
func (s *Stored) Partial() bool { return s.claim.Partial }

// Each gives the finding as led by each of its claims in turn. It is fixed only if all of them are.
func (s *Stored) Each() []*Stored {
	all := []*Stored{s}
	own := check.OtherClaim{Kind: s.kind.Name, Version: s.kind.Version, Claim: s.claim.Alone(), LoggedIn: s.loggedIn}
	for i, other := range s.claim.Others {
		led := *s
		_, led.kind, _ = check.Set{s.owner}.Kind(other.Kind, other.Version) // Load has seen that it is known.
		led.claim, led.loggedIn = other.Claim, other.LoggedIn
		led.claim.Others = slices.Concat([]check.OtherClaim{own}, s.claim.Others[:i], s.claim.Others[i+1:])
		led.claim.Marker, led.claim.Partial, led.claim.SiteState = s.claim.Marker, s.claim.Partial, s.claim.SiteState
		led.claim.Secrets, led.claim.SealedSecrets = s.claim.Secrets, s.claim.SealedSecrets
		// What is public to one user's request says nothing of another's.
		led.claim.SiteState.Public = s.claim.SiteState.Public && led.As() == s.As()
		all = append(all, &led)
	}
	return all
}

// withStorableOthers notes which of the further claims were made with a login, and keeps as many as fit.
// The first always stays: when another claim leads, it is that of the finding's route.
func (p Prover) withStorableOthers(claim check.Claim) check.Claim {
	others, size := slices.Clone(claim.Others), 0
	for i, other := range others {
		if size += len(other.Claim.Encode()); size > maxOthersBytes && i > 0 {
			others, claim.Partial = others[:i], true
			break
		}
		others[i].LoggedIn = other.LoggedIn || p.logsIn(other.Claim.Template.As)
	}
	claim.Others = others
	return claim
}

// logsIn takes "" for the scan's own user.
func (p Prover) logsIn(name string) bool {
	user, known := check.Find(p.Env.Users, func(u check.User) bool { return name == "" || u.Name == name })
	return known && user.Authentication != nil
}
