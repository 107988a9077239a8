// Package logic proves that an application breaks a rule that its user stated.
// Its checks search for nothing: an agent proposes a Sequence, and the code here
// decides whether the rule forbids it and whether the application allowed it.
package logic

import (
	"context"
	"embed"
	"errors"
	"fmt"

	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
)

//go:embed advice
var advice embed.FS

// Class names these checks in coverage.
const Class = "business_logic"

// Deviation is a way of departing from a valid sequence.
type Deviation string

// The deviations.
const (
	// OtherUser has another user send the action.
	OtherUser Deviation = "other_user"
	// Tamper changes a value that the server should decide.
	Tamper Deviation = "tamper"
	// OutOfRange gives a field a number that the rule excludes.
	OutOfRange Deviation = "out_of_range"
	// Skip leaves out a step that must come before the action.
	Skip Deviation = "skip"
	// Repeat sends the action a second time.
	Repeat Deviation = "repeat"
	// Late sends the action after a step that should rule it out.
	Late Deviation = "late"
)

var checkIDs = map[Deviation]string{
	OtherUser: "logic-other-user", Tamper: "logic-tampered-value", OutOfRange: "logic-out-of-range",
	Skip: "logic-skipped-step", Repeat: "logic-repeated-step", Late: "logic-late-step",
}

// Checks gives one check for each deviation, gravest first.
func Checks() []check.Check {
	var checks []check.Check
	for _, d := range []Deviation{OtherUser, Tamper, OutOfRange, Skip, Repeat, Late} {
		kinds := []check.Kind{kindOf(d)}
		checks = append(checks, check.Check{ID: checkIDs[d], Class: Class, Advice: advice, Proposed: true, AnyRequest: true, Kinds: kinds})
	}
	return checks
}

// CheckID gives the id of the deviation's check, or "".
func (d Deviation) CheckID() string { return checkIDs[d] }

func kindOf(deviation Deviation) check.Kind {
	return check.Kind{Name: checkIDs[deviation], Version: 1, Costly: true, Exclusive: true,
		Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
			s, err := sequenceOf(claim, deviation)
			if err != nil {
				return check.Attempt{}, err
			}
			result, err := try(ctx, env, s)
			if unfit, ok := errors.AsType[Unproved](err); ok {
				// A replay must not go on to send the action by itself.
				return check.Attempt{},
					check.Skipped(fmt.Sprintf("The sequence could not be judged: %s. Scan again with agents, or check it by hand.", unfit))
			}
			return result.Attempt, err
		}}
}

// Unproved says why a sequence shows neither that its rule is broken nor that it holds.
type Unproved string

func (u Unproved) Error() string { return string(u) }

func unproved(format string, args ...any) error { return Unproved(fmt.Sprintf(format, args...)) }

// Propose tries a sequence once. The candidate is nil when the application kept
// the rule. seen says what happened either way. The error is Unproved or the sender's.
func Propose(ctx context.Context, env check.Env, s Sequence) (candidate *check.Candidate, seen string, _ error) {
	result, err := try(ctx, env, s)
	if refusal, refused := errors.AsType[*gate.RefusedError](err); refused {
		return nil, "", unproved("a request was %s", refusal)
	}
	if err != nil || !result.Shown {
		return nil, result.Evidence, err
	}
	return new(check.NewCandidate(checkIDs[s.Deviation], kindOf(s.Deviation), s.claim(result.example, env.Marker))), result.Evidence, nil
}
