package model

import (
	"context"
	"errors"
)

// ErrAllowanceSpent means that too few tokens are left for a call.
var ErrAllowanceSpent = errors.New("the account's model tokens for this month are spent")

// Allowance is a budget of tokens that several scans share.
type Allowance interface {
	// Reserve takes tokens before a call, or gives ErrAllowanceSpent. Settle
	// replaces them with what the call used, which may be more. Tokens that are
	// never settled stay taken.
	Reserve(ctx context.Context, tokens int) (settle func(ctx context.Context, used int) error, _ error)
}
