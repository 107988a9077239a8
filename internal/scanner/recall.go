package scanner

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/proof"
)

// recalled is an earlier finding that has no result yet.
type recalled struct {
	key string
	// digest tells apart the entries that share a key.
	digest [sha256.Size]byte
	// identity has the origin where it is tried, which is empty if there is none.
	identity check.Identity
	// stored is nil when it cannot be tried, and obstacle then says why.
	stored   *proof.Stored
	obstacle string
}

// Recall gives the scan findings of earlier scans to test again, after its own
// candidates. The list is not in the checkpoint: give it after Open in every
// step of validation, before Run. Keys that have a result are not tried again.
//
// Entries may share a key, as the proofs of one site-wide fault do. The key has
// one result: Vulnerable if any entry is, else Inconclusive if any is, else Fixed.
func (s *Scan) Recall(earlier []outcome.Earlier) {
	s.mu.Lock()
	defer s.mu.Unlock()
	done, keys, entries := s.retestedKeys(), map[string]bool{}, map[[sha256.Size]byte]bool{}
	for _, r := range s.recalled {
		keys[r.key], entries[r.digest] = true, true
	}
	for _, e := range earlier {
		digest := sha256.Sum256(fmt.Appendf(nil, "%#v", e))
		if done[e.Key] || entries[digest] {
			continue
		}
		if !keys[e.Key] {
			s.awaited++
		}
		keys[e.Key], entries[digest] = true, true
		r := s.place(e)
		r.digest = digest
		s.recalled = append(s.recalled, r)
	}
	if s.state.Finished == len(spec.Phases) {
		s.abandonRetests("The scan had ended before this finding was recalled. Retest it, or scan again.")
	}
}

// Retests lists the results for recalled findings so far. The list only grows,
// holds each key once, and a result does not change after it has appeared. When
// validation has ended, every recalled key has one.
func (s *Scan) Retests() []outcome.Retest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]outcome.Retest{}, s.state.Retests...)
}

func (s *Scan) retestedKeys() map[string]bool {
	keys := make(map[string]bool, len(s.state.Retests))
	for _, r := range s.state.Retests {
		keys[r.Key] = true
	}
	return keys
}

// place decides where an earlier finding is tried, and reads its proof.
func (s *Scan) place(e outcome.Earlier) recalled {
	r := recalled{key: e.Key, identity: check.Identity{Check: e.Check, Method: e.Method, Route: e.Route, Input: e.Input}}
	switch origins := s.gate.Scope().Origins(); {
	case slices.Contains(origins, e.Origin):
		r.identity.Origin = e.Origin
	case e.Portable && e.OnTarget:
		r.identity.Origin = origins[0]
	default:
		r.obstacle = "The finding's origin is not in scope. Scan that origin, or add it to scope.origins."
		return r
	}
	err := s.recovering(func() (err error) {
		r.stored, err = proof.Load(e.Replayable, r.identity.Origin, s.marker)
		return err
	})
	switch {
	case s.cfg.DryRun:
		r.obstacle = dryRunProbesNothing
	case err != nil:
		r.obstacle = unreadable
	case r.stored.OnService() && !s.triesPorts():
		r.obstacle = "The finding is about a service of the host. Scan with type network or full."
	case !r.stored.OnService() && s.cfg.Type == spec.Network:
		r.obstacle = "The finding is about the web application. Scan with type web or full."
	case r.stored.Check().AnyRequest && s.unmetNeed(r.stored.Check()) != "":
		r.obstacle = "The proof cannot be replayed in this scan. " + s.unmetNeed(r.stored.Check())
	case s.userNamed(r.stored.As()) == nil:
		r.obstacle = fmt.Sprintf("The flaw was found as the identity %.60q. Give it in identities, and test again.", r.stored.As())
	}
	if r.obstacle != "" {
		r.stored = nil
	}
	return r
}

// awaiting gives the recalled findings that have no result.
func (s *Scan) awaiting() []bundle {
	done := s.retestedKeys()
	s.recalled = slices.DeleteFunc(s.recalled, func(r recalled) bool { return done[r.key] })
	return bundles(s.recalled)
}

func (s *Scan) provedIdentities() map[check.Identity]bool {
	proved := make(map[check.Identity]bool, len(s.state.Findings))
	for _, f := range s.state.Findings {
		proved[check.Identity{Origin: f.Origin, Check: f.Check, Method: f.Method, Route: f.Route, Input: f.Input}] = true
	}
	return proved
}

// abandonRetests gives every awaited finding the result that needs no request.
func (s *Scan) abandonRetests(reason string) {
	proved := s.provedIdentities()
	for _, b := range s.awaiting() {
		s.record(b.untried(proved, reason))
	}
}

// record takes the results of all the entries of one bundle.
func (s *Scan) record(results []outcome.Retest) {
	results = worstByKey(results)
	s.state.Retests = append(s.state.Retests, results...)
	s.awaited -= len(results)
}
