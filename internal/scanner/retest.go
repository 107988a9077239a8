package scanner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/proof"
)

const (
	unreadable = "The proof is malformed, does not match its finding, or is from another version of Assay. " +
		"Export the finding again, or scan again."
	outOfBudget = "The budget was spent before the proof could be replayed. " +
		"Raise limits.max_requests or limits.max_duration_seconds, or retest this finding alone."
	stillSuspected = "The recorded proof did not hold, but this scan suspected the same flaw and could not decide. " +
		"Scan again when the target is steady."
)

// pendingRetests gives one unit for each bundle that needs a request.
func (s *Scan) pendingRetests() []unit {
	proved := s.provedIdentities()
	var units []unit
	for _, b := range s.awaiting() {
		if !slices.ContainsFunc(b, func(group []recalled) bool { return !proved[group[0].identity] }) {
			s.record(b.untried(proved, ""))
			continue
		}
		units = append(units, unit{
			alone:     slices.ContainsFunc(slices.Concat(b...), func(r recalled) bool { return r.stored != nil && runsAlone(r.stored.Check()) }),
			usesToken: slices.ContainsFunc(slices.Concat(b...), func(r recalled) bool { return r.stored != nil && r.stored.UsesToken() }),
			run:       func(ctx context.Context) (func(), error) { return s.retestBundle(ctx, b, proved) },
			giveUp:    func(reason error) { s.record(b.untried(proved, whyNotReplayed(reason))) },
		})
	}
	return units
}

func (s *Scan) retestBundle(ctx context.Context, b bundle, proved map[check.Identity]bool) (commit func(), err error) {
	results := make([][]outcome.Retest, len(b))
	findings := make([]*outcome.Finding, len(b))
	for i, group := range b {
		if proved[group[0].identity] {
			results[i] = vulnerable(group)
		} else if results[i], findings[i], err = s.retestGroup(ctx, group); err != nil {
			return nil, err
		}
	}
	return func() {
		for i, group := range b {
			if findings[i] != nil {
				s.addFinding(*findings[i])
			}
			for j, r := range results[i] {
				if r.Result == outcome.Fixed && slices.Contains(s.state.Undecided, group[j].identity) {
					results[i][j].Result, results[i][j].Reason = outcome.Inconclusive, stillSuspected
				}
			}
		}
		s.record(slices.Concat(results...))
	}, nil
}

// retestGroup tries the proofs of one identity until one holds.
func (s *Scan) retestGroup(ctx context.Context, group []recalled) ([]outcome.Retest, *outcome.Finding, error) {
	results := make([]outcome.Retest, len(group))
	for i, r := range group {
		result, finding, err := s.retest(ctx, r)
		if err != nil {
			return nil, nil, err
		}
		if finding != nil {
			return vulnerable(group), finding, nil
		}
		results[i] = result
	}
	return results, nil, nil
}

// retest returns an error only when it was interrupted.
func (s *Scan) retest(ctx context.Context, r recalled) (outcome.Retest, *outcome.Finding, error) {
	result := outcome.Retest{Key: r.key, Result: outcome.Inconclusive, Reason: r.obstacle}
	if r.stored == nil {
		return result, nil, nil
	}
	u := s.userOf(r.stored.As())
	result.Origin = r.identity.Origin
	for attempt := 1; ; attempt++ {
		verdict, finding, err := s.prover(u, s.watched(u, u.replaySender()), r.identity.Origin).Retest(ctx, r.stored)
		if err == nil {
			result.Result, result.Reason = outcome.Result(verdict.Result), verdict.Reason
			return result, finding, nil
		}
		if stop := interruption(ctx, err); stop != nil {
			return result, nil, stop
		}
		_, refused := errors.AsType[*gate.RefusedError](err)
		if refused || errors.Is(err, proof.ErrUnreadable) {
			result.Origin = ""
		} else if attempt < replayAttempts {
			continue
		}
		result.Reason = whyNotReplayed(err)
		return result, nil, nil
	}
}

func whyNotReplayed(err error) string {
	remedy := "Test again when the target is up and steady."
	if rejected, ok := errors.AsType[*monitor.RejectedError](err); ok {
		return "The proof could not be replayed. " + rejected.Reason
	}
	switch refusal, refused := errors.AsType[*gate.RefusedError](err); {
	case errors.Is(err, proof.ErrUnreadable):
		return unreadable
	case errors.Is(err, gate.ErrNoToken):
		remedy = "Check authentication, and that the form's page still works."
	case !refused:
	case refusal.Rule == gate.RuleScope:
		remedy = "Widen the scope, or lift the exclusion in scope.exclude or the instructions."
	case refusal.AllowWrite != "":
		remedy = fmt.Sprintf("To allow it, add %q to allow_writes (--allow-write on the command line).", refusal.AllowWrite)
	case refusal.Rule == gate.RuleWrites:
		remedy = "Test with a writes setting, and instructions, that permit it."
	default:
		remedy = "Test from where that address may be reached."
	}
	return "The proof could not be replayed: " + explain(err) + ". " + remedy
}
