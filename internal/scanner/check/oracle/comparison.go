package oracle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/bits"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

// Condition is one request with a true or a false condition.
type Condition struct {
	Request endpoint.Request
	// Value is what the input holds, if that is one text.
	Value string
	Text  string
	// Fresh are the random texts in the condition. Without them, an echo of it is
	// the same on both sides. Where it is not, fragments that hold Echo are ignored.
	Fresh []string
	Echo  string
}

// Comparison is one way of asking true and false conditions.
type Comparison struct {
	Language string
	Build    func(holds bool) Condition
	// Decoy, if set, builds the same conditions with other signs for their quotes, which the language then takes for text.
	Decoy func(holds bool) Condition
	// Wording, if set, says how probe and control differ, with a %s for each one's condition.
	Wording string
	// Widens is set when the true condition can match records that the value does not.
	// That is only for a language that cannot write, in a form that is an error in those that can.
	Widens bool
	// Adds is set when the true condition adds an empty record to the value's none.
	Adds bool
	// Restores is set when a true condition counts only by bringing back something
	// of the baseline reply.
	Restores bool
	// Equals is set when the true condition is the value in another spelling, and so must get its very reply.
	Equals bool
	// Breaks is set besides when the false condition has the true one's words in an invalid order.
	Breaks bool
}

// run shows the flaw when some fragment is in every reply to a true condition
// and in no reply to a false one, or the other way round. Of s it needs
// only the Baseline, and that only if c.Restores.
func (c Comparison) run(ctx context.Context, env check.Env, s *check.Screening, pairs int) (check.Attempt, error) {
	var whenTrue, whenFalse side
	distinguishing := func() int { return len(whenTrue.only(whenFalse)) + len(whenFalse.only(whenTrue)) }
	if c.Restores {
		usual := diff.ContentOf(s.Baseline)
		distinguishing = func() int {
			restored := whenTrue.only(whenFalse)
			if c.Breaks && !s.ValueMatters {
				// An echo changes fragments one for one, and an error's message is a further one.
				return len(restored.Intersect(usual)) + max(0, len(whenFalse.only(whenTrue))-len(restored))
			}
			return len(restored.Intersect(usual))
		}
	}
	// Where every value has got one reply, only the false condition could get another.
	startsTrue := !c.Restores || s.Marked == nil || s.ValueMatters || s.Quoting.Breaks
	plausible := s.Marked == nil || (!c.Equals && !c.Widens && !c.Adds)
	for n, asked := 0, pairs; n < 2*pairs; n++ {
		holds := isLikeFirst(n) == startsTrue
		q := c.Build(holds)
		exchange, err := env.Send(ctx, q.Request)
		if err != nil {
			return check.Attempt{}, err
		}
		if n <= 1 && s.Marked != nil && c.refutedBy(s, q, holds, exchange.Reply) {
			return check.Attempt{Probe: exchange}, nil
		}
		plausible = plausible || c.isPlausible(s, q, holds, exchange.Reply)
		content := diff.ContentOf(exchange.Reply, q.Fresh...).Without(s.Noise)
		if q.Echo != "" {
			maps.DeleteFunc(content, func(f diff.Fragment, _ int) bool { return strings.Contains(strings.ToLower(f.Text), q.Echo) })
		}
		if holds {
			whenTrue.add(q.Text, exchange, content)
		} else {
			whenFalse.add(q.Text, exchange, content)
		}
		// Until both sides have had as many replies, one of them may count noise that the other has lost.
		if n > 0 && (n%2 == 1 || !c.Breaks) && distinguishing() == 0 {
			return check.Attempt{Probe: whenTrue.last}, nil
		}
		pairs = asked + pairsAgainst(whenTrue.unstable()+whenFalse.unstable())
	}
	if !plausible {
		return check.Attempt{Probe: whenTrue.last}, nil
	}
	if follows, err := c.followsDecoy(ctx, env, whenTrue.only(whenFalse), whenFalse.only(whenTrue)); follows || err != nil {
		return check.Attempt{Probe: whenTrue.last}, err
	}
	return c.describe(whenTrue, whenFalse, pairs), nil
}

// isLikeFirst divides requests between two kinds in the Thue-Morse order. It has no period, so servers that take turns cannot follow it.
func isLikeFirst(n int) bool { return bits.OnesCount(uint(n))%2 == 0 }

// followsDecoy reports whether the replies differ in the same way with no quotes to end a string, as those of a search engine would.
func (c Comparison) followsDecoy(ctx context.Context, env check.Env, onlyTrue, onlyFalse diff.Content) (bool, error) {
	if c.Decoy == nil {
		return false, nil
	}
	seen, err := env.SendAll(ctx, c.Decoy(true).Request, c.Decoy(false).Request)
	if err != nil {
		return false, err
	}
	whenTrue, whenFalse := diff.ContentOf(seen[0].Reply), diff.ContentOf(seen[1].Reply)
	return len(whenTrue.Minus(whenFalse).Intersect(onlyTrue))+len(whenFalse.Minus(whenTrue).Intersect(onlyFalse)) > 0, nil
}

