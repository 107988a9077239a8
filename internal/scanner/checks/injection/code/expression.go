package code

import (
	"context"

	"assay/internal/scanner/check"
)

// WasExpression reports whether a stored claim is one of this flaw that version 0.1.0 made, under template-injection.
func WasExpression(checkID string, claim check.Claim) bool {
	_, known := payloads.Products.Find(claim.Technique)
	return known && checkID == "template-injection"
}

// TryExpression replays such a claim. It goes on to the whole search, so that a fix of one probe does not count.
func TryExpression(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	attempt, err := products.Kind().Try(ctx, env, claim)
	if err != nil || attempt.Shown {
		return attempt, err
	}
	s, err := check.Screen(ctx, env, claim.Template, claim.Input)
	if err != nil {
		return check.Attempt{}, err
	}
	found, err := search(ctx, env, s)
	if len(found) > 0 {
		kind, _ := check.Find(kinds, func(k check.Kind) bool { return k.Name == found[0].Proof.Kind })
		return kind.Try(ctx, env, found[0].Claim())
	}
	if check.IsSkipped(err) {
		err = nil // The recorded probe has been sent.
	}
	return attempt, err
}
