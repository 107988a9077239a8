package oracle

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/scanner/check"
)

const (
	// steps take a fraction of a second on a server of today. Both counts have one length.
	manySteps, oneStep = "2000000", "0000001"
	// clearGap is how much later every reply to a probe must be than every reply to a control.
	clearGap = 100 * time.Millisecond
)

// Efforts is the proof by time for an interpreter that cannot sleep: a probe makes it count, and a control is the same with a count of one.
type Efforts struct {
	// Name is that of its kind, and Interpreter says what counts.
	Name, Interpreter string
	// Payloads count to STEPS.
	Payloads Payloads
}

// Kind gives the kind of proof.
func (e Efforts) Kind() check.Kind {
	try := func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		return e.try(ctx, env, claim, replayPairs)
	}
	return check.Kind{Name: e.Name, Version: 1, Costly: true, Try: try}
}

// Search costs one request for each payload that takes no time.
func (e Efforts) Search(ctx context.Context, env check.Env, checkID string, s *check.Screening, signs ...Sign) ([]check.Candidate, error) {
	kind, usual := e.Kind(), []time.Duration{s.Baseline.Elapsed, s.Marked.Elapsed, s.Quoted.Elapsed}
	slices.Sort(usual)
	kind.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		probe, err := e.ask(ctx, env, claim, manySteps)
		if err != nil || probe.Reply.Elapsed < clearGap+usual[1] {
			return check.Attempt{Probe: probe}, err
		}
		return e.try(ctx, env, claim, searchPairs+1)
	}
	return e.Payloads.search(ctx, env, checkID, kind, s, signs)
}

func (e Efforts) ask(ctx context.Context, env check.Env, claim check.Claim, steps string) (check.Exchange, error) {
	p, known := e.Payloads.Find(claim.Technique)
	if !known {
		return check.Exchange{}, claim.UnknownTechnique()
	}
	return env.Send(ctx, claim.Probe(Fill(strings.ReplaceAll(p.Pattern, "STEPS", steps), env, claim)))
}

// try takes a quick reply to a probe as a refutation. Load only ever adds time, so a few slow controls are asked for again.
func (e Efforts) try(ctx context.Context, env check.Env, claim check.Claim, pairs int) (check.Attempt, error) {
	var attempt check.Attempt
	quickestProbe, slowestControl := time.Duration(1<<62), time.Duration(0)
	for n, spare := 0, spareRequests; n < 2*pairs; n++ {
		isProbe, steps := isLikeFirst(n), oneStep
		if isProbe {
			steps = manySteps
		}
		exchange, err := e.ask(ctx, env, claim, steps)
		switch {
		case err != nil:
			return check.Attempt{}, err
		case isProbe:
			attempt.Probe, quickestProbe = exchange, min(quickestProbe, exchange.Reply.Elapsed)
		case exchange.Reply.Elapsed+clearGap > quickestProbe && spare > 0:
			n, spare = n-1, spare-1
		default:
			attempt.Control, slowestControl = &exchange, max(slowestControl, exchange.Reply.Elapsed)
		}
		if quickestProbe < clearGap {
			return attempt, nil
		} else if slowestControl+clearGap > quickestProbe {
			attempt.Doubt = "The replies' times varied too much to tell whether they follow the count."
			return attempt, nil
		}
	}
	attempt.Shown, attempt.CurlLimit = true, "the evidence is how much longer its reply takes than the control's"
	attempt.Evidence = fmt.Sprintf("The reply took at least %s s, and at most %s s for a count of one.",
		seconds(quickestProbe), seconds(slowestControl))
	attempt.Detail = fmt.Sprintf("The probe asks the %s to count to %s, and the control asks the same with a count of one. "+
		"In %d pairs, every probe took longer than every control.", e.Interpreter, manySteps, pairs)
	return attempt, nil
}
