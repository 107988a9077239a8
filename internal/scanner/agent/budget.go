package agent

import (
	"context"
	"errors"
	"time"

	"assay/internal/platform/model"
)

const (
	maxOutputTokens = 4096
	// bytesPerToken is low, so that an estimate errs on the side of too many tokens.
	bytesPerToken = 2
	// mostTokensPerCall keeps a provider's absurd count from overflowing a sum.
	mostTokensPerCall = 100_000_000
	settleTimeout     = 2 * time.Second
)

var errBudgetSpent = errors.New("the scan's tokens are spent")

// estimate is the most that a call should use.
func estimate(request model.Request) int {
	bytes := len(request.System) + sizeOf(request.Messages)
	for _, tool := range request.Tools {
		bytes += len(tool.Description) + len(tool.Schema)
	}
	return bytes/bytesPerToken + request.MaxOutputTokens
}

// reserve takes tokens from the scan's budget and from the account's. Settle
// takes the call's usage; one that is nil is unknown, and keeps the tokens taken.
func (t *Team) reserve(ctx context.Context, role Role, tokens int) (settle func(*model.Usage), _ error) {
	t.mu.Lock()
	usage := &t.state.Usage
	fits := float64(usage.TotalTokens+tokens) <= remits[role].share*float64(t.cfg.Budget)
	if fits {
		usage.TotalTokens += tokens
	}
	t.mu.Unlock()
	if !fits {
		return nil, errBudgetSpent
	}

	settleAccount := func(context.Context, int) error { return nil }
	if t.cfg.Allowance != nil {
		var err error
		if settleAccount, err = t.cfg.Allowance.Reserve(ctx, tokens); err != nil {
			t.mu.Lock()
			defer t.mu.Unlock()
			usage.TotalTokens -= tokens
			return nil, err
		}
	}
	return func(reported *model.Usage) {
		used := t.count(tokens, reported)
		settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
		defer cancel()
		if used != tokens {
			_ = settleAccount(settling, used) // The estimate then stays taken.
		}
	}, nil
}

func (t *Team) count(reserved int, reported *model.Usage) (used int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	usage := &t.state.Usage
	usage.Calls, usage.Model = usage.Calls+1, t.cfg.Model.Name()
	if reported == nil {
		return reserved
	}
	sane := func(tokens int) int { return min(max(tokens, 0), mostTokensPerCall) }
	input, cached, output := sane(reported.Input), sane(reported.CacheRead)+sane(reported.CacheWrite), sane(reported.Output)
	usage.InputTokens, usage.CachedTokens, usage.OutputTokens = usage.InputTokens+input, usage.CachedTokens+cached, usage.OutputTokens+output
	used = input + cached + output
	usage.TotalTokens += used - reserved
	return used
}
