package check

import (
	"context"
	"errors"
	"slices"

	"assay/internal/scanner/gate"
)

// FirstShown tries the claim with each technique in turn, and gives the
// candidate of the first that shows the flaw. A probe that cannot be sent does
// not end the search, since a server may drop just that one; its error is
// returned if no other technique succeeds.
func FirstShown(ctx context.Context, env Env, checkID string, kind Kind, claim Claim, techniques []string) ([]Candidate, error) {
	var failure error
	for _, claim.Technique = range techniques {
		attempt, err := kind.Try(ctx, env, claim)
		switch {
		case err == nil && (attempt.Shown || attempt.Suspect):
			candidate := NewCandidate(checkID, kind, claim)
			candidate.Suspected = !attempt.Shown
			return []Candidate{candidate}, nil
		case IsFatal(ctx, err):
			return nil, err
		}
		failure = Gravest(failure, err)
	}
	return nil, failure
}

// FirstProved runs searches for one flaw in turn, until one finds more than a suspicion.
// Failing that it gives the first suspicion, and the gravest error.
func FirstProved(ctx context.Context, searches ...func() ([]Candidate, error)) (suspected []Candidate, failure error) {
	for _, search := range searches {
		found, err := search()
		switch {
		case len(found) > 0 && !found[0].Suspected:
			return found, nil
		case IsFatal(ctx, err):
			return nil, err
		case suspected == nil:
			suspected = found
		}
		failure = Gravest(failure, err)
	}
	return suspected, failure
}

// Find gives the first element that matches, or else the zero value.
func Find[T any](list []T, matches func(T) bool) (first T, found bool) {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i], true
	}
	return first, false
}

// Distinct leaves out of list what repeats an earlier element. It reuses the list's storage.
func Distinct[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(element T) bool {
		repeated := seen[element]
		seen[element] = true
		return repeated
	})
}

// IsFatal reports whether err means that further requests are pointless for now.
func IsFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, gate.ErrBudgetSpent) || errors.Is(err, gate.ErrThrottled))
}

// TryOnce tries the claim as it stands, and gives candidate if the flaw shows or is suspected. Another doubt makes the check Skipped.
func TryOnce(ctx context.Context, env Env, kind Kind, claim Claim, candidate Candidate) ([]Candidate, error) {
	switch attempt, err := kind.Try(ctx, env, claim); {
	case err == nil && (attempt.Shown || attempt.Suspect):
		candidate.Suspected = !attempt.Shown
		return []Candidate{candidate}, nil
	case err == nil && attempt.Doubt != "":
		return nil, Skipped(attempt.Doubt)
	default:
		return nil, err
	}
}