// isPlausible reports whether a reply is the known one that its condition should get: two errors that
// differ show no condition. One such reply suffices, since noise may hide the likeness of the others.
func (c Comparison) isPlausible(s *check.Screening, q Condition, holds bool, reply *endpoint.Response) bool {
	if c.Equals {
		return holds && s.AnswersAsUsual(reply, q.Value)
	}
	return !holds && (!s.Upsets(reply, q.Value) || (c.Adds && reply.Status == s.Marked.Status))
}

// refutedBy reports whether one reply shows that the condition was not evaluated.
func (c Comparison) refutedBy(s *check.Screening, q Condition, holds bool, reply *endpoint.Response) bool {
	switch {
	case !holds:
		return c.Restores && !s.ValueMatters && s.FindsNothing(reply, q.Value)
	case c.Adds:
		return s.FindsNothing(reply, q.Value)
	case s.Quoting.Breaks && s.AnswersAsQuoted(reply, q.Value):
		return true
	case c.Widens && IsNumber(s.Claim.Value()):
		// In a number's place a word may fail the query, as too many records may.
		return s.AnswersAsUsual(reply, q.Value)
	case c.Widens:
		return s.FindsNothing(reply, q.Value)
	default:
		// It would have matched the value's records.
		return s.AnswersAsUnknown(reply, q.Value)
	}
}

// pairsAgainst gives the further pairs that keep the chance as low for any one
// of many unsteady fragments, as on a page of random text, as it is for a single one.
func pairsAgainst(unstable int) int { return (bits.Len(uint(unstable)) + 1) / 2 }

// side gathers the replies to the conditions of one truth value.
type side struct {
	// condition is the one that last sent.
	condition    string
	last         check.Exchange
	always, ever diff.Content
}

func (s *side) add(c string, exchange check.Exchange, content diff.Content) {
	if s.ever == nil {
		s.always, s.ever = content, diff.Content{}
	}
	s.condition, s.last, s.always = c, exchange, s.always.Intersect(content)
	maps.Copy(s.ever, content)
}

// unstable counts the fragments that came and went although the condition's truth stayed.
func (s *side) unstable() int { return len(s.ever) - len(s.always) }

// only gives what every reply of s holds and no reply of other.
func (s *side) only(other side) diff.Content { return s.always.Minus(other.ever) }

// describe keeps one short line as evidence, since the rest may be records. Of
// rows that the baseline value does not show, it keeps only one fragment.
func (c Comparison) describe(whenTrue, whenFalse side, pairs int) check.Attempt {
	detail := cmp.Or(c.Wording, "The probe adds the true "+c.Language+" condition %s to the value, and the control the false %s.") + " %s " +
		"The replies followed the condition in all of %d pairs with fresh values, so the server evaluates it."
	attempt := check.Attempt{
		Shown: true, Probe: whenTrue.last, Control: &whenFalse.last, Excerpt: check.EvidenceOnly,
		Detail: fmt.Sprintf(detail, whenTrue.condition, whenFalse.condition, "Their replies differ.", pairs),
	}
	if text := clearest(whenTrue.only(whenFalse), whenFalse.last.Reply.Text(), whenTrue.last.Reply.Text()); text != "" {
		attempt.Evidence = text
		if !c.Widens {
			attempt.Evidence = lineAround(whenTrue.last.Reply.Text(), text)
		}
		attempt.Detail = fmt.Sprintf(detail, whenTrue.condition, whenFalse.condition, `Only the probe's reply holds "`+text+`".`, pairs)
		return attempt
	}
	statusTrue, statusFalse := whenTrue.last.Reply.Status, whenFalse.last.Reply.Status
	attempt.Excerpt, attempt.Headers = check.NoBody, []string{"Location"}
	attempt.CurlLimit = "the evidence is how its reply differs from the control's"
	attempt.Evidence = "The reply to a false condition differs from this one."
	if statusTrue != statusFalse {
		attempt.Evidence = fmt.Sprintf("A true condition is answered with status %d and a false one with %d.", statusTrue, statusFalse)
	} else if text := clearest(whenFalse.only(whenTrue), whenTrue.last.Reply.Text(), whenFalse.last.Reply.Text()); text != "" {
		attempt.Evidence = "The reply lacks what a false condition gives: " + text
	}
	return attempt
}

// clearest picks a fragment that stands in own and nowhere in other, and
// prefers text to markup.
func clearest(fragments diff.Content, other, own string) string {
	const longest, maxTried = 120, 200
	best := ""
	inOrder := fragments.InOrder()
	for _, f := range inOrder[:min(len(inOrder), maxTried)] {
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
