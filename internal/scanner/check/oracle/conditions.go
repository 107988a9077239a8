package oracle

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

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
	Name, Language string
	// Payloads compare DIFFERENCE with RESULT, which are equal or not. Or they have a Control, whose syntax is invalid.
	// NONCE is a fresh word, and SAMEFOLDER a step of a path that changes nothing.
	Payloads Payloads
	// For gives the comparison of a technique that is not among them, or false if there is none. It may be nil.
	For func(env check.Env, claim check.Claim) (Comparison, bool)
	// Retired are techniques that stored proofs may name, and that are no longer sent.
	Retired []string
}

// Kind gives the kind of proof.
func (c Conditions) Kind() check.Kind { return c.kind(nil, replayPairs) }

// Search tries the payloads that the screening calls for. It lets most be dismissed after one request, or one pair.
func (c Conditions) Search(ctx context.Context, env check.Env, checkID string, s *check.Screening,
	signs ...Sign) ([]check.Candidate, error) {
	return c.Payloads.search(ctx, env, checkID, c.kind(s, searchPairs), s, signs)
}

// SearchWith tries these techniques instead.
func (c Conditions) SearchWith(ctx context.Context, env check.Env, checkID string, s *check.Screening,
	techniques ...string) ([]check.Candidate, error) {
	return check.FirstShown(ctx, env, checkID, c.kind(s, searchPairs), s.Claim, techniques)
}

// SearchLogin tries one technique, and only if a quote has broken the reply. A login that refuses quotes loses one attempt to it.
func (c Conditions) SearchLogin(ctx context.Context, env check.Env, checkID string, s *check.Screening,
	technique string) ([]check.Candidate, error) {
	if !s.Quoting.Breaks || s.Filtered(s.Quoted) != nil {
		return nil, nil
	}
	return c.SearchWith(ctx, env, checkID, s, technique)
}

// kind has no screening in a replay.
func (c Conditions) kind(s *check.Screening, pairs int) check.Kind {
	return check.Kind{Name: c.Name, Version: 1, Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		comparison, known := c.comparison(env, claim)
		switch {
		case slices.Contains(c.Retired, claim.Technique), known && comparison.Widens && !OnlyReads(claim.Template):
			return Withheld(ctx, env, claim,
				"The proof's condition could match other records if the input writes, so it was not sent, and no other probe showed the flaw.")
		case !known:
			return check.Attempt{}, claim.UnknownTechnique()
		}
		if s != nil {
			return comparison.run(ctx, env, s, pairs)
		}
		comparison.Decoy = nil
		var baseline *endpoint.Response
		if comparison.Restores {
			exchange, err := env.SendProbe(ctx, claim.Template)
			if err != nil {
				return check.Attempt{}, err
			}
			baseline = exchange.Reply
		}
		return comparison.run(ctx, env, &check.Screening{Baseline: baseline}, pairs)
	}}
}

func (c Conditions) comparison(env check.Env, claim check.Claim) (Comparison, bool) {
	p, known := c.Payloads.Find(claim.Technique)
	if !known {
		if c.For == nil {
			return Comparison{}, false
		}
		return c.For(env, claim)
	}
	comparison := Comparison{Language: c.Language, Widens: p.Widens, Adds: p.Adds, Equals: p.Equals, Wording: p.Wording}
	comparison.Build = p.conditions(env, claim, strings.NewReplacer())
	if p.Control != "" && strings.ContainsAny(p.Pattern, allQuotes) {
		comparison.Decoy = p.conditions(env, claim, withoutQuotes)
	}
	// Echoes of a pattern and of its control differ. Unless they change each time or are ignored, only a reply that works again counts.
	varies := strings.Contains(p.Pattern, "NONCE") || strings.Contains(p.Pattern, "SAMEFOLDER")
	if comparison.Restores = p.Control != "" && p.Echo == "" && !varies; comparison.Restores {
		comparison.Breaks = true
		comparison.Wording = cmp.Or(p.Wording, "The probe has %s, which is valid in "+c.Language+", and the control %s, which is not.")
	}
	return comparison, true
}

const allQuotes = "'\"`"

var withoutQuotes = strings.NewReplacer("'", ".", `"`, ".", "`", ".")

// conditions gives a Comparison's Build, for the payload's patterns as change leaves them.
func (p Payload) conditions(env check.Env, claim check.Claim, change *strings.Replacer) func(holds bool) Condition {
	turn := 0
	return func(holds bool) Condition {
		turn++
		pattern, numbers := p.Pattern, NewSubtraction(holds)
		if p.Control != "" && !holds {
			pattern = p.Control
		}
		pattern = strings.NewReplacer("DIFFERENCE", numbers[0]+"-"+numbers[1], "RESULT", numbers[2],
			"NONCE", env.FreshMarker(), "SAMEFOLDER", sameFolder(turn)).Replace(change.Replace(pattern))
		value := Fill(pattern, env, claim)
		return Condition{Request: claim.Probe(value), Value: value, Text: shown(pattern, env, claim), Fresh: numbers[:], Echo: p.Echo}
	}
}

// sameFolder gives a part of a path that leads nowhere else, in another spelling for each turn of a comparison.
func sameFolder(turn int) string {
	spellings := []string{"./", ".//", "././", ".///", ".//./"}
	return spellings[turn%len(spellings)]
}

// shown gives what a pattern adds to the value.
func shown(pattern string, env check.Env, claim check.Claim) string {
	return strings.TrimSpace(Fill(strings.TrimPrefix(pattern, "VALUE"), env, claim))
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

func between(low, high int) int { return low + rand.IntN(high-low) }
