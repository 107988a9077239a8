package oracle

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// A fragment that comes and goes at random follows n pairs of conditions with
// a chance of at most 2/4^n. A finding needs a search and a replay: ten pairs.
const (
	searchPairs = 3
	replayPairs = 7
)

// Conditions is the proof that a reply follows true and false conditions.
type Conditions struct {
	// Name is that of its kind.
	Name string
	// For gives the comparison of the claim's technique, or false if there is none.
	For func(env check.Env, claim check.Claim) (Comparison, bool)
	// Retired are techniques that stored proofs may name, and that are no longer sent.
	Retired []string
}

// Kind gives the kind of proof.
func (c Conditions) Kind() check.Kind { return c.kind(nil, replayPairs) }

// Search tries the techniques in turn. The screening lets most be dismissed after one request, or one pair.
func (c Conditions) Search(ctx context.Context, env check.Env, checkID string, s *check.Screening,
	techniques []string) ([]check.Candidate, error) {
	return check.FirstShown(ctx, env, checkID, c.kind(s, searchPairs), s.Claim, techniques)
}

// kind has no screening in a replay.
func (c Conditions) kind(s *check.Screening, pairs int) check.Kind {
	return check.Kind{Name: c.Name, Version: 1, Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		comparison, known := c.For(env, claim)
		switch {
		case slices.Contains(c.Retired, claim.Technique), known && comparison.Widens && !MayWiden(claim.Template):
			return Withheld(ctx, env, claim,
				"The proof's condition could match other records if the input writes, so it was not sent, and no other probe showed the flaw.")
		case !known:
			return check.Attempt{}, claim.UnknownTechnique()
		}
		if s != nil {
			return comparison.run(ctx, env, s, pairs)
		}
		var baseline *endpoint.Response
		if comparison.Restores {
			exchange, err := env.Send(ctx, claim.Probe(claim.Value()))
			if err != nil {
				return check.Attempt{}, err
			}
			baseline = exchange.Reply
		}
		return comparison.run(ctx, env, &check.Screening{Baseline: baseline}, pairs)
	}}
}

// Subtraction is a condition: a subtraction with its result. True and false ones are made
// alike, of three different numbers, so only evaluating them tells them apart.
type Subtraction [3]string

// NewSubtraction gives a fresh one.
func NewSubtraction(holds bool) Subtraction {
	subtrahend, result := between(10_000, 20_000), between(30_000, 50_000)
	minuend := subtrahend + result
	if !holds {
		minuend += between(1, 100)
	}
	return Subtraction{strconv.Itoa(minuend), strconv.Itoa(subtrahend), strconv.Itoa(result)}
}

func (c Subtraction) String() string { return c[0] + "-" + c[1] + "=" + c[2] }

func between(low, high int) int { return low + rand.IntN(high-low) }
