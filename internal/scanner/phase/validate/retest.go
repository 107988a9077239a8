package validate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/health"
	"assay/internal/scanner/phase"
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

// PendingRetests gives one unit for each bundle that needs a request.
func (p *Phase) PendingRetests() []phase.Unit {
	proved := p.provedIdentities()
	var units []phase.Unit
	for _, b := range p.awaiting() {
		if !slices.ContainsFunc(b, func(group []earlierFinding) bool { return !proved[group[0].identity] }) {
			p.record(b.untried(proved, ""))
			continue
		}
		units = append(units, phase.Unit{
			Exclusive: slices.ContainsFunc(slices.Concat(b...), func(r earlierFinding) bool {
				return r.stored != nil && phase.IsExclusive(r.stored.Check())
			}),
			UsesToken: slices.ContainsFunc(slices.Concat(b...), func(r earlierFinding) bool { return r.stored != nil && r.stored.UsesToken() }),
			Run:       func(ctx context.Context) (func(), error) { return p.retestBundle(ctx, b, proved) },
			GiveUp:    func(reason error) { p.record(b.untried(proved, whyNotReplayed(reason))) },
		})
	}
	return units
}

func (p *Phase) retestBundle(ctx context.Context, b bundle, proved map[check.Identity]bool) (commit func(), err error) {
	results := make([][]outcome.Retest, len(b))
	findings := make([]*outcome.Finding, len(b))
	for i, group := range b {
		if proved[group[0].identity] {
			results[i] = vulnerable(group)
		} else if results[i], findings[i], err = p.retestGroup(ctx, group); err != nil {
			return nil, err
		}
	}
	return func() {
		for i, group := range b {
			if findings[i] != nil {
				p.addFinding(*findings[i])
			}
			for j, r := range results[i] {
				if r.Result == outcome.Fixed && slices.Contains(p.state.Undecided, group[j].identity) {
					results[i][j].Result, results[i][j].Reason = outcome.Inconclusive, stillSuspected
				}
			}
		}
		p.record(slices.Concat(results...))
	}, nil
}

// retestGroup tries the proofs of one identity until one holds.
func (p *Phase) retestGroup(ctx context.Context, group []earlierFinding) ([]outcome.Retest, *outcome.Finding, error) {
	results := make([]outcome.Retest, len(group))
	for i, r := range group {
		result, finding, err := p.retest(ctx, r)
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
func (p *Phase) retest(ctx context.Context, r earlierFinding) (outcome.Retest, *outcome.Finding, error) {
	result := outcome.Retest{Key: r.key, Result: outcome.Inconclusive, Reason: r.obstacle}
	if r.stored == nil {
		return result, nil, nil
	}
	u := p.target.Users.Of(r.stored.As())
	result.Origin = r.identity.Origin
	for attempt := 1; ; attempt++ {
		verdict, finding, err := p.prover(u, p.target.Tracked(u, u.ReplaySender()), r.identity.Origin).Retest(ctx, r.stored)
		if err == nil {
			result.Result, result.Reason = outcome.Result(verdict.Result), verdict.Reason
			return result, finding, nil
		}
		if stop := phase.Interruption(ctx, err); stop != nil {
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
	case errors.Is(err, health.ErrAway):
		remedy = "It may be down, in maintenance or replaced. Test again when it is up and steady."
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
	return "The proof could not be replayed: " + phase.Explain(err) + ". " + remedy
}
