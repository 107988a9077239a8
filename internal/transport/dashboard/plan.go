package dashboard

import (
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
)

type planPage struct {
	Running, Queued, TokensUsed int
	// TokenLimit means nothing unless HasTokenLimit.
	TokenLimit    int
	HasTokenLimit bool
}

func showPlan(c *call) (reply, error) {
	running, runningErr := c.Scans.List(c.ctx, c.caller, scan.Filter{Status: scan.Running}, first(1))
	queued, queuedErr := c.Scans.List(c.ctx, c.caller, scan.Filter{Status: scan.Queued}, first(1))
	tokens, tokensErr := c.Accounts.TokenUse(c.ctx, c.session.Account)
	data := planPage{Running: running.Total, Queued: queued.Total, TokensUsed: tokens.Used}
	if tokens.Limit != nil {
		data.TokenLimit, data.HasTokenLimit = *tokens.Limit, true
	}
	return show("plan", "Plan", data), problem.First(runningErr, queuedErr, tokensErr)
}
