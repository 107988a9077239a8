// Package logic proves that an application departs from a typed rule. Its checks search for nothing: a user or an
// agent gives a lawful Sequence, and the code here derives the deviations that the rule forbids, and tries them.
package logic

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanner/check"
)

//go:embed advice
var advice embed.FS

// Class names these checks in coverage.
const Class = "business_logic"

// Deviation is a way of departing from a lawful sequence.
type Deviation string

// The deviations.
const (
	// OtherUser has another user send the action.
	OtherUser Deviation = "other_user"
	// OwnRecord has the action's user make the record too.
	OwnRecord Deviation = "own_record"
	// ForbiddenField sends a field that the client should not set.
	ForbiddenField Deviation = "forbidden_field"
	// Tamper changes a number that the server should decide.
	Tamper Deviation = "tamper"
	// OutOfRange gives a field a number that the rule excludes, or one that takes the watched value past its limit.
	OutOfRange Deviation = "out_of_range"
	// Skip leaves out a step that must come before the action.
	Skip Deviation = "skip"
	// Repeat sends the action once too often.
	Repeat Deviation = "repeat"
	// Late sends the action after a step that should rule it out.
	Late Deviation = "late"
	// OverTotal repeats the action until the sum of a field is past its limit.
	OverTotal Deviation = "over_total"
	// AtOnce sends the last action that a limit allows a few times at the same moment.
	AtOnce Deviation = "at_once"
)

// deviations are gravest first. Those that inVersion1 marks have proofs of that version too.
var deviations = []struct {
	Deviation
	checkID    string
	inVersion1 bool
}{
	{OtherUser, "logic-other-user", true}, {OwnRecord, "logic-own-record", false}, {ForbiddenField, "logic-forbidden-field", false},
	{Tamper, "logic-tampered-value", true}, {OutOfRange, "logic-out-of-range", true}, {Skip, "logic-skipped-step", true},
	{Repeat, "logic-repeated-step", true}, {Late, "logic-late-step", true}, {OverTotal, "logic-total-limit", false},
	{AtOnce, "logic-concurrent-requests", false},
}

// proofVersion is that of new proofs, which hold their typed rule.
const proofVersion = 2

// Checks gives one check for each deviation, gravest first.
func Checks() []check.Check {
	var checks []check.Check
	for _, d := range deviations {
		kinds := []check.Kind{kindOf(d.Deviation, proofVersion, sequenceOf)}
		if d.inVersion1 {
			kinds = append(kinds, kindOf(d.Deviation, 1, sequenceOfVersion1))
		}
		checks = append(checks, check.Check{ID: d.checkID, Class: Class, Advice: advice, Proposed: true, AnyRequest: true, Kinds: kinds})
	}
	return checks
}

func (d Deviation) checkID() string {
	for _, known := range deviations {
		if known.Deviation == d {
			return known.checkID
		}
	}
	return ""
}

func kindOf(deviation Deviation, version int, read func(check.Claim, Deviation) (Sequence, error)) check.Kind {
	return check.Kind{Name: deviation.checkID(), Version: version, Costly: true, Exclusive: true,
		Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
			s, err := read(claim, deviation)
			if err != nil {
				return check.Attempt{}, err
			}
			result, err := s.try(ctx, env)
			if why, ok := errors.AsType[Unproved](err); ok {
				// A replay must not go on to send the action by itself.
				return check.Attempt{},
					check.Skipped(fmt.Sprintf("The sequence could not be judged: %s. Scan again with agents, or check it by hand.", why))
			}
			return result.Attempt, err
		}}
}

func (s Sequence) try(ctx context.Context, env check.Env) (result, error) {
	env = asOwnUser(env)
	if err := s.checkShape(); err != nil {
		return result{}, err
	}
	switch {
	case s.onlyReads():
		return s.tryReading(ctx, env)
	case s.Deviation == Repeat, s.Deviation == OverTotal:
		return s.tryRepeating(ctx, env)
	case s.Deviation == AtOnce:
		return s.tryAtOnce(ctx, env)
	case s.Deviation == ForbiddenField:
		return s.tryField(ctx, env)
	case s.limitsWatchedValue():
		return s.tryCrossing(ctx, env)
	case s.Deviation == OutOfRange, s.Deviation == Tamper:
		return s.tryNumber(ctx, env)
	default:
		return s.tryOtherWay(ctx, env)
	}
}

// asOwnUser makes a step that names no user the scan's own user's, whoever sends the action.
func asOwnUser(env check.Env) check.Env {
	if len(env.Users) > 0 {
		env, _ = env.As(env.Users[0].Name)
	}
	return env
}

// Unproved says why a sequence shows neither that its rule is broken nor that it is kept, and what to change.
type Unproved string

func (u Unproved) Error() string { return string(u) }

func unproved(format string, args ...any) error { return Unproved(fmt.Sprintf(format, args...)) }

// Verdict is what one test of a rule showed.
type Verdict struct {
	// Candidate is nil when the application kept the rule.
	Candidate *check.Candidate
	Effect    string
	// Doubt is a clause. It is set when the deviation may be lawful for a reason that the rule's fields do not settle,
	// so that a sequence which a model wrote needs a user's confirmation, whoever vouches for the rule.
	Doubt string
}

// Test tries the deviations from a lawful sequence that its rule forbids, until one works. checks are those of the scan.
// The error is Unproved or the sender's.
func Test(ctx context.Context, env check.Env, lawful Sequence, checks []check.Check) (Verdict, error) {
	env = asOwnUser(env)
	sequences, err := lawful.deviations(env)
	if err != nil {
		return Verdict{}, err
	}
	sequences = slices.DeleteFunc(sequences, func(s Sequence) bool {
		return !slices.ContainsFunc(checks, func(c check.Check) bool { return c.ID == s.Deviation.checkID() })
	})
	if len(sequences) == 0 {
		return Verdict{}, unproved("the scan's checks leave out this kind of rule")
	}
	var failure error
	var seen []string
	for _, s := range sequences {
		if s.Deviation == AtOnce && failure != nil {
			// A race shows something only of a limit that holds for one request at a time.
			break
		}
		result, err := s.try(ctx, env)
		switch why, isUnproved := errors.AsType[Unproved](err); {
		case isUnproved && s.Deviation == AtOnce && len(sequences) > 1:
			seen = append(seen, fmt.Sprintf("Requests at once could not be judged: %s.", why))
		case isUnproved:
			failure = cmp.Or(failure, err)
		case err != nil:
			return Verdict{}, err
		case result.Shown:
			return s.broken(ctx, env, result)
		default:
			seen = append(seen, result.Evidence)
		}
	}
	return Verdict{Effect: strings.Join(seen, " ")}, failure
}

func (s Sequence) broken(ctx context.Context, env check.Env, shown result) (Verdict, error) {
	if err := s.checkInputsMatter(ctx, env); err != nil {
		return Verdict{}, err
	}
	candidate := check.NewCandidate(s.Deviation.checkID(), kindOf(s.Deviation, proofVersion, sequenceOf), s.claim(shown.example, env.Marker))
	return Verdict{Candidate: &candidate, Effect: shown.Evidence, Doubt: cmp.Or(s.doubt(env), shown.doubt)}, nil
}
