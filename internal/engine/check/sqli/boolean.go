package sqli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"assay/internal/engine/check"
)

// A fragment that comes and goes at random follows n pairs of conditions with
// a chance of at most 2/4^n. A finding needs a search and a replay: ten pairs.
const (
	searchPairs = 3
	replayPairs = 7
)

func booleanKind() check.Kind {
	return check.Kind{Name: "sql-boolean", Version: 1, Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Trial, error) {
		return compareConditions(ctx, env, claim, nil, replayPairs)
	}}
}

// compareConditions shows the flaw when some fragment is in every reply to a
// true condition and in no reply to a false one, or the other way round.
func compareConditions(ctx context.Context, env check.Env, claim check.Claim, noise check.Noise, pairs int) (check.Trial, error) {
	i := slices.IndexFunc(techniques, func(t technique) bool { return t.name == claim.Technique })
	if i < 0 || (techniques[i].widens && !onlyReads(claim.Template)) {
		return check.Trial{}, claim.UnknownTechnique()
	}
	var whenTrue, whenFalse side
	for n, asked := 0, pairs; n < 2*pairs; n++ {
		// The Thue-Morse order has no period, so servers that take turns cannot follow it.
		holds := bits.OnesCount(uint(n))%2 == 0
		c := newCondition(holds)
		exchange, err := env.Send(ctx, claim.Probe(claim.Value()+techniques[i].with(c, env.Marker)))
		if err != nil {
			return check.Trial{}, err
		}
		// Without its numbers, an echo of the probe is the same on both sides.
		content := check.ContentOf(exchange.Reply, c[:]...).Without(noise)
		if holds {
			whenTrue.add(c, exchange, content)
		} else {
			whenFalse.add(c, exchange, content)
		}
		if n > 0 && len(whenTrue.only(whenFalse))+len(whenFalse.only(whenTrue)) == 0 {
			return check.Trial{Probe: whenTrue.last}, nil
		}
		pairs = asked + pairsAgainst(whenTrue.unsteady()+whenFalse.unsteady())
	}
	return describe(whenTrue, whenFalse, pairs, techniques[i].widens), nil
}

// pairsAgainst gives the further pairs that keep the chance as low for any one
// of many unsteady fragments, as on a page of random text, as it is for a single one.
func pairsAgainst(unsteady int) int { return (bits.Len(uint(unsteady)) + 1) / 2 }

// side gathers the replies to the conditions of one truth value.
type side struct {
	// condition is the one that last sent.
	condition    condition
	last         check.Exchange
	always, ever check.Content
}

func (s *side) add(c condition, exchange check.Exchange, content check.Content) {
	if s.ever == nil {
		s.always, s.ever = content, check.Content{}
	}
	s.condition, s.last, s.always = c, exchange, s.always.Intersect(content)
	maps.Copy(s.ever, content)
}

// unsteady counts the fragments that came and went although the condition's truth stayed.
func (s *side) unsteady() int { return len(s.ever) - len(s.always) }

// only gives what every reply of s holds and no reply of other.
func (s *side) only(other side) check.Content { return s.always.Minus(other.ever) }

// describe keeps one short line as evidence, since the rest may be records. Of
// rows that the ordinary value does not show, it keeps only one fragment.
func describe(whenTrue, whenFalse side, pairs int, widened bool) check.Trial {
	const detail = "The probe adds the true SQL condition %s to the value, and the control the false %s. %s " +
		"The replies followed the condition in all of %d pairs with fresh numbers, so the database evaluates it."
	trial := check.Trial{
		Shown: true, Probe: whenTrue.last, Control: &whenFalse.last, Excerpt: check.EvidenceOnly,
		Detail: fmt.Sprintf(detail, whenTrue.condition, whenFalse.condition, "Their replies differ.", pairs),
	}
	if text := clearest(whenTrue.only(whenFalse), whenFalse.last.Reply.Text(), whenTrue.last.Reply.Text()); text != "" {
		trial.Evidence = text
		if !widened {
			trial.Evidence = lineAround(whenTrue.last.Reply.Text(), text)
		}
		trial.Detail = fmt.Sprintf(detail, whenTrue.condition, whenFalse.condition, `Only the probe's reply holds "`+text+`".`, pairs)
		return trial
	}
	statusTrue, statusFalse := whenTrue.last.Reply.Status, whenFalse.last.Reply.Status
	trial.Excerpt, trial.Headers = check.NoBody, []string{"Location"}
	trial.Evidence = "The reply to a false condition differs from this one."
	if statusTrue != statusFalse {
		trial.Evidence = fmt.Sprintf("A true condition is answered with status %d and a false one with %d.", statusTrue, statusFalse)
	} else if text := clearest(whenFalse.only(whenTrue), whenTrue.last.Reply.Text(), whenFalse.last.Reply.Text()); text != "" {
		trial.Evidence = "The reply lacks what a false condition gives: " + text
	}
	return trial
}

// clearest picks a fragment that stands in own and nowhere in other, and
// prefers text to markup.
func clearest(fragments check.Content, other, own string) string {
	const longest, mostTried = 120, 200
	best := ""
	inOrder := fragments.InOrder()
	for _, f := range inOrder[:min(len(inOrder), mostTried)] {
		if len(f.Text) > longest || !strings.Contains(own, f.Text) || strings.Contains(other, f.Text) {
			continue
		}
		if !strings.Contains(own, "<"+f.Text+">") {
			return f.Text
		}
		best = cmp.Or(best, f.Text)
	}
	return best
}
