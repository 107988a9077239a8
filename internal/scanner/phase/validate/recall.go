package validate

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/logic"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/proof"
)

// earlierFinding is a finding of an earlier scan that has no result yet.
type earlierFinding struct {
	key string
	// digest tells apart the entries that share a key.
	digest [sha256.Size]byte
	// identity has the origin where it is tried, which is empty if there is none.
	identity check.Identity
	// keepsKey is set when a secret was taken out of the identity, so that only the key still ties the flaw to its triage.
	keepsKey bool
	// stored is nil when it cannot be tried, and obstacle then says why.
	stored   *proof.Stored
	obstacle string
}

// Recall adds earlier findings to test again, but for the keys that have a result.
func (p *Phase) Recall(earlier []outcome.Earlier) {
	done, keys, entries := p.retestedKeys(), map[string]bool{}, map[[sha256.Size]byte]bool{}
	for _, r := range p.earlier {
		keys[r.key], entries[r.digest] = true, true
	}
	for _, e := range earlier {
		digest := sha256.Sum256(fmt.Appendf(nil, "%#v", e))
		if done[e.Key] || entries[digest] {
			continue
		}
		if !keys[e.Key] {
			p.awaited++
		}
		keys[e.Key], entries[digest] = true, true
		placed := p.place(e)
		for _, r := range p.eachClaim(placed) {
			r.digest, r.keepsKey = digest, placed.keepsKey
			p.earlier = append(p.earlier, r)
		}
	}
	if p.status.Finished == len(spec.Phases) {
		p.abandonRetests("The scan had ended before this finding was recalled. Retest it, or scan again.")
	}
}

func (p *Phase) retestedKeys() map[string]bool {
	keys := make(map[string]bool, len(p.state.Retests))
	for _, r := range p.state.Retests {
		keys[r.Key] = true
	}
	return keys
}

// place decides where an earlier finding is tried, and reads its proof.
func (p *Phase) place(e outcome.Earlier) earlierFinding {
	r := earlierFinding{key: e.Key, identity: check.Identity{Check: e.Check, Method: e.Method, Route: e.Route, Input: e.Input}}
	switch origins := p.target.Gate.Scope().Origins(); {
	case slices.Contains(origins, e.Origin):
		r.identity.Origin = e.Origin
	case e.Portable && e.OnTarget:
		r.identity.Origin = origins[0]
	default:
		r.obstacle = "The finding's origin is not in scope. Scan that origin, or add it to scope.origins."
		return r
	}
	if shown := p.asShown(r.identity); shown != r.identity || e.Fingerprint != "" {
		r.identity, r.keepsKey = shown, true
	}
	err := p.target.Recover(func() (err error) {
		r.stored, err = proof.Load(p.target.Checks, e.Replayable, r.identity.Origin, p.target.Marker)
		return err
	})
	switch {
	case p.target.Config.DryRun:
		r.obstacle = phase.DryRunReason
	case err != nil:
		r.obstacle = unreadable
	case p.target.LeftOut(e.Check) != "":
		r.obstacle = "The finding's check did not run. " + p.target.LeftOut(e.Check)
	case r.stored.OnService() && !p.target.TriesPorts():
		r.obstacle = "The finding is about a service of the host. Scan with type network or full."
	case !r.stored.OnService() && p.target.Config.Type == spec.Network:
		r.obstacle = "The finding is about the web application. Scan with type web or full."
	case p.isOfChangedRule(r.stored):
		r.obstacle = "The finding's typed rule has been changed, and the new one is tested instead. " +
			"If the old one was wrong, mark the finding as a false positive."
	case r.stored.Check().AnyRequest && p.target.UnmetNeed(r.stored.Check()) != "":
		r.obstacle = "The proof cannot be replayed in this scan. " + p.target.UnmetNeed(r.stored.Check())
	}
	if r.obstacle != "" {
		r.stored = nil
	}
	return r
}

// isOfChangedRule does not take a rule that the scan merely lacks for one that was withdrawn: a replay needs no rules.
func (p *Phase) isOfChangedRule(stored *proof.Stored) bool {
	old, isTyped := logic.TypedRuleOf(stored.Claim())
	rules := p.target.Config.Rules
	return isTyped && slices.ContainsFunc(rules, old.SameSubject) &&
		!slices.ContainsFunc(rules, func(r spec.Rule) bool { return r.ID() == old.ID() })
}

// asShown gives an identity as its finding has it.
func (p *Phase) asShown(id check.Identity) check.Identity {
	redactor := p.target.Gate.Redactor()
	id.Route, id.Input.Name = redactor.Name(id.Route), redactor.Name(id.Input.Name)
	return id
}

// eachClaim gives an entry for each claim of a finding's proof, so that the worst of their results is the finding's.
func (p *Phase) eachClaim(r earlierFinding) []earlierFinding {
	if r.stored == nil {
		return []earlierFinding{r}
	}
	var entries []earlierFinding
	for _, stored := range r.stored.Each() {
		entry := earlierFinding{key: r.key, identity: r.identity, stored: stored}
		if p.target.Users.Named(stored.As()) == nil {
			entry.stored = nil
			entry.obstacle = fmt.Sprintf("The flaw was found as the identity %.60q. Give it in identities, and test again.", stored.As())
		}
		entries = append(entries, entry)
	}
	if r.stored.Partial() {
		entries = append(entries, earlierFinding{key: r.key, identity: r.identity, obstacle: proof.PlacesLeftOut})
	}
	return entries
}

// awaiting gives the recalled findings that have no result.
func (p *Phase) awaiting() []bundle {
	done := p.retestedKeys()
	p.earlier = slices.DeleteFunc(p.earlier, func(r earlierFinding) bool { return done[r.key] })
	return bundles(p.earlier)
}

// abandonRetests gives every awaited finding the result that needs no request.
func (p *Phase) abandonRetests(reason string) {
	proved := p.provedIdentities()
	for _, b := range p.awaiting() {
		p.record(b.untried(proved, reason))
	}
}

// record takes the results of all the entries of one bundle.
func (p *Phase) record(results []outcome.Retest) {
	results = worstByKey(results)
	for i, r := range results {
		results[i].Reason = p.target.Gate.Redactor().Name(r.Reason)
	}
	p.state.Retests = append(p.state.Retests, results...)
	p.awaited -= len(results)
}
