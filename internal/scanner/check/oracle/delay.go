package oracle

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

const (
	// screeningDelay is the delay of a search's first probe, which only decides whether to measure.
	screeningDelay = 700 * time.Millisecond
	// A reply may be this much sooner or later than the delay explains.
	early, late = 150 * time.Millisecond, 250 * time.Millisecond
	// Load only ever adds time, so a few late replies are asked for again. An early one refutes.
	spareRequests = 3
	// maxRuns allows for a page that uses the value in several statements.
	maxRuns = 3
)

// whenSteady is the remedy for a trial of delays that could not tell.
const whenSteady = "Scan again when the application answers steadily."

// Delays is the proof that a reply's time follows the delay that a probe asks for.
type Delays struct {
	// Name is that of its kind, and Interpreter says what waits.
	Name, Interpreter string
	// Payloads wait for SECONDS.
	Payloads Payloads
}

// seconds writes a delay as probes do, always with the same length.
func seconds(delay time.Duration) string { return strconv.FormatFloat(delay.Seconds(), 'f', 2, 64) }

// Kind gives the kind of proof.
func (d Delays) Kind() check.Kind {
	return check.Kind{Name: d.Name, Version: 1, Costly: true, Try: d.try}
}

// Search costs one request for each payload that causes no delay.
func (d Delays) Search(ctx context.Context, env check.Env, checkID string, s *check.Screening, signs ...Sign) ([]check.Candidate, error) {
	kind := d.Kind()
	kind.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		probe, err := d.ask(ctx, env, claim, screeningDelay)
		if err != nil || !IsLate(probe.Reply, min(s.Baseline.Elapsed, s.Marked.Elapsed, s.Quoted.Elapsed)) {
			return check.Attempt{Probe: probe}, err
		}
		return d.try(ctx, env, claim)
	}
	return d.Payloads.search(ctx, env, checkID, kind.SkippedInDoubt(whenSteady), s, signs)
}

// Waits gives the values that an input with no sign of being read would get. IsLate tells a reply that waited for one.
func (d Delays) Waits(env check.Env, claim check.Claim) (values []string) {
	for _, p := range d.Payloads {
		if p.Unread && (numbers.MatchString(claim.Value()) || !slices.Contains(p.Needs, "number")) {
			values = append(values, Fill(strings.ReplaceAll(p.Pattern, "SECONDS", seconds(screeningDelay)), env, claim))
		}
	}
	return values
}

// IsLate reports whether a reply to a probe that asked for a short delay is worth measuring.
func IsLate(reply *endpoint.Response, usual time.Duration) bool {
	return reply.Elapsed >= max(screeningDelay, screeningDelay-early+usual)
}

func (d Delays) ask(ctx context.Context, env check.Env, claim check.Claim, delay time.Duration) (check.Exchange, error) {
	p, known := d.Payloads.Find(claim.Technique)
	if !known {
		return check.Exchange{}, claim.UnknownTechnique()
	}
	return env.Send(ctx, claim.Probe(Fill(strings.ReplaceAll(p.Pattern, "SECONDS", seconds(delay)), env, claim)))
}

// try asks for three random delays among controls. A control is the same probe
// with a delay of zero, so that a filter which is slow on its words shows nothing.
func (d Delays) try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	control, err := d.ask(ctx, env, claim, 0)
	if err != nil {
		return check.Attempt{}, err
	}
	again, err := d.ask(ctx, env, claim, 0)
	if err != nil {
		return check.Attempt{}, err
	}
	usual := min(control.Reply.Elapsed, again.Reply.Elapsed)
	draw := func(low, high int) time.Duration { return time.Duration(between(low, high)) * 10 * time.Millisecond }
	plan := []time.Duration{draw(115, 135), 0, draw(42, 52), 0, 0, draw(75, 90), 0}

	attempt := check.Attempt{Control: &control}
	var runs int64
	var seen []string
	restarted := false
	for step, spare := 0, spareRequests; step < len(plan); {
		delay := plan[step]
		exchange, err := d.ask(ctx, env, claim, delay)
		if err != nil {
			return check.Attempt{}, err
		}
		extra := exchange.Reply.Elapsed - usual
		if step == 0 {
			attempt.Probe, runs = exchange, min(max(int64((extra+early)/delay), 1), maxRuns)
		}
		off := extra - time.Duration(runs*int64(delay))
		switch {
		case off < -early && exchange.Reply.Elapsed >= time.Duration(runs*int64(delay)) && !restarted:
			// It waited long enough, so it was the controls that were late.
			usual, step, seen, restarted = exchange.Reply.Elapsed-time.Duration(runs*int64(delay)), 0, nil, true
			continue
		case off < -early && step == 0 && exchange.Reply.Elapsed < delay:
			return attempt, nil
		case off < -early, off > late && spare == 0:
			attempt.Doubt = "The replies' times varied too much to tell whether they follow the delay."
			return attempt, nil
		case off > late:
			spare--
			continue
		case delay > 0:
			seen = append(seen, seconds(exchange.Reply.Elapsed)+" s for a delay of "+seconds(delay)+" s")
		}
		step++
	}
	attempt.Shown, attempt.CurlLimit = true, "the evidence is how much longer its reply takes than the control's"
	attempt.Evidence = fmt.Sprintf("The reply took %s, and about %s s for none.", strings.Join(seen, ", "), seconds(usual))
	attempt.Detail = "The probe asks the " + d.Interpreter + " to wait, and the control asks the same with a delay of zero. " +
		"The replies' times followed three different delays, with six controls around them."
	return attempt, nil
}
